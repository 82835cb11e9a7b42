package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
	"cmt/store/internal/wire"
)

// A file is one state of a log or a document. Equal ones share their content.
type file struct {
	name string
	// It is in the snapshots from added up to removed, which may be never.
	added, removed int64
	content        int64
	hash           digest
}

func (f file) in(number int64) bool { return f.added <= number && number < f.removed }

// A fileList is sorted by name, and then from old to new.
type fileList []file

// Logs have a list of their own, since there can be very many and every command
// reads a document.
const documentListID, logListID = 1, 2

var fileListIDs = []int64{documentListID, logListID}

func fileListID(name string) int64 {
	if strings.HasPrefix(name, snapshot.LogDir) {
		return logListID
	}
	return documentListID
}

func (l fileList) encode() []byte {
	slices.SortFunc(l, func(a, b file) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.added, b.added))
	})
	var w wire.Writer
	w.Count(len(l))
	for _, f := range l {
		w.Text(f.name)
		w.Int(f.added)
		w.Int(f.removed)
		w.Int(f.content)
		w.Text(string(f.hash[:]))
	}
	return w
}

func (l *fileList) decode(data string) error {
	in := wire.NewReader(data)
	var before file
	for n := in.Count(); n > 0 && in.OK(); n-- {
		f := file{name: in.Text(), added: in.Int(), removed: in.Int(), content: in.Int()}
		copy(f.hash[:], in.Text())
		if f.removed <= f.added || f.name < before.name || f.name == before.name && f.added < before.removed {
			in.Fail()
		}
		*l, before = append(*l, f), f
	}
	return in.End()
}

func readFileList(ctx context.Context, q sqlfile.Querier, id int64) (l fileList, err error) {
	err = sqlfile.FileLists.Decode(ctx, q, id, l.decode)
	if err == nil && slices.ContainsFunc(l, func(f file) bool { return fileListID(f.name) != id }) {
		return nil, sqlfile.FileLists.Damaged(id, errors.New("it has a file of the other list"))
	}
	return l, err
}

// readFiles returns all states of all files.
func readFiles(ctx context.Context, q sqlfile.Querier) ([]file, error) {
	documents, err := readFileList(ctx, q, documentListID)
	logs, logsErr := readFileList(ctx, q, logListID)
	return append(documents, logs...), cmp.Or(err, logsErr)
}

// startingWith returns the files whose names begin with prefix.
func (l fileList) startingWith(prefix string) fileList {
	from, _ := slices.BinarySearchFunc(l, prefix, func(f file, name string) int { return cmp.Compare(f.name, name) })
	to := from
	for to < len(l) && strings.HasPrefix(l[to].name, prefix) {
		to++
	}
	return l[from:to]
}

func (f file) read(ctx context.Context, q sqlfile.Querier) (data []byte, err error) {
	err = sqlfile.Contents.Read(ctx, q, f.content, func(content block.Sealed) (err error) {
		data, err = content.Open(nil)
		return err
	})
	if damage, ok := errors.AsType[sqlfile.DamageError](err); ok {
		return nil, sqlfile.Damaged("%s: %w", f.name, damage.How)
	}
	return data, err
}

// Files implements [snapshot.Reader].
func (s *Snapshot) Files(ctx context.Context, prefix string) ([]string, error) {
	var names []string
	spansLists := strings.HasPrefix(snapshot.LogDir, prefix) //nolint:gocritic // Meant: "lo" begins logs and others.
	for _, id := range fileListIDs {
		if id != fileListID(prefix) && !spansLists {
			continue
		}
		list, err := s.index.files(ctx, id)
		if err != nil {
			return nil, s.vouch(ctx, err)
		}
		for _, f := range list.startingWith(prefix) {
			if f.in(s.Number) {
				names = append(names, f.name)
			}
		}
	}
	slices.Sort(names)
	return names, s.vouch(ctx, nil)
}

// ReadFile implements [snapshot.Reader].
func (s *Snapshot) ReadFile(ctx context.Context, name string) ([]byte, error) {
	list, err := s.index.files(ctx, fileListID(name))
	if err != nil {
		return nil, s.vouch(ctx, err)
	}
	for _, f := range list.startingWith(name) {
		if f.name == name && f.in(s.Number) {
			data, err := f.read(ctx, s.db)
			if err != nil {
				return nil, s.vouch(ctx, err)
			}
			return data, nil
		}
	}
	return nil, s.vouch(ctx, fmt.Errorf("%s: %w", name, fs.ErrNotExist))
}
