package whatif

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/graph"
	"cmt/analyze/pods"
	"cmt/snapshot"
)

// breakage lists what fails for want of the lost objects, nearest first, and
// leaves out those that are gone themselves. Pods are named by their workload.
func breakage(g *graph.Graph, lost []*graph.Node, gone sets.Set[*graph.Node]) []Effect {
	var effects []Effect
	failed, listed, judged := sets.New(lost...), sets.New[*graph.Node](), sets.New[*graph.Node]()
	for queue := append([]*graph.Node(nil), lost...); len(queue) > 0; queue = queue[1:] {
		for e := range g.In(queue[0]) {
			if gone.Has(e.From) || e.From.Presence != graph.Present || !needs(e) {
				continue
			}
			if e.Type == graph.Selects {
				// Every lost pod leads here, and one look is enough.
				if judged.Has(e.From) || !selectsOnly(g, e.From, failed) {
					judged.Insert(e.From)
					continue
				}
			}
			n, reason, spreads := harm(g, e, gone.Has(e.To))
			if n == nil || listed.Has(n) {
				continue
			}
			if listed.Insert(n); spreads {
				failed.Insert(n)
				queue = append(queue, n)
			}
			effects = append(effects, Effect{n.Ref, reason})
		}
	}
	return effects
}

// harm says what an edge's loss breaks, if anything, and whether that breaks more.
func harm(g *graph.Graph, e graph.Edge, deleted bool) (_ *graph.Node, reason string, spreads bool) {
	switch n := e.From; {
	case e.Type == graph.Selects:
		return n, "has no pod left", true
	case n.Pod == nil && !pods.IsWorkload(n.GroupKind()):
		return n, failure(e, deleted), e.Type != graph.WrittenBy && !e.Guessed
	case !deleted, n.Pod != nil && n.Pod.Finished(), n.Pod == nil && workloadOf(g, n) != n:
		return nil, "", false
	default:
		return workloadOf(g, n), podFailure(e), false
	}
}

// needs reports whether e.From is harmed when e.To goes.
func needs(e graph.Edge) bool {
	switch e.Type {
	case graph.Owns, graph.Targets, graph.HasEndpoints, graph.BoundTo:
		return false
	case graph.Selects:
		return e.From.GroupKind() == snapshot.ServiceKind && e.To.Pod != nil && !e.To.Pod.Finished()
	case graph.PullsWith:
		return true
	default:
		return !e.Loose && (!e.Optional || e.Reversed)
	}
}

func selectsOnly(g *graph.Graph, service *graph.Node, failed sets.Set[*graph.Node]) bool {
	for e := range g.Out(service) {
		if e.Type == graph.Selects && e.To.Pod != nil && !failed.Has(e.To) && pods.Active(snapshot.Pod{PodFacts: *e.To.Pod}) {
			return false
		}
	}
	return true
}

// workloadOf climbs from a pod or ReplicaSet to the workload that a user would name.
func workloadOf(g *graph.Graph, n *graph.Node) *graph.Node {
	top := n
	byWorkload := func(e graph.Edge) bool { return e.Type == graph.Owns && pods.IsWorkload(e.From.GroupKind()) }
	for e := range g.Dependents(n, byWorkload) {
		top = e.From
	}
	return top
}

// podFailure words what a pod or template loses. Pods that run already carry on.
func podFailure(e graph.Edge) string {
	switch e.Type {
	case graph.PullsWith:
		return "can't pull private images without " + nameOf(e.To)
	case graph.RunsAs:
		return "loses its API access, and gets no new pod, without " + nameOf(e.To)
	case graph.HasClass, graph.RunsOn:
		return "gets no new pod without " + nameOf(e.To)
	}
	return "fails at the next start of a pod, which " + string(e.Type) + " " + nameOf(e.To)
}

func failure(e graph.Edge, deleted bool) string {
	verb := "needs "
	switch {
	case e.Guessed:
		verb = "may need "
	case e.Type == graph.WrittenBy:
		return "is no longer kept up by " + nameOf(e.To)
	case e.Type == graph.RoutesTo:
		verb = "routes to "
	case e.Type == graph.Calls, e.Type == graph.Grants, e.Type == graph.Scales:
		verb = string(e.Type) + " "
	}
	if deleted {
		return verb + nameOf(e.To) + ", which is gone"
	}
	return verb + nameOf(e.To) + ", which breaks"
}
