package resources

import (
	"context"
	"fmt"
	"iter"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
)

// needsPodUsage is false where the nodes' own usage will be shown in its place.
func (o Options) needsPodUsage(m *snapshot.Manifest) bool {
	measured := m.Count(snapshot.NodeMetricsKind)
	if o.By == "" && o.NodeLabels == nil && measured > 0 || (o.By == "" || o.By == ByNode) && measured >= max(1, m.Count(snapshot.NodeKind)) {
		return m.Count(snapshot.PodMetricsKind) > 0 && (o.choosesByName() || len(o.Namespaces) > 0)
	}
	return m.Count(snapshot.PodMetricsKind) > 0
}

// readUsage shows visit the sum of the usage in each object that q selects.
func (c *cluster) readUsage(ctx context.Context, r snapshot.Reader, q snapshot.Query, visit func(snapshot.Ref, corev1.ResourceList)) error {
	entries, err := r.List(ctx, q)
	if err != nil {
		return err
	}
	found := make([]reading, len(entries))
	err = r.Scan(ctx, snapshot.Pointers(entries), func(objects iter.Seq2[int, snapshot.Borrowed]) {
		for i, o := range objects {
			found[i] = usageIn(o)
		}
	})
	for i, usage := range found {
		c.noteUnparsed(entries[i].Ref, usage.unparsed)
		visit(entries[i].Ref, usage.list)
	}
	return err
}

func usageIn(o snapshot.Borrowed) reading {
	var r reading
	if o.GroupKind() == snapshot.NodeMetricsKind {
		r.list, r.unparsed = snapshot.Quantities(o.Get("usage"), "usage")
		return r
	}
	r.list = corev1.ResourceList{}
	for i, container := range o.Get("containers").Array() {
		list, unparsed := snapshot.Quantities(container.Get("usage"), fmt.Sprintf("containers.%d.usage", i))
		Amounts(r.list).add(list, 1)
		r.unparsed = append(r.unparsed, unparsed...)
	}
	return r
}
