package platform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// sample is how many pods are examined to tell whether a scheduler works.
const sample = 16

// waitsForScheduler finds the pods that have no PodScheduled condition, which a
// scheduler sets at once even on a pod that fits nowhere.
func waitsForScheduler(p *triage.Pass) []wait {
	pending := facts.Filter(p.List(snapshot.PodKind).Items, func(n *graph.Node) bool {
		return facts.Unscheduled(p, n) && n.Pod.Status == string(corev1.PodPending) && p.Beyond(n.Created, facts.Grace) &&
			len(p.Warnings.Of(*n.Entry, "FailedScheduling")) == 0
	})
	// Events expire, but nearly all still have the scheduler's verdict, and need not be read in full.
	judged := triage.Skim(p, pending, func(o snapshot.Borrowed) bool { return o.Get("status.conditions.0").Exists() })
	var unjudged []*graph.Node
	for i, n := range pending {
		if !judged[i] {
			unjudged = append(unjudged, n)
		}
	}
	var names []string
	unseen := map[string][]*graph.Node{}
	for o := range p.ReadAll(unjudged) {
		if !isUnseen(o) {
			continue
		}
		name := schedulerOf(o)
		if unseen[name] == nil {
			names = append(names, name)
		}
		unseen[name] = append(unseen[name], o.Node)
	}
	var waits []wait
	for _, name := range names {
		down, found := schedulerOutage(p, name, unseen[name])
		if !found {
			continue
		}
		for _, n := range unseen[name] {
			waits = append(waits, wait{
				outage: down, object: n, said: "no scheduling was ever tried",
				evidence: fmt.Sprintf("pod %s was created %s, and has no PodScheduled condition and no "+
					"FailedScheduling event", n.Name, phrase.Ago(p.Clock, n.Created)),
			})
		}
	}
	return waits
}

func isUnseen(pod triage.Object) bool {
	spec := pod.FullPod().Spec
	// Gates, and claims for devices that do not exist yet, keep a pod out of the scheduler's queue.
	return pod.Shows("status.conditions.status") && len(pod.FullPod().Status.Conditions) == 0 &&
		len(spec.SchedulingGates)+len(spec.ResourceClaims) == 0
}

func schedulerOf(pod triage.Object) string {
	return cmp.Or(pod.FullPod().Spec.SchedulerName, corev1.DefaultSchedulerName)
}

// schedulerOutage says why a scheduler has not looked at some pods, unless it is only behind.
func schedulerOutage(p *triage.Pass, name string, unseen []*graph.Node) (outage, bool) {
	oldest, newest := slices.MinFunc(unseen, byCreation), slices.MaxFunc(unseen, byCreation)
	last := lastDecision(p, name)
	working := last.After(oldest.Created.Add(facts.Grace)) && last.After(newest.Created)
	if name != corev1.DefaultSchedulerName {
		return outage{
			component: Component{title: "the scheduler " + name, names: name + "-scheduler " + schedulerPods(name)},
			cause:     "the scheduler " + name + " is not running", effect: "a node",
			fix: "Run that scheduler, or take spec.schedulerName out of the pod's template.",
		}, !working
	}
	if working && len(scheduler.Suspects(p, "")) == 0 {
		return outage{
			component: Component{title: "another scheduler"}, effect: "a node",
			cause: "a pod's schedulerName names a scheduler that is not running (the default one places newer pods)",
			fix: "Run that scheduler, or correct the name: " + phrase.Kubectl("get", oldest.Ref) +
				" -o jsonpath={.spec.schedulerName} shows it.",
		}, p.Read(oldest).Omits("spec.schedulerName")
	}
	// Where no pod would fit anyway, that is the more certain thing to say.
	fits := slices.ContainsFunc(unseen[:min(sample, len(unseen))], func(n *graph.Node) bool {
		return p.Fit(p.Read(n)).Constraint == ""
	})
	down := outage{
		component: scheduler, cause: "the scheduler is down", effect: "a node",
		subject: scheduler.leaseRef(), critical: true,
		fix: "Start kube-scheduler on the control plane. kubectl get lease kube-scheduler -n kube-system -o yaml " +
			"shows where and when it last ran.",
	}
	// It was at work when the pods came, and text doesn't say that they were its own.
	if last.After(newest.Created.Add(-facts.Grace)) && p.Read(oldest).Omits("spec.schedulerName") &&
		len(scheduler.Suspects(p, "")) == 0 {
		down.cause = "the scheduler has stopped, or schedulerName names one that is not running"
		down.subject = snapshot.Ref{}
		down.fix = "See which is meant: " + phrase.Kubectl("get", oldest.Ref) + " -o jsonpath={.spec.schedulerName}. " +
			"If that is default-scheduler: " + down.fix
	}
	return down, fits
}

// schedulerPods returns the name if it is that of a scheduler's pods, and not a word such as "batch".
func schedulerPods(name string) string {
	if strings.Contains(name, "schedul") {
		return name
	}
	return ""
}

func byCreation(a, b *graph.Node) int { return a.Created.Compare(b.Created) }

// lastDecision returns when a scheduler last placed one of the newest pods.
func lastDecision(p *triage.Pass, name string) (last time.Time) {
	for _, n := range newestPlaced(p) {
		pod := p.Read(n)
		if schedulerOf(pod) != name {
			continue
		}
		decided := pod.Conditions().Get(string(corev1.PodScheduled)).Since
		if decided.IsZero() {
			decided = n.Created
		}
		last = snapshot.MaxTime(last, decided)
	}
	return last
}

// newestPlaced leaves out static and bare pods, which often come with their node.
var newestPlaced = triage.Shared(func(p *triage.Pass) []*graph.Node {
	placed := facts.Filter(p.List(snapshot.PodKind).Items, func(n *graph.Node) bool {
		managed := (len(n.Owners) > 0 || n.Partial) && !facts.IsStatic(n) // A table shows no owners.
		return managed && facts.HasNode(n) && n.Pod.Phase != ""
	})
	slices.SortStableFunc(placed, byCreation)
	return placed[max(0, len(placed)-sample):]
})

// waitsForControllers finds the workloads whose status no controller has ever written.
func waitsForControllers(p *triage.Pass) []wait {
	down := outage{
		component: controllerManager, cause: "the controller manager is down", effect: "pods",
		subject: controllerManager.leaseRef(), critical: true,
		fix: "Start kube-controller-manager on the control plane. kubectl get lease kube-controller-manager " +
			"-n kube-system -o yaml shows where and when it last ran.",
	}
	var waits []wait
	// A ReplicaSet that it made later shows it to be at work.
	var lastMade time.Time
	for _, n := range p.List(snapshot.ReplicaSetKind).Items {
		if len(n.Owners) > 0 && n.Created.After(lastMade) {
			lastMade = n.Created
		}
	}
	for _, kind := range facts.AppKinds {
		childless := facts.Filter(p.List(kind).Items, func(n *graph.Node) bool {
			return n.Created.After(lastMade) && p.Beyond(n.Created, facts.Grace) && !n.Deleting &&
				len(p.Graph.Targets(n, graph.Owns)) == 0
		})
		for w := range p.ReadAll(childless) {
			if isUnobserved(p, w) {
				waits = append(waits, wait{outage: down, object: w.Node, evidence: fmt.Sprintf(
					"%s was created %s, and no controller has written its status", phrase.Named(w.Ref),
					phrase.Ago(p.Clock, w.Created))})
			}
		}
	}
	return waits
}

func isUnobserved(p *triage.Pass, w triage.Object) bool {
	if r := w.Replicas(); r.Current+r.Ready > 0 || len(w.Conditions())+len(p.Warnings.Of(*w.Entry)) > 0 {
		return false
	}
	if w.Partial() { // Of these kinds, only a Deployment always gets conditions.
		return w.GroupKind() == snapshot.DeploymentKind && w.Shows("status.conditions.status")
	}
	// An export or a backup may have been stripped of its status.
	return w.Get("metadata.generation").Exists() && w.Get("status").Exists() &&
		!w.Get("status.observedGeneration").Exists()
}
