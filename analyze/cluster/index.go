package cluster

import (
	"context"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/fields"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// A sharedIndex reads the list of all pods once, and is only for callers that leave it
// as it is. The other lists it copies from the whole cluster's graph, if there is one.
type sharedIndex struct {
	snapshot.Reader
	pods  lazy[none, []snapshot.Pod]
	graph atomic.Pointer[graph.Graph]
}

func selectsAll(q snapshot.Query) bool {
	return len(q.Namespaces)+len(q.Owners)+len(q.Name) == 0 && q.Labels == nil
}

func (x *sharedIndex) List(ctx context.Context, q snapshot.Query) ([]snapshot.Entry, error) {
	g := x.graph.Load()
	if g == nil || !selectsAll(q) || len(g.OfKind(q.Kind)) == 0 {
		return x.Reader.List(ctx, q)
	}
	nodes := g.OfKind(q.Kind)
	entries := make([]snapshot.Entry, len(nodes))
	for i, n := range nodes {
		entries[i] = *n.Entry
	}
	return entries, nil
}

func (x *sharedIndex) Pods(ctx context.Context, q snapshot.Query, where fields.Selector) ([]snapshot.Pod, error) {
	if !selectsAll(q) || where != nil {
		return x.Reader.Pods(ctx, q, where)
	}
	return x.pods.get(none{}, func() ([]snapshot.Pod, error) { return x.Reader.Pods(ctx, q, nil) })
}

func (x *sharedIndex) PodUsages(ctx context.Context) ([]snapshot.PodUsage, error) {
	pods, known := x.pods.peek()
	if !known {
		return x.Reader.PodUsages(ctx)
	}
	usages := make([]snapshot.PodUsage, 0, len(pods))
	for i := range pods {
		if p := &pods[i]; !p.Finished() {
			usages = append(usages, snapshot.PodUsage{Node: p.Node, Namespace: p.Namespace, Demand: p.Demand})
		}
	}
	return usages, nil
}

func (x *sharedIndex) forget() {
	x.pods.forget()
	x.graph.Store(nil)
}
