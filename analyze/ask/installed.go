package ask

import (
	"context"
	"slices"

	"cmt/analyze/cluster"
	"cmt/analyze/installed"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// Installed lists the Helm releases, operators and well-known add-ons in some
// namespaces, or with none, in all. The answer is incomplete if it is empty for want of lists.
func Installed(ctx context.Context, c *cluster.Cluster, namespaces []string) (Answer[Items[installed.Item]], error) {
	return answer(ctx, c, namespaces, func(q *question) (Items[installed.Item], error) {
		items, err := installed.List(ctx, c, namespaces)
		if err != nil {
			return Items[installed.Item]{}, err
		}
		if secrets := q.Coverage(snapshot.SecretKind, namespaces...); secrets.State != snapshot.Complete {
			q.note("Helm releases may be missing, or lack revision and status, since secrets were %s: %s",
				uncaptured(secrets), secrets.Why())
		}
		var labelled []string
		for _, item := range items {
			if item.ChartFromLabels {
				labelled = append(labelled, item.Name)
			}
		}
		if len(labelled) > 0 {
			const mostNamed = 3
			q.note("the chart of %s goes by its objects' labels, and may be a subchart or out of date",
				words.Some(labelled, mostNamed))
		}
		csvs := q.Coverage(installed.CSVKind, namespaces...)
		hasOLM := slices.ContainsFunc(items, func(item installed.Item) bool {
			return item.Type == installed.OLMOperator || item.Type == installed.ClusterOperator
		})
		if csvs.Missed() || hasOLM && csvs.State != snapshot.Complete {
			q.note("OLM operators may be missing, since clusterserviceversions were %s: %s",
				uncaptured(csvs), csvs.Why())
		}
		pods := q.Coverage(snapshot.PodKind, namespaces...)
		if pods.State != snapshot.Complete {
			q.note("add-ons may be missing, since pods were %s: %s", uncaptured(pods), pods.Why())
		}
		q.notePartial()
		q.incomplete = len(items) == 0 && pods.Lacking() && q.Coverage(snapshot.SecretKind, namespaces...).Lacking()
		return Items[installed.Item]{items}, nil
	})
}
