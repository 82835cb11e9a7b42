// Package controlplane has the rules for leader election, RBAC and API versions.
package controlplane

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	return []triage.Rule{
		{
			Name: "leader-lease-stale", Kinds: facts.Kinds(snapshot.LeaseKind),
			Wants: mayElectLeader, Check: leaseStale,
			Description: "A controller has stopped renewing its leader lease, and no other has taken over. One " +
				"abandoned for over a week is info.",
		},
		{
			Name: "binding-dangling", Check: bindingDangling,
			Kinds:       facts.Kinds(snapshot.RoleBindingKind, snapshot.ClusterRoleBindingKind),
			Description: "A binding names a role or a ServiceAccount that does not exist.",
		},
		{
			Name: "api-deprecated", Wants: mayUseRemovedAPI, Check: apiDeprecated,
			Description: "An object is written through an API version that is to be removed: a warning if that " +
				"is by --target-version, otherwise info.",
		},
	}
}

// mayElectLeader passes over the leases that are heartbeats.
func mayElectLeader(_ *triage.Pass, n *graph.Node) bool {
	return n.Namespace != corev1.NamespaceNodeLease && !n.Labels.Has("apiserver.kubernetes.io/identity") &&
		n.Labels.Get("k8s.io/component") == ""
}

// leaseClock is when the leases were listed, which the newest renewal tells
// better than the time at which a long capture ended.
var leaseClock = triage.Shared(func(p *triage.Pass) (newest time.Time) {
	leases := p.List(snapshot.LeaseKind).Items
	for lease := range p.ReadAll(leases) {
		if renewed := facts.TimeOf(lease.Get("spec.renewTime")); renewed.After(newest) && !renewed.After(p.Now) {
			newest = renewed
		}
	}
	if !p.Within(newest, facts.Recent) || len(leases) == 1 {
		return p.Now
	}
	return newest
})

func leaseStale(p *triage.Pass, lease triage.Object) []*triage.Observation {
	const abandoned = 7 * 24 * time.Hour
	holder, renewed := lease.Get("spec.holderIdentity").Str, facts.TimeOf(lease.Get("spec.renewTime"))
	length := lease.Get("spec.leaseDurationSeconds")
	if holder == "" || renewed.IsZero() || !length.Exists() || p.Now.IsZero() ||
		leaseClock(p).Sub(renewed) <= facts.Seconds(length.Int())+p.Manifest.ClockSkew() {
		return nil
	}
	o := triage.Observe(lease.Node, triage.Symptom, triage.Warning, "leader lease %s is stale: %s last renewed it %s",
		lease.Name, holder, phrase.Ago(p.Clock, renewed)).
		WithState("stale").WithEvidence(fmt.Sprintf("the lease lasts %s", facts.Seconds(length.Int()))).
		WithFix("See why the controller is not running. If it was removed, run %s.",
			phrase.Kubectl("delete", lease.Ref))
	o.ReliesOn = candidatesFor(p, lease.Ref, holder)
	switch {
	case lease.Namespace == "kube-system" && (lease.Name == "kube-scheduler" || lease.Name == facts.ControllerManager):
		o.Severity, o.Mention = triage.Critical, lease.Name+" has no leader"
		o.Message = fmt.Sprintf("%s is down: its %s", lease.Name, o.Message)
		o.WithFix("Start %s on the control plane, and read its log there.", lease.Name)
	case len(o.ReliesOn) == 0 && (p.Beyond(renewed, abandoned) && !p.Within(lease.Created, abandoned) ||
		scaledToZero(p, lease.Namespace, holder)):
		o.Severity = triage.Info
	}
	return triage.Only(o)
}

// A member is a pod, with the name of its workload.
type member struct {
	workload string
	pod      *graph.Node
}

// membersOf returns the pods of a namespace in the order of their workloads' names.
var membersOf = triage.SharedBy(func(p *triage.Pass, namespace string) (all []member) {
	for _, pod := range p.ListIn(snapshot.PodKind, namespace).Items {
		all = append(all, member{facts.WorkloadOf(p, pod).Name, pod})
	}
	slices.SortStableFunc(all, func(a, b member) int { return strings.Compare(a.workload, b.workload) })
	return all
})

// candidatesFor returns the pods that may be meant to hold a lease. A holder is named
// after its pod, and a replacement after the same workload.
func candidatesFor(p *triage.Pass, lease snapshot.Ref, holder string) (pods []*graph.Node) {
	all := membersOf(p, lease.Namespace)
	addFrom := func(first string, fits func(workload string) bool) {
		at := sort.Search(len(all), func(i int) bool { return all[i].workload >= first })
		for ; at < len(all) && fits(all[at].workload); at++ {
			pods = append(pods, all[at].pod)
		}
	}
	ofLease := func(workload string) bool { return strings.HasPrefix(workload, lease.Name) }
	addFrom(lease.Name, ofLease)
	for end := range len(holder) {
		start := holder[:end+1]
		addFrom(start, func(workload string) bool { return workload == start && !ofLease(workload) })
	}
	return pods
}

// scaledToZero reports whether a holder's workload has been scaled to zero.
func scaledToZero(p *triage.Pass, namespace, name string) bool {
	for strings.Contains(name, "-") {
		name = name[:strings.LastIndex(name, "-")]
		for _, kind := range facts.Kinds(snapshot.DeploymentKind, snapshot.StatefulSetKind) {
			w, presence := p.Find(kind, namespace, name)
			if presence == graph.Present && facts.Replicas(p.Read(w)).Desired == 0 {
				return true
			}
		}
	}
	return false
}

func bindingDangling(p *triage.Pass, binding triage.Object) []*triage.Observation {
	// The built-in bindings also name the accounts of controllers that are not in use.
	if binding.Labels.Has("kubernetes.io/bootstrapping") {
		return nil
	}
	var missing []string
	for edge := range p.Graph.Out(binding.Node) {
		if edge.To.Presence == graph.Missing && (edge.Type == graph.Grants || edge.Type == graph.GrantsTo) {
			missing = append(missing, edge.To.String())
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return triage.Only(triage.Remark(binding.Node, triage.Info, "%s names %s, which does not exist",
		phrase.Named(binding.Ref), phrase.Some(missing)).
		WithFix("Create what it names, or run %s: whoever creates that name later gets its rights.",
			phrase.Kubectl("delete", binding.Ref)))
}
