package triage

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

const controllerManager = "kube-controller-manager"

func clusterRules() []Rule {
	return []Rule{
		{
			Name: "leader-lease-stale", Kinds: kinds(leaseKind), wants: mayElectLeader, check: leaseStale,
			Description: "A controller has stopped renewing its leader lease, and no other has taken over. One abandoned for over a week is info.",
		},
		{
			Name: "binding-dangling", check: bindingDangling,
			Kinds:       kinds(schema.GroupKind{Group: rbacGroup, Kind: "RoleBinding"}, schema.GroupKind{Group: rbacGroup, Kind: "ClusterRoleBinding"}),
			Description: "A binding names a role or a ServiceAccount that does not exist.",
		},
		{
			Name: "api-deprecated", wants: mayUseRemovedAPI, check: apiDeprecated,
			Description: "An object is written through an API version that is to be removed: a warning if that is by --target-version, otherwise info.",
		},
	}
}

// mayElectLeader passes over the leases that are heartbeats.
func mayElectLeader(_ *cluster, n *graph.Node) bool {
	return n.Namespace != corev1.NamespaceNodeLease && !n.Labels.Has("apiserver.kubernetes.io/identity") && n.Labels["k8s.io/component"] == ""
}

// leaseClock is when the leases were listed, which the newest renewal tells
// better than the time at which a long capture ended.
func (c *cluster) leaseClock() time.Time {
	return memo(c, "leases", func() (newest time.Time) {
		c.eachObject(c.byKind[leaseKind], func(lease object) {
			if renewed := timeOf(lease.Get("spec.renewTime")); renewed.After(newest) && !renewed.After(c.now) {
				newest = renewed
			}
		})
		if !c.within(newest, recent) || len(c.byKind[leaseKind]) == 1 {
			return c.now
		}
		return newest
	})
}

func leaseStale(c *cluster, lease object) []*observation {
	const abandoned = 7 * 24 * time.Hour
	holder, renewed := lease.Get("spec.holderIdentity").Str, timeOf(lease.Get("spec.renewTime"))
	length := lease.Get("spec.leaseDurationSeconds")
	if holder == "" || renewed.IsZero() || !length.Exists() || c.now.IsZero() || c.leaseClock().Sub(renewed) <= seconds(length.Int())+c.skew() {
		return nil
	}
	o := observe(lease.Node, symptom, Warning, "leader lease %s is stale: %s last renewed it %s", lease.Name, holder, c.ago(renewed)).
		withState("stale").withEvidence(fmt.Sprintf("the lease lasts %s", seconds(length.Int()))).
		withFix("See why the controller is not running. If it was removed, delete the lease.")
	// A holder is named after its pod, and a replacement after the same workload.
	for _, pod := range c.in(snapshot.PodKind, lease.Namespace) {
		if name := c.workloadOf(pod).Name; strings.HasPrefix(holder, name) || strings.HasPrefix(name, lease.Name) {
			o.after = append(o.after, pod)
		}
	}
	switch {
	case lease.Namespace == "kube-system" && (lease.Name == "kube-scheduler" || lease.Name == controllerManager):
		if o.severity, o.mention = Critical, lease.Name+" has no leader"; lease.Name != controllerManager {
			o.harms = append(o.harms, c.unseenByScheduler()...)
		}
	case len(o.after) == 0 && (c.beyond(renewed, abandoned) && !c.within(lease.Created, abandoned) || c.parked(lease.Namespace, holder)):
		o.severity = Info
	}
	return only(o)
}

func (c *cluster) unseenByScheduler() []*graph.Node {
	return slices.DeleteFunc(slices.Clone(c.byKind[snapshot.PodKind]), func(n *graph.Node) bool {
		return !unscheduled(c, n) || c.read(n).Get("status.conditions.#").Int() > 0
	})
}

// parked reports whether a holder's workload has been scaled to zero.
func (c *cluster) parked(namespace, holder string) bool {
	return slices.ContainsFunc(slices.Concat(c.in(snapshot.DeploymentKind, namespace), c.in(snapshot.StatefulSetKind, namespace)),
		func(w *graph.Node) bool {
			return strings.HasPrefix(holder, w.Name+"-") && c.read(w).replicas().desired == 0
		})
}

func bindingDangling(c *cluster, binding object) []*observation {
	// The built-in bindings also name the accounts of controllers that are not in use.
	if binding.Labels.Has("kubernetes.io/bootstrapping") {
		return nil
	}
	var missing []string
	for edge := range c.graph.Out(binding.Node) {
		if edge.To.Presence == graph.Missing && (edge.Type == graph.Grants || edge.Type == graph.GrantsTo) {
			missing = append(missing, edge.To.String())
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return only(remark(binding.Node, Info, "%s names %s, which does not exist", named(binding.Ref), some(missing)).
		withFix("Create what it names, or delete the binding: whoever creates that name later gets its rights."))
}
