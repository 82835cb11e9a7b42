package node

import (
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// leasePatience is well past the 50 seconds after which the node controller would act.
const leasePatience = 90 * time.Second

func leasesStale(p *triage.Pass) []*triage.Observation {
	leases := p.ListIn(snapshot.LeaseKind, corev1.NamespaceNodeLease).Items
	renewals := map[string]time.Time{}
	for lease := range p.ReadAll(leases) {
		t := facts.TimeOf(lease.Get("spec.renewTime"))
		if !t.IsZero() && p.Readiness(lease.Name) == snapshot.NodeReady {
			renewals[lease.Name] = t
		}
	}
	if len(renewals) == 0 {
		return nil
	}
	// The other leases tell when all were listed. The median is proof against a node whose clock is ahead.
	listed := slices.SortedFunc(maps.Values(renewals), time.Time.Compare)[len(renewals)/2]
	var made []*triage.Observation
	all := alike{}
	for _, lease := range leases {
		renewed, known := renewals[lease.Name]
		patience := leasePatience
		if lease.Partial {
			patience = facts.Recent // Each node was described at a time of its own.
		}
		if !known || listed.Sub(renewed) <= patience && !p.Beyond(renewed, patience+p.Manifest.ClockSkew()) {
			continue
		}
		node, _ := p.Find(snapshot.NodeKind, "", lease.Name)
		o := triage.Remark(node, triage.Warning, "").WithEvidence(
			fmt.Sprintf("the Lease of node %s was last renewed %s", node.Name, phrase.Ago(p.Clock, renewed)))
		o.Endangers = []*graph.Node{node}
		all.add(o, leaseFault(p, renewed), renewed)
		made = append(made, o)
	}
	all.word()
	return made
}

// leaseFault tells a silent kubelet from a slow clock. The node controller goes by whether
// a Lease changes, so if it is at work and leaves the node ready, the Lease is renewed.
func leaseFault(p *triage.Pass, renewed time.Time) fault {
	if lease, _ := p.Find(snapshot.LeaseKind, metav1.NamespaceSystem, facts.ControllerManager); lease != nil {
		controller := facts.TimeOf(p.Read(lease).Get("spec.renewTime"))
		if p.Within(controller, leasePatience) && controller.Sub(renewed) > p.Manifest.ClockSkew()+leasePatience {
			return fault{
				cause: "the clock of NODES is behind: its Lease looks stale, yet it still counts as ready",
				fix:   "On node NODE, run timedatectl, and repair its time service.",
			}
		}
	}
	return fault{
		cause: "the kubelet on NODES stopped renewing its Lease, so the status Ready is stale",
		fix: "On node NODE, run systemctl status kubelet. Check kube-controller-manager too, which should have " +
			"marked the node.",
	}
}
