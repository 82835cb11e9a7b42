package store

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/skim"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

// A verifier checks a database, in one transaction so that it sees no write.
type verifier struct {
	tx   sqlfile.Querier
	root *root

	mu sync.Mutex
	Verification
	// steps holds how the content of each snapshot differs from the one before.
	steps []tally
}

// A tally sums up the objects and files of a snapshot, or a change to them.
type tally struct {
	sum     checksum
	objects map[groupKind]int
	damaged int
}

func (t *tally) add(sign int, part tally) {
	t.sum.toggle(digest(part.sum))
	t.damaged += sign * part.damaged
	if t.objects == nil {
		t.objects = map[groupKind]int{}
	}
	for kind, n := range part.objects {
		t.objects[kind] += sign * n
	}
}

// count adds part to the snapshots from added up to removed. If err is damage,
// it records that too, and it returns any other error.
func (v *verifier) count(added, removed int64, part tally, err error) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if damage, ok := errors.AsType[sqlfile.DamageError](err); ok {
		v.problem(damage.How.Error())
		part.damaged, err = 1, nil
	}
	from, _ := v.root.history.from(added)
	to, _ := v.root.history.from(max(added, removed))
	v.steps[from].add(+1, part)
	v.steps[to].add(-1, part)
	return err
}

func verifyDatabase(ctx context.Context, path string) (Verification, error) {
	db, err := sqlfile.OpenForReading(ctx, path)
	if err != nil {
		return Verification{}, err
	}
	defer db.Close()
	tx, err := db.Transaction(ctx)
	if err != nil {
		return Verification{}, db.Explain(err)
	}
	defer tx.Rollback()
	v := &verifier{tx: tx}
	err = v.run(ctx)
	slices.Sort(v.Problems)
	return v.Verification, db.Explain(err)
}

func (v *verifier) run(ctx context.Context) (err error) {
	if v.root, err = readRoot(ctx, v.tx); err != nil {
		return err
	}
	if len(v.root.history) == 0 {
		return sqlfile.Damaged("it holds no snapshot")
	}
	held, err := readRecords(ctx, v.tx, v.root.history)
	if err != nil {
		return err
	}
	v.Unredacted = held.unredacted()
	v.steps = make([]tally, len(v.root.history)+1)
	// A fault in SQLite's own pages puts every snapshot in doubt.
	if err := v.count(0, never, tally{}, sqlfile.CheckStructure(ctx, v.tx)); err != nil {
		return err
	}
	for _, t := range sortedTypes(v.root.directories) {
		if err := v.objects(ctx, t); err != nil {
			return err
		}
	}
	if err := v.files(ctx); err != nil {
		return err
	}
	return v.snapshots(ctx)
}

func (v *verifier) objects(ctx context.Context, t objectType) error {
	d, err := readDirectory(ctx, v.tx, v.root.directories[t])
	if err != nil {
		return v.count(0, never, tally{}, err)
	}
	// What is newer than the root belongs to no snapshot.
	if err := v.count(never, never, tally{}, v.root.checkDirectory(t, d)); err != nil {
		return err
	}
	one := map[groupKind]int{t.groupKind(): 1}
	return shareOut(ctx, len(d), func(ctx context.Context, next func() (int, bool)) error {
		b := storedBlock{q: v.tx, objectType: t}
		for i, more := next(); more; i, more = next() {
			s := &d[i]
			unreadable := b.read(ctx, s)
			for line := range s.lines.All() {
				err := unreadable
				if err == nil {
					err = b.check(ctx, s, line)
				}
				part := tally{sum: checksum(b.hashes[line]), objects: one}
				if err := v.count(s.added, s.removed(line), part, err); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// A storedBlock is all parts of one block.
type storedBlock struct {
	q sqlfile.Querier
	objectType
	objects inflater
	entries block.Entries
	hashes  [block.MaxObjects]digest
	facts   block.AllFacts
	// hasFacts is set for pods, unless another version of cmt derived theirs.
	hasFacts bool
	pods     podEncoder
}

func (b *storedBlock) read(ctx context.Context, s *blockInfo) error {
	err := s.hashes(ctx, b.q, func(line int, hash digest) { b.hashes[line] = hash })
	if err != nil {
		return err
	}
	err = s.entries(ctx, b.q, &b.entries)
	if err != nil || b.groupKind() != snapshot.PodKind {
		return err
	}
	return sqlfile.Facts.Decode(ctx, b.q, s.block, func(data string) error {
		if b.hasFacts = block.FactsAreCurrent(data); !b.hasFacts {
			return nil
		}
		return b.facts.Decode(data, s.lines)
	})
}

// check derives all that is stored about one object again from its body.
func (b *storedBlock) check(ctx context.Context, s *blockInfo, line int) error {
	body, err := b.objects.object(ctx, b.q, joinID(s.block, line), snapshot.Whole)
	if err != nil {
		return err
	}
	o, err := snapshot.NewObject(body, schema.GroupVersionKind{})
	if err != nil || !jsontext.Value(body).IsValid(snapshot.Tolerant) {
		return sqlfile.Damaged("what is stored for the %.80s %.80q is not an object", b.kind, b.entries[line].Name)
	}
	if typeOf(o.Ref) != b.objectType || readMetadata(o, new(skim.Memo)).Entry != b.entries[line] ||
		digestOf(body) != b.hashes[line] ||
		!s.mayHold(snapshot.Query{Namespaces: []string{o.Namespace}, Name: o.Name}) ||
		b.hasFacts && b.pods.facts(o) != b.facts[line] {
		return sqlfile.Damaged("the index is wrong about %s", o.Ref)
	}
	return nil
}

func (v *verifier) files(ctx context.Context) error {
	files, err := readFiles(ctx, v.tx)
	if err != nil {
		return v.count(0, never, tally{}, err)
	}
	for _, f := range files {
		var part tally
		part.sum.toggleFile(f.name, f.hash)
		data, err := f.read(ctx, v.tx)
		if err == nil && digestOf(data) != f.hash {
			err = sqlfile.Damaged("%s: hash does not match", f.name)
		}
		if err := v.count(f.added, f.removed, part, err); err != nil {
			return err
		}
	}
	return v.count(never, never, tally{}, v.root.checkFiles(files))
}

// snapshots holds what each snapshot has against what its manifest says.
func (v *verifier) snapshots(ctx context.Context) error {
	var found tally
	for i, meta := range v.root.history {
		found.add(+1, v.steps[i])
		err := v.checkManifest(ctx, meta, found)
		damage, isDamage := errors.AsType[sqlfile.DamageError](err)
		switch {
		case isDamage:
			v.problem(damage.How.Error())
		case err != nil:
			return err
		}
		if isDamage || found.damaged != 0 {
			v.Damaged = append(v.Damaged, meta.Number)
		} else {
			v.Whole = append(v.Whole, meta.Number)
		}
	}
	return nil
}

func (v *verifier) checkManifest(ctx context.Context, meta snapshot.Meta, found tally) error {
	switch m, err := readManifest(ctx, v.tx, meta.Number); {
	case err != nil:
		return err
	case meta.Name != m.Name || !meta.CapturedAt.Equal(m.CapturedAt):
		return sqlfile.Damaged("the index is wrong about the name or time of @%d", meta.Number)
	case found.damaged != 0:
		return nil // The sums can't be right, and say nothing new.
	case m.Checksum != found.sum.text(m):
		return sqlfile.Damaged("the objects and files of @%d do not match the checksum in its manifest", meta.Number)
	default:
		return checkCounts(meta.Number, m, found.objects)
	}
}

func checkCounts(number int64, m *snapshot.Manifest, found map[groupKind]int) error {
	for _, k := range m.Kinds {
		if n := found[k.GroupKind()]; n != k.Count {
			return sqlfile.Damaged("@%d has %d objects of the kind %.80s, and was written with %d",
				number, n, k.GroupKind(), k.Count)
		}
	}
	total := 0
	for _, n := range found {
		total += n
	}
	if total != m.Objects() {
		return sqlfile.Damaged("@%d has %d objects, and was written with %d", number, total, m.Objects())
	}
	return nil
}
