package cluster

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/health"
	"cmt/analyze/listing"
	"cmt/snapshot"
)

// Verdicts judges the objects of a list, in its order and in agreement with triage.
func (c *Cluster) Verdicts(ctx context.Context, list []listing.Item) ([]health.Item, error) {
	items, err := c.Health.OfList(ctx, list)
	if err != nil {
		return nil, err
	}
	return items, c.overrule(ctx, items)
}

// AllVerdicts is [Cluster.Verdicts] for the objects of every kind that q selects.
func (c *Cluster) AllVerdicts(ctx context.Context, q listing.Query) ([]health.Item, error) {
	items, err := c.Health.OfAll(ctx, q)
	if err != nil {
		return nil, err
	}
	return items, c.overrule(ctx, items)
}

// overrule runs triage if some of the items seem Healthy, and in a large cluster only where they do.
func (c *Cluster) overrule(ctx context.Context, items []health.Item) error {
	var namespaces []string
	for _, item := range items {
		if item.Health == health.Healthy {
			namespaces = append(namespaces, scopeOf(item.Object))
		}
	}
	if len(namespaces) == 0 || c.opts.Diagnose == nil {
		return nil
	}
	slices.Sort(namespaces)
	const many = 20 // Beyond this, picking them out saves nothing.
	if namespaces = slices.Compact(namespaces); namespaces[0] == "" || len(namespaces) > many || c.IsSmall() {
		namespaces = nil
	}
	faults, err := c.faults.get(strings.Join(namespaces, "/"), func() (health.Faults, error) {
		return c.opts.Diagnose(ctx, c, namespaces)
	})
	faults.Overrule(items)
	return err
}

// scopeOf returns the namespace in which triage would find fault with an object, or "" for any.
func scopeOf(o snapshot.Ref) string {
	switch o.GroupKind() {
	case snapshot.NamespaceKind:
		return o.Name
	case snapshot.NodeKind, snapshot.PVKind, snapshot.StorageClassKind, snapshot.PriorityClassKind,
		snapshot.ClusterRoleKind, snapshot.ClusterRoleBindingKind:
		// These rely on no workload, and the graph of any namespace holds them.
		return corev1.NamespaceNodeLease
	}
	return o.Namespace
}
