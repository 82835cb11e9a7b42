package pod

import (
	"cmp"
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/scheduling"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// howToFit says what would get a pod past a constraint.
func howToFit(p *triage.Pass, fit scheduling.Explanation, pod *graph.Node) string {
	edit := facts.EditSpec(p, pod)
	switch fit.Constraint {
	case scheduling.Resources:
		return "Lower its requests (" + edit + "), or free or add a node that has room."
	case scheduling.PodCount:
		return "Add a node, or raise the kubelets' maxPods."
	case scheduling.Selector:
		return "Correct the labels that it wants of a node (" + edit + "), or give them to one: " +
			"kubectl label node NODE KEY=VALUE."
	case scheduling.Taint:
		return "Give it a toleration (" + edit + "), or remove the taint: kubectl taint node " +
			barredWorkers(p, fit) + " " + words.Command(cmp.Or(fit.TaintKey, "KEY")+"-")
	case scheduling.Cordon:
		return "Once the maintenance is over, run kubectl uncordon " + barredWorkers(p, fit) + "."
	case scheduling.NotReady, scheduling.NoNodes:
		return "Bring a node back, or add one: kubectl get nodes."
	case scheduling.HostPort:
		return "Give it another host port or none (" + edit + "), or remove the pod that holds the port."
	case scheduling.PodAffinity:
		return "Start the pod that it wants to be near, or correct its podAffinity (" + edit + ")."
	case scheduling.PodAntiAffinity:
		return "Add a node, run fewer replicas, or make the podAntiAffinity preferred, not required (" + edit + ")."
	case scheduling.TopologySpread:
		return "Add a node where it has too few pods, or set whenUnsatisfiable to ScheduleAnyway (" + edit + ")."
	case scheduling.Volume:
		claim := snapshot.Ref{Kind: "pvc", Namespace: pod.Namespace, Name: cmp.Or(fit.Claim, "CLAIM")}
		return "Let it run where its volume is, or give the claim another: " + phrase.Kubectl("describe", claim) + "."
	default:
		return "Read what the scheduler says: " +
			phrase.Command("kubectl get events --field-selector reason=FailedScheduling -n %s.", pod.Namespace)
	}
}

// barredWorkers gives the first few workers that only the constraint at fault keeps from a pod, or else "NODE".
func barredWorkers(p *triage.Pass, fit scheduling.Explanation) string {
	const few = 3
	var names []string
	for _, group := range fit.Nodes {
		if !slices.Equal(group.Constraints, []scheduling.Constraint{fit.Constraint}) ||
			!strings.Contains(group.Reasons[0], fit.TaintKey) {
			continue
		}
		for _, name := range group.Nodes {
			node, presence := p.Find(snapshot.NodeKind, "", name)
			if presence == graph.Present && !scheduling.IsControlPlane(node.Labels) {
				names = append(names, name)
			}
			if len(names) == few {
				return words.Command(names...)
			}
		}
	}
	return cmp.Or(words.Command(names...), "NODE")
}
