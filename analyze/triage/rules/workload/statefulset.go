package workload

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

const abandonedRevision = "statefulset-revision-abandoned"

func stuckOnAbandonedRevision(p *triage.Pass, set triage.Object) []*triage.Observation {
	if r := facts.Replicas(set); r.Ready >= r.Desired {
		return nil
	}
	stuck := abandonedPods(p, set.Node)
	if len(stuck) == 0 {
		return nil
	}
	pod := stuck[0]
	o := triage.Observe(set.Node, triage.Cause, triage.Warning,
		"%s will not replace pod %s (%s), which is of a revision that was given up: the template has changed since",
		phrase.Named(set.Ref), pod.Name, pod.Pod.Status).
		WithEvidence(fmt.Sprintf("pod %s is of revision %s, and the template is %s", pod.Name, revisionOf(pod),
			wantedRevision(p, set))).
		WithFix("The controller waits for that pod to be ready. Delete it, and it is made from the present "+
			"template: kubectl delete pod %s -n %s.", words.Command(facts.Names(stuck)...), words.Command(set.Namespace))
	o.Harms = stuck
	return triage.Only(o)
}

// ofAbandonedRevision folds the trouble of such a pod, which is no longer the template's.
func ofAbandonedRevision(p *triage.Pass, o *triage.Observation) []triage.Link {
	if o.At == nil || revisionOf(o.At) == "" {
		return nil
	}
	for _, set := range facts.OfKind(p.Graph.Sources(o.At, graph.Owns), snapshot.StatefulSetKind) {
		if slices.Contains(abandonedPods(p, set), o.At) {
			evidence := "pod " + o.At.Name + " fails with the template that was given up"
			return []triage.Link{{Cause: set, Rule: abandonedRevision, Evidence: evidence}}
		}
	}
	return nil
}

func revisionOf(pod *graph.Node) string { return pod.Labels.Get(appsv1.StatefulSetRevisionLabel) }

// abandonedPods returns the failing pods that are of neither the revision which last worked nor the wanted one.
// A StatefulSet that goes in order touches no pod until all are ready (kubernetes/kubernetes#67250).
var abandonedPods = triage.SharedBy(func(p *triage.Pass, n *graph.Node) []*graph.Node {
	const starting = 5 * time.Minute
	set := p.Read(n)
	if set.Get("spec.podManagementPolicy").Str == string(appsv1.ParallelPodManagement) || set.Deleting ||
		set.Get("spec.updateStrategy.type").Str == string(appsv1.OnDeleteStatefulSetStrategyType) {
		return nil
	}
	wanted := wantedRevision(p, set)
	if wanted == "" {
		return nil
	}
	live := []string{"", wanted, set.Get("status.currentRevision").Str}
	firstUpdated := set.Get("spec.ordinals.start").Int() + set.Get("spec.updateStrategy.rollingUpdate.partition").Int()
	return facts.Filter(facts.PodsOf(p, n), func(pod *graph.Node) bool {
		ordinal, _ := strconv.ParseInt(strings.TrimPrefix(pod.Name, set.Name+"-"), 10, 64)
		mayPass := p.Within(pod.Created, starting) && !facts.ContainsAny(pod.Pod.Status, "BackOff", "Err", "OOM")
		return pod.Pod.Failing && !pod.Pod.Terminating && !mayPass && !facts.NodeIsDown(p, pod.Pod.Node) &&
			ordinal >= firstUpdated && !slices.Contains(live, revisionOf(pod)) &&
			(!set.Omits("status.updateRevision") || !hasImagesOf(p.Read(pod), set))
	})
})

// wantedRevision returns that of a StatefulSet's template. Text doesn't show it, but a ready pod may have it.
func wantedRevision(p *triage.Pass, set triage.Object) string {
	if !set.Omits("status.updateRevision") {
		return set.Get("status.updateRevision").Str
	}
	for _, pod := range facts.Filter(facts.PodsOf(p, set.Node), facts.IsReady) {
		if hasImagesOf(p.Read(pod), set) {
			return revisionOf(pod)
		}
	}
	return ""
}

// hasImagesOf reports whether a pod runs all that a template names, as far as they are shown.
func hasImagesOf(pod, set triage.Object) bool {
	has := facts.Texts(pod.Get("spec.containers.#.image"))
	lacks := func(image string) bool { return len(has) > 0 && !slices.Contains(has, image) }
	return !slices.ContainsFunc(facts.Texts(set.Get("spec.template.spec.containers.#.image")), lacks)
}
