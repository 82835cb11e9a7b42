package facts

import (
	"slices"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// TargetPort returns the number or name of the pods' port to which a Service's port leads.
func TargetPort(port corev1.ServicePort) intstr.IntOrString {
	// A manifest may leave it out, or quote its number.
	switch target := intstr.Parse(port.TargetPort.String()); target.String() {
	case "", "0":
		return intstr.FromInt32(port.Port)
	default:
		return target
	}
}

// HasService reports whether a Service selects a pod or workload.
func HasService(p *triage.Pass, n *graph.Node) bool {
	return graph.Any(p.Graph.In(n), func(e graph.Edge) bool {
		return e.Type == graph.Selects && e.From.GroupKind() == snapshot.ServiceKind
	})
}

// HasReadyEndpoint reports whether a Service's Endpoints or slices list a ready address.
func HasReadyEndpoint(p *triage.Pass, service *graph.Node) bool {
	return slices.ContainsFunc(p.Graph.Targets(service, graph.HasEndpoints), func(n *graph.Node) bool {
		list := p.Read(n)
		return list.Get("subsets.#.addresses|@flatten|#").Int() > 0 ||
			slices.ContainsFunc(list.Get("endpoints").Array(), func(e gjson.Result) bool {
				return e.Get("conditions.ready").Type != gjson.False
			})
	})
}

// ShowsEndpoints reports whether the snapshot has a Service's Endpoints, or a slice of it.
func ShowsEndpoints(p *triage.Pass, service *graph.Node) bool {
	return slices.ContainsFunc(p.Graph.Targets(service, graph.HasEndpoints), func(n *graph.Node) bool {
		return n.Presence == graph.Present &&
			(!n.Partial || !p.Read(n).Omits("subsets") || !p.Read(n).Omits("endpoints"))
	})
}

// ConfirmsOutage reports whether a Service that has no ready pod in the snapshot had none
// in the cluster. Where the list of pods is only presumed complete, something else must agree.
func ConfirmsOutage(p *triage.Pass, service *graph.Node) bool {
	selected := p.Graph.Targets(service, graph.Selects)
	switch {
	case !KnowsPodLabels(p, service.Namespace):
		return ShowsEndpoints(p, service) && !HasReadyEndpoint(p, service)
	case p.ListIn(snapshot.PodKind, service.Namespace).Proven():
		return true
	case ShowsEndpoints(p, service):
		return !HasReadyEndpoint(p, service)
	case len(selected) > 0:
		return !countsOtherPods(p, selected)
	}
	// No workload would make such pods either. A dump that was narrowed lacks the API server's Service.
	return p.ListIn(snapshot.DeploymentKind, service.Namespace).Complete && hasAPIService(p)
}

// KnowsPodLabels reports whether a selector can be held against every pod of a namespace that the snapshot has.
var KnowsPodLabels = triage.SharedBy(func(p *triage.Pass, namespace string) bool {
	return !slices.ContainsFunc(p.ListIn(snapshot.PodKind, namespace).Items, func(n *graph.Node) bool {
		return n.LabelsUnknown
	})
})

var hasAPIService = triage.Shared(func(p *triage.Pass) bool {
	return p.Has(snapshot.Query{
		Kind: snapshot.ServiceKind, Namespaces: []string{metav1.NamespaceDefault}, Name: "kubernetes",
	})
})

// countsOtherPods reports whether a workload behind a Service has ready pods that are not among those selected.
func countsOtherPods(p *triage.Pass, selected []*graph.Node) bool {
	held := map[*graph.Node]int{}
	for _, n := range selected {
		if n.Pod == nil {
			held[n] = 0
		} else if w := p.Graph.Find(WorkloadOf(p, n)); w != nil && RunsPods(w) {
			held[w]++
		}
	}
	for w, pods := range held {
		if r := Replicas(p.Read(w)); r.Ready > 0 && int(r.Current) > pods {
			return true
		}
	}
	return false
}
