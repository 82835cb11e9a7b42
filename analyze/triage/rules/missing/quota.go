package missing

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/calls"
	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A refusal leaves no trace in the cluster, since it goes to whoever applied the manifest.
// So a quota is blamed only where it has no room, and something shows that one more object is wanted.

const quotaRule = "quota-leaves-no-room"

var counted = facts.Kinds(snapshot.ServiceKind, snapshot.PVCKind, snapshot.SecretKind, snapshot.ConfigMapKind,
	snapshot.ServiceAccountKind)

// A limit is one of a quota's.
type limit struct {
	name       corev1.ResourceName
	used, hard resource.Quantity
}

// String gives "11 of 11 services used".
func (l limit) String() string {
	figure := func(q resource.Quantity) string {
		if l.name == corev1.ResourceRequestsStorage {
			return words.Quantity(corev1.ResourceStorage, q)
		}
		return q.String()
	}
	return fmt.Sprintf("%s of %s %s used", figure(l.used), figure(l.hard), l.name)
}

// fullFor returns a limit that leaves no room for another object of a kind.
func fullFor(p *triage.Pass, quota triage.Object, kind schema.GroupKind) (l limit, full bool) {
	status := facts.Decode[corev1.ResourceQuotaStatus](quota.Get("status"))
	list := p.ListIn(kind, quota.Namespace)
	plural := corev1.ResourceName(strings.ToLower(kind.Kind) + "s")
	for _, name := range []corev1.ResourceName{plural, "count/" + plural} {
		hard, limited := status.Hard[name]
		l = limit{name, status.Used[name], hard}
		// The quota's own count bears out a list that is only presumed to be complete.
		if limited && l.used.Cmp(hard) >= 0 {
			return l, list.Proven() || list.Complete && int64(len(list.Items)) >= l.used.Value()
		}
	}
	hard, limited := status.Hard[corev1.ResourceRequestsStorage]
	if kind != snapshot.PVCKind || !limited {
		return l, false
	}
	// What an absent claim asks for is unknown.
	l = limit{corev1.ResourceRequestsStorage, status.Used[corev1.ResourceRequestsStorage], hard}
	return l, list.Complete && hard.Value()-l.used.Value() < leastClaim(p)
}

// leastClaim is the size of the smallest free volume, for which a claim was most likely meant, or else 1Gi.
var leastClaim = triage.Shared(func(p *triage.Pass) int64 {
	var sizes []int64
	for volume := range p.ReadAll(p.List(snapshot.PVKind).Items) {
		if volume.Get("status.phase").Str == string(corev1.VolumeAvailable) {
			capacity, _ := snapshot.Quantities(volume.Get("spec.capacity"), "")
			sizes = append(sizes, capacity.Storage().Value())
		}
	}
	if len(sizes) == 0 {
		return 1 << 30
	}
	return max(1, slices.Min(sizes))
})

// An absence is an object that is wanted and does not exist.
type absence struct {
	name string
	// sign says what wants it, as in "Deployment web calls it".
	sign             string
	severity         triage.Severity
	evidence         []string
	harms, endangers []*graph.Node
}

func keptOutByQuota(p *triage.Pass, quota triage.Object) (made []*triage.Observation) {
	if !facts.ContainsAny(quota.Get("status.hard").Raw, "service", "storage", "claims", "secrets", "configmaps") {
		return nil
	}
	for _, kind := range counted {
		l, full := fullFor(p, quota, kind)
		if !full {
			continue
		}
		absent := referredTo(p, quota.Namespace, kind)
		if kind == snapshot.ServiceKind {
			absent = slices.Concat(absent, calledServices(p)[quota.Namespace])
			if len(absent) == 0 {
				absent = unservedWorkload(p, quota)
			}
		}
		if len(absent) > 0 {
			made = append(made, observeQuota(quota, kind, l, absent))
		}
	}
	return made
}

func observeQuota(quota triage.Object, kind schema.GroupKind, l limit, absent []absence) *triage.Observation {
	o := triage.Remark(quota.Node, triage.Warning, "").WithState("full")
	var names []string
	for _, a := range absent {
		names = append(names, a.name)
		o.Severity = triage.Worse(o.Severity, a.severity)
		o.Harms, o.Endangers = append(o.Harms, a.harms...), append(o.Endangers, a.endangers...)
		o.WithEvidence(a.evidence...)
	}
	slices.Sort(names)
	missing := kind.Kind + " " + phrase.Some(slices.Compact(names))
	room := "no room"
	if l.used.Cmp(l.hard) < 0 {
		room = "too little room"
	}
	o.Message = fmt.Sprintf("ResourceQuota %s leaves %s (%s) for the missing %s; %s", quota.Name, room, l, missing,
		absent[0].sign)
	o.Detail = kind.Kind
	return o.WithFix("Raise %s (%s) or delete what is not needed, and then apply %s again.", l.name,
		phrase.Kubectl("edit", quota.Ref), missing)
}

// absentIn holds the objects that are referred to and not there, by namespace.
var absentIn = triage.Shared(func(p *triage.Pass) map[string][]*graph.Node {
	byNamespace := map[string][]*graph.Node{}
	for _, n := range p.Graph.Nodes() {
		if n.Presence == graph.Missing || n.Unlisted {
			byNamespace[n.Namespace] = append(byNamespace[n.Namespace], n)
		}
	}
	return byNamespace
})

// referredTo returns the absent objects of a kind that others need, but for names that are mistyped.
func referredTo(p *triage.Pass, namespace string, kind schema.GroupKind) (absent []absence) {
	for _, n := range facts.OfKind(absentIn(p)[namespace], kind) {
		for _, o := range missingObject(p, p.Read(n)) {
			if o.Severity == triage.Info || nearMiss(p, n.Ref) != "" {
				continue
			}
			absent = append(absent, absence{
				name: n.Name, sign: phrase.Named(firstUser(p, o)) + " needs " + n.Name, severity: o.Severity,
				evidence: o.Evidence, harms: append(o.Harms, n), endangers: o.Endangers,
			})
		}
	}
	return absent
}

// wantsService reports whether a call is to a Service that should exist, and does not. Settings often name
// parts that are not installed, so a workload of that name must lack a Service, or the call be seen to fail.
func wantsService(p *triage.Pass, c calls.Call) bool {
	if c.To != nil || c.Name.Name == "" || c.Ended || c.Confidence == graph.Weak {
		return false
	}
	return unserved(p, c.Name.Namespace, c.Name.Name) != nil || c.Failure != nil && p.Near(c.Name) == nil
}

// calledServices holds, by namespace, the absent Services that workloads call.
var calledServices = triage.Shared(func(p *triage.Pass) map[string][]absence {
	byNamespace := map[string][]absence{}
	for _, c := range p.Calls() {
		caller := p.Graph.Find(c.From)
		if caller == nil || !wantsService(p, c) {
			continue
		}
		a := absence{
			name: c.Name.Name, sign: phrase.Named(c.From) + " calls " + c.Address.String(), severity: triage.Critical,
			evidence:  []string{fmt.Sprintf("%s calls %s (%s)", phrase.Named(c.From), c.Address, c.Origin())},
			endangers: []*graph.Node{caller},
		}
		if server := unserved(p, c.Name.Namespace, c.Name.Name); server != nil {
			a.evidence = append(a.evidence, phrase.Named(server.Ref)+" runs, and no Service selects its pods")
			a.endangers = []*graph.Node{server, caller}
		}
		if c.Failure != nil {
			a.evidence = append(a.evidence, phrase.Logged(c.Failure.Pod, c.Failure.Line))
		}
		byNamespace[c.Name.Namespace] = append(byNamespace[c.Name.Namespace], a)
	}
	return byNamespace
})

// unserved returns the workload of a name, if it has pods and no Service leads to them.
func unserved(p *triage.Pass, namespace, name string) *graph.Node {
	for _, kind := range facts.AppKinds {
		if w, presence := p.Find(kind, namespace, name); presence == graph.Present && lacksService(p, w) {
			return w
		}
	}
	return nil
}

var lacksService = triage.SharedBy(func(p *triage.Pass, w *graph.Node) bool {
	pods := facts.PodsOf(p, w)
	return len(pods) > 0 && !facts.HasService(p, w) && !facts.HasService(p, pods[0])
})

// unservedWorkload is for callers that find their servers by other means than a setting. It returns the one
// Deployment with ports that has no Service, if it came after the quota and several others have one of their name.
func unservedWorkload(p *triage.Pass, quota triage.Object) []absence {
	const several = 3
	var without []*graph.Node
	with := 0
	for w := range p.ReadAll(p.ListIn(snapshot.DeploymentKind, quota.Namespace).Items) {
		if _, presence := p.Find(snapshot.ServiceKind, w.Namespace, w.Name); presence == graph.Present {
			with++
		} else if w.Get("spec.template.spec.containers.#.ports|@flatten|#").Int() > 0 {
			without = append(without, w.Node)
		}
	}
	if with < several || len(without) != 1 || !lacksService(p, without[0]) ||
		!without[0].Created.After(quota.Created) || !p.Within(without[0].Created, facts.History) {
		return nil
	}
	return []absence{{
		name: without[0].Name, severity: triage.Warning, endangers: without,
		sign: phrase.Named(without[0].Ref) + " is new, and the only one with ports that has no Service",
	}}
}

// failingCallers holds the absent Service that a workload's log shows it to fail on.
var failingCallers = triage.Shared(func(p *triage.Pass) map[snapshot.Ref]snapshot.Ref {
	services := map[snapshot.Ref]snapshot.Ref{}
	for _, c := range p.Calls() {
		if c.Failure != nil && wantsService(p, c) {
			services[c.From] = snapshot.Ref{Namespace: c.Name.Namespace, Name: c.Name.Name}
		}
	}
	return services
})

func callsAbsentService(p *triage.Pass, o *triage.Observation) (links []triage.Link) {
	if len(p.List(snapshot.ResourceQuotaKind).Items) == 0 {
		return nil
	}
	service, fails := failingCallers(p)[o.Subject]
	if !fails {
		return nil
	}
	for _, quota := range p.ListIn(snapshot.ResourceQuotaKind, service.Namespace).Items {
		if _, full := fullFor(p, p.Read(quota), snapshot.ServiceKind); full {
			links = append(links, triage.Link{
				Cause: quota, Rule: quotaRule, Evidence: phrase.Named(o.Subject) + " fails to reach " + service.Name,
			})
		}
	}
	return links
}
