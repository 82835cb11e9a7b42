package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/pods"
	"cmt/snapshot"
)

var (
	// longRunning are the workloads that should have pods at all times.
	longRunning = kinds(snapshot.DeploymentKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind, snapshot.ReplicaSetKind, snapshot.ReplicationControllerKind)
	// podOwners are those that create pods themselves.
	podOwners = kinds(snapshot.ReplicaSetKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind, snapshot.ReplicationControllerKind, snapshot.JobKind)
)

func runsPods(n *graph.Node) bool {
	return n.GroupKind() == snapshot.DeploymentKind || slices.Contains(podOwners, n.GroupKind())
}

func workloadRules() []Rule {
	return []Rule{
		{
			Name: "dns-down", Kinds: kinds(snapshot.DeploymentKind, snapshot.DaemonSetKind), wants: mayBeDNS, check: dnsDown,
			Description: "The cluster's DNS has no ready pod.",
		},
		{
			Name: "workload-unavailable", Kinds: longRunning, wants: standsAlone, check: workloadUnavailable,
			Description: "A workload is short of ready pods, or its rollout has stalled, and no other rule says why.",
		},
	}
}

// replicas is what a workload wants and has.
type replicas struct {
	desired, created, ready int64
}

func (r replicas) String() string { return fmt.Sprintf("%d/%d", r.ready, r.desired) }

func countReplicas(w object) replicas {
	status, desired := w.status, w.Get("spec.replicas")
	r := replicas{desired: 1, created: status.Get("replicas").Int(), ready: status.Get("readyReplicas").Int()}
	switch w.GroupKind() {
	case snapshot.DaemonSetKind:
		return replicas{status.Get("desiredNumberScheduled").Int(), status.Get("currentNumberScheduled").Int(), status.Get("numberReady").Int()}
	case snapshot.JobKind:
		if r.created = status.Get("active").Int(); jobIsIdle(w) {
			r.desired = 0
		}
		return r
	}
	if desired.Exists() {
		r.desired = desired.Int()
	}
	// Old servers may give only one of the two.
	r.ready = max(r.ready, status.Get("availableReplicas").Int())
	return r
}

// hasRun tells a workload from a manifest, which says nothing of how it does.
func hasRun(w object) bool { return len(w.status.Map()) > 0 }

// standsAlone passes over the ReplicaSets that a Deployment speaks for.
func standsAlone(c *cluster, n *graph.Node) bool {
	return n.GroupKind() != snapshot.ReplicaSetKind && n.GroupKind() != snapshot.ReplicationControllerKind ||
		!slices.ContainsFunc(c.sources(n, graph.Owns), func(owner *graph.Node) bool {
			return owner.Presence == graph.Present && owner.GroupKind() == snapshot.DeploymentKind
		})
}

// withinDeadline reports whether a Deployment's rollout is provably young.
func (c *cluster) withinDeadline(w object) bool {
	const defaultDeadline = 600
	progress := w.Get(`status.conditions.#(type=="Progressing")`)
	deadline := seconds(cmp.Or(w.Get("spec.progressDeadlineSeconds").Int(), defaultDeadline))
	if !progress.Exists() {
		return c.within(w.Created, deadline)
	}
	return progress.Get("status").String() == "True" && progress.Get("reason").Str != "NewReplicaSetAvailable" &&
		c.within(timeOf(progress.Get("lastUpdateTime")), min(deadline, 24*time.Hour))
}

func (c *cluster) inYoungRollout(pod *graph.Node) bool {
	w := c.graph.Find(c.workloadOf(pod))
	return w != nil && w.GroupKind() == snapshot.DeploymentKind && w.Presence == graph.Present && c.withinDeadline(c.read(w))
}

// settling reports whether a workload's shortfall may well pass: it is new, or
// the pods that it waits for are.
func (c *cluster) settling(w object) bool {
	const patience = 5 * time.Minute
	if w.GroupKind() == snapshot.DeploymentKind && c.withinDeadline(w) {
		return true
	}
	young := func(n *graph.Node) bool {
		return c.within(n.Created, patience) || n.Pod != nil && (n.Pod.Terminating || c.within(n.Pod.LastRestart, time.Minute))
	}
	awaited := slices.DeleteFunc(c.podsOf(w.Node), isReady)
	if len(awaited) == 0 {
		available := w.conditions().Get("Available")
		justChanged := c.inGrace(available.Since) || w.Outdated(snapshot.Condition{}) != "" && !c.now.IsZero()
		return young(w.Node) && !available.IsFalse() || justChanged && w.replicas().ready > 0
	}
	return !slices.ContainsFunc(awaited, func(n *graph.Node) bool { return !young(n) })
}

func workloadUnavailable(c *cluster, w object) []*observation {
	r := w.replicas()
	if r.ready == 0 && !w.Get("status.observedGeneration").Exists() {
		r.ready = int64(len(slices.DeleteFunc(c.podsOf(w.Node), func(n *graph.Node) bool { return !isReady(n) }))) // The oldest servers don't count them.
	}
	if r.desired == 0 || r.ready >= r.desired && r.created <= r.desired && !strings.Contains(w.status.Raw, "ProgressDeadlineExceeded") ||
		!hasRun(w) || w.Get("metadata.deletionTimestamp").Exists() {
		return nil
	}
	progress := w.conditions().Get("Progressing")
	stalled := progress.Reason == "ProgressDeadlineExceeded"
	o := observe(w.Node, symptom, Warning, "%s has %s pods ready", named(w.Ref), r).withState(r.String()).
		withFix("No cause shows in the snapshot. Read the events of the workload and of its pods.")
	switch {
	case r.ready == 0:
		o.severity = Critical
	case r.ready >= r.desired && !stalled:
		o.role = transient
	case !stalled && c.opts.Judge.Of(w.Object).Health != health.Degraded && !c.covered(snapshot.PodKind, w.Namespace):
		o.role = transient // It is under way, and its pods are not here to say otherwise.
	}
	if !stalled && c.settling(w) {
		o.role = transient
	}
	if stalled {
		o.message = fmt.Sprintf("%s has passed its progress deadline, with %s pods ready", named(w.Ref), r)
		o.withEvidence(progress.String())
	} else if progress.IsFalse() || w.Get("spec.paused").Bool() {
		o.message = joined(o.message, brief(progress.Explanation()))
	}
	o.mention, o.corroboration = c.impasse(w, r, stalled)
	if o.withEvidence(o.corroboration...).withEvidence(c.events(*w.Entry)...); o.mention != "" {
		o.message += "; " + o.mention
	}
	return only(o)
}

// impasse says where a workload is stuck, beyond its count of pods.
func (c *cluster) impasse(w object, r replicas, stalled bool) (mention string, evidence []string) {
	var parts []string
	if change := c.lastChange(w); change != nil && change.revision > 0 {
		verb := "rollout stuck"
		if stalled {
			verb = "rollout stalled"
		}
		parts, evidence = append(parts, verb+": "+change.summary()), change.evidence()
	} else if stalled {
		parts = append(parts, "rollout stalled")
	}
	awaited := slices.DeleteFunc(c.podsOf(w.Node), isReady)
	switch {
	case len(awaited) == 0:
	case w.GroupKind() == snapshot.StatefulSetKind && (r.created < r.desired || isRolling(w)) && w.Get("spec.podManagementPolicy").Str != "Parallel":
		parts = append(parts, fmt.Sprintf("the StatefulSet is stuck on %s", awaited[0].Name))
	case w.GroupKind() == snapshot.DaemonSetKind:
		var nodes []string
		for _, pod := range awaited {
			meantFor := `spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.0.matchFields.0.values.0`
			if node := pod.Pod.Node; node != "" {
				nodes = append(nodes, node)
			} else {
				nodes = append(nodes, c.read(pod).Get(meantFor).Str)
			}
		}
		gap := fmt.Sprintf("%s has no ready pod on %s", named(w.Ref), some(nodes))
		if r.ready > 0 && !slices.ContainsFunc(nodes, c.nodeIsDown) {
			parts = append(parts, gap)
		} else {
			evidence = append(evidence, gap)
		}
	}
	return strings.Join(parts, "; "), evidence
}

func servesDNS(set labels.Set) bool {
	return set["k8s-app"] == "kube-dns" || set["k8s-app"] == "coredns" || set.Has("dns.operator.openshift.io/daemonset-dns")
}

func mayBeDNS(_ *cluster, n *graph.Node) bool {
	return strings.Contains(n.Name, "dns") || servesDNS(n.Labels)
}

func dnsDown(c *cluster, w object) []*observation {
	isDNS := func(o object) bool {
		return servesDNS(pods.TemplateLabels(o.Object)) || o.Name == "coredns" || o.Name == "kube-dns"
	}
	r := w.replicas()
	if !isDNS(w) || r.ready > 0 || !hasRun(w) {
		return nil
	}
	// A cluster that has moved to another DNS often keeps the old one at zero.
	for _, other := range slices.Concat(c.in(snapshot.DeploymentKind, w.Namespace), c.in(snapshot.DaemonSetKind, w.Namespace)) {
		if mayBeDNS(c, other) && isDNS(c.read(other)) && c.read(other).replicas().ready > 0 {
			return nil
		}
	}
	o := observe(w.Node, symptom, Critical, "cluster DNS is down: %s has %s pods ready", named(w.Ref), r).withState(r.String()).
		withFix("Bring the DNS pods back first: until then, no pod can look up a Service by name.")
	if o.mention = "cluster DNS is down"; r.desired == 0 {
		o.message = fmt.Sprintf("cluster DNS is down: %s is scaled to zero", named(w.Ref))
	} else if c.settling(w) {
		o.role = transient
	}
	return only(o)
}
