package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"cmt/snapshot"
	"cmt/snapshot/bundle"
	"cmt/store/internal/sqlfile"
)

// A Verification is the result of [Verify], and the JSON of "cmt verify".
type Verification struct {
	Format string `json:"format"`
	Intact bool   `json:"intact"`
	// Whole and Damaged hold the numbers of the snapshots. Both are empty if the
	// damage hides which there are.
	Whole   []int64 `json:"whole"`
	Damaged []int64 `json:"damaged"`
	// Problems says what is wrong, up to a hundred times.
	Problems []string `json:"problems"`
	// Unredacted numbers the snapshots that hold plaintext.
	Unredacted []int64 `json:"unredactedSnapshots,omitempty"`
}

const mostProblems = 100

func (v *Verification) problem(text string) {
	if len(v.Problems) < mostProblems && !slices.Contains(v.Problems, text) {
		v.Problems = append(v.Problems, text)
	}
}

// Verify reads all of a cmt database or tarball, and checks it against its
// checksums and against itself. Damage is a result, not an error.
func Verify(ctx context.Context, path string, opts bundle.Options) (Verification, error) {
	if file, selector := splitSource(path); selector != "" {
		return Verification{}, fmt.Errorf("%s: name the whole file, %s", path, file)
	}
	var v Verification
	var err error
	if sqlfile.IsSQLite(path) {
		v, err = verifyDatabase(ctx, path)
		v.Format = DatabaseFormat
	} else {
		err = verifyTarball(ctx, path, opts, &v)
		v.Format = snapshot.TarballFormat
	}
	if damage, ok := errors.AsType[sqlfile.DamageError](err); ok {
		v.problem(damage.How.Error())
		v.Whole, v.Damaged, err = nil, nil, nil
	}
	v.Intact = err == nil && len(v.Problems) == 0
	return v, err
}

func verifyTarball(ctx context.Context, path string, opts bundle.Options, v *Verification) error {
	b, err := bundle.Open(ctx, path, opts)
	if err != nil {
		return err
	}
	defer b.Close()
	if b.Format() != snapshot.TarballFormat {
		return fmt.Errorf("%s: not a database or tarball of cmt's, or its beginning is destroyed; "+
			"for any other source, 'cmt info' shows what can't be read", path)
	}
	var w summingWriter
	m, err := b.Read(ctx, &w)
	if err != nil {
		return err
	}
	if m.Redaction == nil {
		v.Unredacted = []int64{1}
	}
	if m.Checksum == w.sum.text(m) {
		v.Whole = []int64{1}
		return nil
	}
	for _, problem := range m.Problems {
		if problem.Damage {
			v.problem(problem.String())
		}
	}
	v.problem("it does not match the checksum in its manifest")
	v.Damaged = []int64{1}
	return nil
}

// A summingWriter keeps only the checksum of what it is given.
type summingWriter struct {
	mu  sync.Mutex
	sum checksum
}

func (w *summingWriter) WriteObject(o snapshot.Object) error {
	hash := digestOf(o.JSON)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sum.toggle(hash)
	return nil
}

func (w *summingWriter) WriteFile(f snapshot.File) error {
	hash := digestOf(f.Data)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sum.toggleFile(f.Name, hash)
	return nil
}
