package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"cmt/snapshot"
	"cmt/store/internal/sqlfile"
)

var (
	// ErrOtherCluster is wrapped by the error of a [Save] that would mix clusters.
	ErrOtherCluster = errors.New("the database holds another cluster")
	// ErrMixedRedaction is wrapped by the error of a [SaveStrict] that would put
	// redacted and unredacted snapshots into one database.
	ErrMixedRedaction = errors.New("redacted and unredacted snapshots would be mixed")
	// ErrTarballExists is wrapped by the error of a [SaveStrict] onto a tarball.
	ErrTarballExists = errors.New("exists already")
)

// guards say what a save refuses to do.
type guards struct {
	otherCluster, mixedRedaction, replacing bool
}

// check gives every reason against adding m, so that whoever overrides one knows
// of the other.
func (g guards) check(ctx context.Context, q sqlfile.Querier, all history, held records, m *snapshot.Manifest) error {
	var cluster, redaction error
	if g.otherCluster {
		cluster = checkCluster(ctx, q, all, m.Cluster)
	}
	if g.mixedRedaction {
		redaction = held.checkRedaction(m.Redaction != nil)
	}
	if cluster != nil && redaction != nil {
		return fmt.Errorf("%w; and %w", cluster, redaction)
	}
	return cmp.Or(cluster, redaction)
}

// checkRedaction refuses plaintext beside any redacted snapshot, and the first
// redacted one beside plaintext. So a redacted history goes on once it is mixed.
func (all records) checkRedaction(redacted bool) error {
	holdsRedacted := slices.ContainsFunc(all, func(r record) bool { return r.redacted })
	switch {
	case !redacted && holdsRedacted:
		return fmt.Errorf("%w: the database holds redacted ones, and this one is NOT redacted", ErrMixedRedaction)
	case redacted && !holdsRedacted && len(all.unredacted()) > 0:
		return fmt.Errorf("%w: the database is NOT redacted and holds secrets in plaintext, and this one is redacted",
			ErrMixedRedaction)
	}
	return nil
}

// CheckRedaction returns the [ErrMixedRedaction] that [SaveStrict] would, for a
// caller who can tell before the source is read.
func CheckRedaction(ctx context.Context, dest string, redacted bool) error {
	if IsTarball(dest) || !sqlfile.IsSQLite(dest) {
		return nil
	}
	db, err := sqlfile.OpenForReading(ctx, dest)
	if err != nil {
		return err
	}
	defer db.Close()
	r, err := readRoot(ctx, db)
	if err != nil {
		return db.Explain(err)
	}
	held, err := readRedactions(ctx, db, r.history)
	return db.Explain(cmp.Or(err, held.checkRedaction(redacted)))
}

// checkCluster refuses a cluster that is known not to be the database's. That
// is the last one known, so a history goes on once a rebuilt cluster is forced in.
func checkCluster(ctx context.Context, q sqlfile.Querier, all history, cluster snapshot.Cluster) error {
	if cluster.ID == "" {
		return nil
	}
	for _, meta := range slices.Backward(all) {
		number := meta.Number
		switch m, err := readManifest(ctx, q, number); {
		case err != nil:
			return err
		case m.Cluster.ID == cluster.ID:
			return nil
		case m.Cluster.ID != "":
			return fmt.Errorf("%w: kube-system has the UID %s in @%d, and %s in this snapshot",
				ErrOtherCluster, m.Cluster.ID, number, cluster.ID)
		}
	}
	return nil
}
