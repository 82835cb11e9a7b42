package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cmt/snapshot"
)

// ErrOtherCluster is wrapped by the error of a [Save] that would mix clusters.
var ErrOtherCluster = errors.New("the database holds another cluster")

// checkCluster refuses a cluster that is known not to be the database's. That
// is the last one known, so a history goes on once a rebuilt cluster is forced in.
func checkCluster(ctx context.Context, q querier, all history, cluster snapshot.Cluster) error {
	if cluster.ID == "" {
		return nil
	}
	for _, moment := range slices.Backward(all) {
		number := moment.Number
		switch m, err := readManifest(ctx, q, number); {
		case err != nil:
			return err
		case m.Cluster.ID == cluster.ID:
			return nil
		case m.Cluster.ID != "":
			return fmt.Errorf("%w: kube-system has the UID %s in @%d, and %s in this snapshot", ErrOtherCluster, m.Cluster.ID, number, cluster.ID)
		}
	}
	return nil
}
