package store

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"cmt/snapshot"
	"cmt/store/internal/sqlfile"
	"cmt/store/internal/wire"
)

// The root is the one value from which all others are found.
type root struct {
	// These count up, so that nothing that a reader knows is ever replaced by another.
	lastSnapshot, lastID int64

	history history
	// directories holds the id of each type's directory.
	directories map[objectType]int64
}

const rootID = 1

// highestID is beyond any database, and far enough from overflow to count on.
const highestID = 1 << 48

// An objectType is what the objects of a block have in common.
type objectType struct{ apiVersion, kind string }

func typeOf(r snapshot.Ref) objectType { return objectType{r.APIVersion, r.Kind} }

func (t objectType) ref(namespace, name string) snapshot.Ref {
	return snapshot.Ref{APIVersion: t.apiVersion, Kind: t.kind, Namespace: namespace, Name: name}
}

func (t objectType) groupKind() groupKind { return t.ref("", "").GroupKind() }

func sortedTypes[V any](byType map[objectType]V) []objectType {
	return slices.SortedFunc(maps.Keys(byType), func(a, b objectType) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.apiVersion, b.apiVersion))
	})
}

func (r *root) newID() int64 {
	r.lastID++
	return r.lastID
}

func (r *root) encode() []byte {
	var w wire.Writer
	w.Int(r.lastSnapshot)
	w.Int(r.lastID)
	w.Count(len(r.history))
	for _, m := range r.history {
		w.Int(m.Number)
		w.Text(m.Name)
		w.Int(m.CapturedAt.Unix())
		w.Int(int64(m.CapturedAt.Nanosecond()))
	}
	w.Count(len(r.directories))
	for _, t := range sortedTypes(r.directories) {
		w.Text(t.apiVersion)
		w.Text(t.kind)
		w.Int(r.directories[t])
	}
	return w
}

func (r *root) decode(data string) error {
	in := wire.NewReader(data)
	*r = root{lastSnapshot: in.Int(), lastID: in.Int(), directories: map[objectType]int64{}}
	if min(r.lastSnapshot, r.lastID) < 0 || max(r.lastSnapshot, r.lastID) > highestID {
		in.Fail()
	}
	var before int64
	for n := in.Count(); n > 0 && in.OK(); n-- {
		m := snapshot.Meta{Number: in.Int(), Name: in.Text(), CapturedAt: time.Unix(in.Int(), in.Int()).UTC()}
		if m.Number <= before || m.Number > r.lastSnapshot {
			in.Fail()
		}
		r.history, before = append(r.history, m), m.Number
	}
	for n := in.Count(); n > 0 && in.OK(); n-- {
		t := objectType{apiVersion: in.Text(), kind: in.Text()}
		r.directories[t] = in.Int()
	}
	return in.End()
}

func readRoot(ctx context.Context, q sqlfile.Querier) (*root, error) {
	r := new(root)
	return r, sqlfile.Root.Decode(ctx, q, rootID, r.decode)
}

// checkDirectory refuses a directory with a number that r has not given out yet,
// and that the next write would therefore use again. Only a transaction can ask
// this: any other reader may meet a directory that is newer than its root.
func (r *root) checkDirectory(t objectType, d directory) error {
	ahead := func(s blockInfo) bool {
		return s.block > r.lastID || s.added > r.lastSnapshot ||
			slices.ContainsFunc(s.removals, func(gone removal) bool { return gone.snapshot > r.lastSnapshot })
	}
	if id := r.directories[t]; id > r.lastID || slices.ContainsFunc(d, ahead) {
		return sqlfile.Directories.Damaged(id, errAheadOfRoot)
	}
	return nil
}

// checkFiles is checkDirectory for files.
func (r *root) checkFiles(files []file) error {
	for _, f := range files {
		if f.content > r.lastID || f.added > r.lastSnapshot || f.removed > r.lastSnapshot && f.removed != never {
			return sqlfile.FileLists.Damaged(fileListID(f.name), errAheadOfRoot)
		}
	}
	return nil
}

var errAheadOfRoot = errors.New("it is newer than the root, as when a write was interrupted and its -journal lost")
