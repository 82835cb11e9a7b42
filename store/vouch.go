package store

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// vouch ends a read that failed with err, or did not. A reader holds no lock
// between statements, so a prune may have come in between; but a number is never
// used again, so a snapshot that is there after a read was there all along.
func (s *Snapshot) vouch(ctx context.Context, err error) error {
	if s.db.path == "" {
		return s.db.explain(err)
	}
	var exists bool
	switch lookErr := s.db.QueryRowContext(ctx, "SELECT count(*) > 0 FROM snapshot WHERE id = ?", s.Number).Scan(&exists); {
	case lookErr == nil && !exists:
		err = prunedError(s.Number)
	case err == nil:
		err = lookErr
	}
	return s.db.explain(err)
}

// The rows of the index have no checksums. The checks below hold them against
// what has one, wherever that is at hand anyway.

// checkTypes wants a row of table kind for each kind in the manifest.
func (s *Snapshot) checkTypes() error {
	known := make(map[schema.GroupKind]bool, len(s.types))
	for _, t := range s.types {
		known[t.ref().GroupKind()] = true
	}
	for _, k := range s.manifest.Kinds {
		if !known[k.GroupKind()] || k.Count <= 0 {
			return damaged("its index and its manifest disagree about the kind %.80q", k.GroupKind())
		}
	}
	return nil
}

// checkCount wants a query for a whole kind to have found all of it.
func (s *Snapshot) checkCount(q snapshot.Query, found int) error {
	if !selectsAll(q) {
		return nil
	}
	if want := s.manifest.Count(snapshot.Canonical(q.Kind)); found != want {
		return damaged("its index has %d objects of the kind %s, and its manifest %d", found, q.Kind, want)
	}
	return nil
}

// checkName wants an object to be the one that the index took it for. An entry
// that was made from an id alone has no name.
func checkName(o snapshot.Object) error {
	if name := o.Get("metadata.name").String(); name != o.Name && o.Name != "" {
		return damaged("its index has the name %.80q for the %s %.80q", o.Name, o.Kind, name)
	}
	return nil
}
