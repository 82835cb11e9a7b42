package call

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/address"
	"cmt/analyze/graph"
	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// scaledToZero needs a client that fails, or else the change to be new: much is switched off for good.
func scaledToZero(p *triage.Pass) (made []*triage.Observation) {
	for _, service := range p.List(snapshot.ServiceKind).Items {
		if !p.Follows(service.Namespace) && len(callsTo(p)[service]) == 0 {
			continue
		}
		w := idleBehind(p, service)
		if w == nil {
			continue
		}
		use, fails := useOf(p, service)
		when, isNew := scaledDown(p, w.Namespace)[w.Kind+"/"+w.Name]
		managed := len(w.Owners) > 0 || len(p.Graph.Sources(w, graph.Scales)) > 0
		if !fails && (!isNew || managed) {
			continue
		}
		if use == "" {
			use = missedBy(p, service, when)
		}
		if use == "" && callersHidden(p, w.Namespace) && len(scaledToZeroLately(p, w.Namespace)) == 1 {
			use = fmt.Sprintf("its Service %s remains, and the workloads beside it run on", service.Name)
		}
		if use == "" {
			continue
		}
		o := triage.Observe(w, triage.Cause, triage.Warning, "%s is scaled to zero, but %s", phrase.Named(w.Ref), use).
			WithState("scaled to zero").
			WithEvidence(fmt.Sprintf("Service %s has no other pods", service.Name)).
			WithFix("Unless it is meant to be off, run %s --replicas=1.", phrase.Kubectl("scale", w.Ref))
		if isNew {
			o.WithEvidence("it was scaled down " + phrase.Ago(p.Clock, when))
		}
		o.Harms = append(o.Harms, service)
		made = append(made, o)
	}
	return made
}

// idleBehind returns a workload behind a Service if all of them are scaled to zero, or else nil.
func idleBehind(p *triage.Pass, service *graph.Node) *graph.Node {
	var idle *graph.Node
	for _, n := range p.Graph.Targets(service, graph.Selects) {
		if n.Pod != nil || n.Presence != graph.Present {
			return nil
		}
		w := p.Read(n)
		if !facts.HasRun(w) || facts.Replicas(w).Desired > 0 || w.Omits("spec.replicas") {
			return nil
		}
		isScalable := n.GroupKind() == snapshot.DeploymentKind || n.GroupKind() == snapshot.StatefulSetKind
		if idle == nil && isScalable && !n.Deleting {
			idle = n
		}
	}
	if idle == nil || facts.HasReadyEndpoint(p, service) {
		return nil
	}
	return idle
}

// useOf says what shows that a Service is in use, if anything does, and whether a client fails for want of it.
func useOf(p *triage.Pass, service *graph.Node) (use string, fails bool) {
	callers := callsTo(p)[service]
	if at := slices.IndexFunc(callers, func(c call) bool { return c.victim != nil }); at >= 0 {
		return callers[at].String(), true
	}
	if len(callers) > 0 {
		return callers[0].String(), false
	}
	// A namespace in which nothing runs was put to sleep as a whole.
	if !slices.ContainsFunc(p.ListIn(snapshot.PodKind, service.Namespace).Items, facts.IsReady) {
		return "", false
	}
	if routes := p.Graph.Sources(service, graph.RoutesTo); len(routes) > 0 {
		return fmt.Sprintf("%s leads to its Service %s", phrase.Named(routes[0].Ref), service.Name), false
	}
	if kind := specOf(p, service).Type; kind == corev1.ServiceTypeNodePort || kind == corev1.ServiceTypeLoadBalancer {
		return fmt.Sprintf("its Service %s is open to the outside as a %s", service.Name, kind), false
	}
	return "", false
}

// callersHidden reports whether a namespace has many Services that serve, and shows a caller for few of
// them. Their addresses are then in images or a registry, and it proves nothing that one has no caller.
var callersHidden = triage.SharedBy(func(p *triage.Pass, namespace string) bool {
	const many = 4
	serving, called := 0, 0
	for _, service := range p.ListIn(snapshot.ServiceKind, namespace).Items {
		if facts.AnyServes(p, p.Graph.Targets(service, graph.Selects)) {
			serving++
			called += min(1, len(callsTo(p)[service]))
		}
	}
	return serving >= many && 2*called < serving
})

// scaledToZeroLately returns the workloads of a namespace that were scaled down within the hour, and have stayed so.
var scaledToZeroLately = triage.SharedBy(func(p *triage.Pass, namespace string) []*graph.Node {
	all := facts.ListAll(p, namespace, snapshot.DeploymentKind, snapshot.StatefulSetKind)
	return facts.Filter(all, func(w *graph.Node) bool {
		_, lately := scaledDown(p, namespace)[w.Kind+"/"+w.Name]
		return lately && facts.Replicas(p.Read(w)).Desired == 0
	})
})

// missedBy names a pod that has kept logging that it can't get at a Service since a time, or gives "".
// That finds the clients whose addresses are in an image, a Secret or a registry.
func missedBy(p *triage.Pass, service *graph.Node, since time.Time) string {
	const persistent = 3
	times := map[*graph.Node]int{}
	for _, c := range complaints(p, service.Namespace)[service.Name] {
		if c.Time.Before(since) {
			continue
		}
		if times[c.pod]++; times[c.pod] == persistent {
			return fmt.Sprintf("%s keeps logging: %s", phrase.Named(facts.WorkloadOf(p, c.pod)),
				phrase.Brief(c.Summary()))
		}
	}
	return ""
}

// A complaint is a pod's warning that something is out of reach.
type complaint struct {
	pod *graph.Node
	record.Record
}

var unavailable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)unavailable|no (\w+ ){1,2}available|no healthy|refused|unreachable`)
})

// complaints holds those at the end of the logs of a namespace's first pods, by each word that may be a Service's name.
var complaints = triage.SharedBy(func(p *triage.Pass, namespace string) map[string][]complaint {
	const mostPods, lines = 100, 200
	byName := map[string][]complaint{}
	ready := facts.Filter(p.ListIn(snapshot.PodKind, namespace).Items, facts.IsReady)
	for _, pod := range ready[:min(len(ready), mostPods)] {
		for _, container := range p.Logged(pod.Ref) {
			records, _ := p.Records(snapshot.Log{Namespace: namespace, Pod: pod.Name, Container: container}, lines)
			for _, r := range records {
				if !r.AtLeast(record.Warning) || !unavailable().MatchString(r.Summary()) {
					continue
				}
				for name := range namesIn(r.Summary(), namespace) {
					byName[name] = append(byName[name], complaint{pod, r})
				}
			}
		}
	}
	return byName
})

// namesIn returns the words of a text that may name a Service in a namespace. A plain word may be prose.
func namesIn(text, namespace string) sets.Set[string] {
	names := sets.New[string]()
	for _, a := range address.In(text) {
		name, domain, _ := strings.Cut(a.Host, ".")
		if strings.HasPrefix(domain+".", namespace+".") ||
			domain == "" && (a.EffectivePort() != 0 || strings.Contains(name, "-")) {
			names.Insert(name)
		}
	}
	return names
}

// lastPodGone matches the Events of the controllers of Deployments and StatefulSets.
var lastPodGone = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^Scaled down replica set .* to 0\b|^(?i:delete) Pod \S+-0 in StatefulSet`)
})

// scaledDown holds, by "Kind/name", when workloads lost their last pod, if that was within the hour.
var scaledDown = triage.SharedBy(func(p *triage.Pass, namespace string) map[string]time.Time {
	times := map[string]time.Time{}
	for _, e := range p.Events(namespace, time.Hour) {
		if lastPodGone().MatchString(e.Message) {
			times[e.About.Kind+"/"+e.About.Name] = e.LastSeen
		}
	}
	return times
})
