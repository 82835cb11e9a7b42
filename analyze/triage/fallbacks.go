package triage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

const (
	eventsRule    = "warning-events"
	operatorGroup = "operator.openshift.io"
)

var (
	operatorKind       = schema.GroupKind{Group: "config.openshift.io", Kind: "ClusterOperator"}
	clusterVersionKind = schema.GroupKind{Group: "config.openshift.io", Kind: "ClusterVersion"}
)

// fallbackRules take an object's own word, or an Event's, that it is unwell.
func fallbackRules() []Rule {
	return []Rule{
		{
			Name: "cluster-operator", Kinds: kinds(operatorKind, clusterVersionKind), check: operatorDegraded,
			Description: "An OpenShift cluster operator is unavailable or degraded.",
		},
		{
			Name: "resource-degraded", wants: isCustom, check: resourceDegraded,
			Description: "A custom resource is Degraded. Along a chain, as in Flux, Crossplane or cert-manager, the first one is the finding.",
		},
		{
			Name: "pod-not-ready", Kinds: kinds(snapshot.PodKind), check: podNotReady,
			wants: func(c *cluster, n *graph.Node) bool {
				return n.Pod.Failing && !n.Pod.Finished() && !n.Pod.Terminating && !c.nodeIsDown(n.Pod.Node)
			},
			Description: "A pod has been starting or unready for too long, and no other rule says why.",
		},
		{
			Name: eventsRule, Kinds: kinds(snapshot.EventKind),
			Description: "Recent warning Events tell of trouble with an object that was not captured.",
		},
	}
}

func isCustom(c *cluster, n *graph.Node) bool {
	kind := n.GroupKind()
	return n.Pod == nil && memo(c, kind, func() bool {
		_, builtin := c.builtin.ByKind(kind)
		return !builtin && kind != operatorKind && kind != clusterVersionKind
	})
}

func resourceDegraded(c *cluster, o object) []*observation {
	verdict := c.opts.Judge.Of(o.Object)
	if verdict.Health != health.Degraded && verdict.Health != health.Progressing || !deletionTime(o).IsZero() {
		return nil
	}
	made := observe(o.Node, symptom, Warning, "%s: %s", named(o.Ref), brief(verdict.Message)).withState(brief(verdict.Message)).
		withEvidence(c.events(*o.Entry)...).withFix("Mend what the message names; the log of its controller has more.")
	if made.corroboration = []string{made.message}; verdict.Health == health.Progressing {
		made.role = transient
	}
	for edge := range c.graph.Out(o.Node) {
		if edge.To.Presence == graph.Missing && edge.Needed() && !edge.Reversed && (!edge.Guessed || strings.Contains(verdict.Message, edge.To.Name)) {
			made.withEvidence(fmt.Sprintf("%s, which it names in %s, is missing", named(edge.To.Ref), edge.Field))
		}
	}
	made.after = append(c.namedIn(o.Namespace, verdict.Message), c.awaitedWorkloads(o.Node, verdict.Message)...)
	switch message := verdict.Message; {
	case len(message) >= distinctive:
		made.likeness = message[len(message)-distinctive:]
	case len(c.in(o.GroupKind(), o.Namespace)) > manyOfAKind:
		made.likeness = fmt.Sprint(o.GroupKind(), o.Namespace, message)
	}
	return only(made)
}

// Resources whose messages end in the same distinctive number of characters
// pass on one error. A short message says as much only if many of a kind have it.
const distinctive, manyOfAKind = 100, 5

// namedIn returns the custom resources that a message names as "Kind name".
func (c *cluster) namedIn(namespace, message string) []*graph.Node {
	custom := memo(c, "custom", func() map[about]*graph.Node {
		all := map[about]*graph.Node{}
		for _, n := range c.graph.Nodes() {
			if n.Presence == graph.Present && isCustom(c, n) {
				all[aboutRef(n.Ref)] = n
			}
		}
		return all
	})
	var nodes []*graph.Node
	words := strings.FieldsFunc(message, func(r rune) bool { return strings.ContainsRune(` []()"',;:`, r) })
	for i := 1; i < len(words); i++ {
		if n := custom[about{words[i-1], namespace, words[i]}]; n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// awaitedWorkloads returns the workloads that a Kustomization, a release or an
// Application has applied, if it failed in waiting for them.
func (c *cluster) awaitedWorkloads(n *graph.Node, message string) []*graph.Node {
	if !containsAny(strings.ToLower(message), "health check", "health.status", "timed out", "timeout", "deadline exceeded", "not ready") {
		return nil
	}
	var workloads []*graph.Node
	for edge := range c.graph.Dependencies(n, func(e graph.Edge) bool { return e.Type == graph.Manages }) {
		if runsPods(edge.To) {
			workloads = append(workloads, edge.To)
		}
	}
	return workloads
}

// blamedByOperator returns the dead nodes, and the workloads of its own
// namespaces, that a cluster operator's message names.
func (c *cluster) blamedByOperator(o object, message string) []*graph.Node {
	suspects := slices.DeleteFunc(slices.Clone(c.byKind[snapshot.NodeKind]), func(n *graph.Node) bool { return !c.nodeIsDown(n.Name) })
	for _, namespace := range texts(o.Get(`status.relatedObjects.#(resource=="namespaces")#.name`)) {
		for _, kind := range kinds(snapshot.DeploymentKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind) {
			suspects = append(suspects, c.in(kind, namespace)...)
		}
	}
	return slices.DeleteFunc(suspects, func(n *graph.Node) bool { return !strings.Contains(message, n.Name) })
}

func operatorDegraded(c *cluster, o object) []*observation {
	conditions := o.conditions()
	made := observe(o.Node, symptom, Warning, "").withFix("Mend what the message names; the operator's log has more.")
	var condition snapshot.Condition
	switch available := conditions.Get("Available"); {
	case available.IsFalse():
		condition, made.severity, made.state = available, Critical, "unavailable"
	case conditions.Get("Degraded").IsTrue():
		condition, made.state = conditions.Get("Degraded"), "degraded"
	case conditions.Get("Failing").IsTrue():
		condition, made.state = conditions.Get("Failing"), "failing"
	default:
		return nil
	}
	made.mention = fmt.Sprintf("%s is %s", named(o.Ref), made.state)
	made.message = joined(made.mention, brief(condition.Explanation()))
	degraded := conditions.Get("Degraded")
	if degraded.IsTrue() && degraded.Message != condition.Message {
		made.message = joined(made.message+"; degraded", brief(degraded.Explanation()))
	}
	made.after = c.blamedByOperator(o, condition.Message+" "+degraded.Message)
	made.withEvidence(fmt.Sprintf("%s=%s since %s", condition.Type, condition.Status, c.ago(condition.Since)))
	made.corroboration = []string{made.message}
	if o.GroupKind() == clusterVersionKind {
		made.after, made.mention = c.byKind[operatorKind], ""
	}
	// An operator repeats the conditions of its own configuration object.
	for _, related := range o.Get(`status.relatedObjects.#(group=="` + operatorGroup + `")#`).Array() {
		for _, kind := range c.manifest.Kinds {
			t := catalog.Guess(kind.GroupKind().WithVersion(kind.Version), kind.Namespaced)
			if t.Group != operatorGroup || t.Plural != related.Get("resource").Str {
				continue
			}
			if n := c.find(t.GroupKind(), related.Get("namespace").Str, related.Get("name").Str); n != nil {
				made.harms = append(made.harms, n)
			}
		}
	}
	return only(made)
}

// routine lists the reasons of warnings that healthy clusters give too.
var routine = []string{"Unhealthy", "ProbeWarning", "DNSConfigForming", "FailedToUpdateEndpoint", "FailedToUpdateEndpointSlices",
	"FailedToCreateEndpoint", "ClusterIPNotAllocated", "InvalidDiskCapacity", "NodeNotReady"}

// fromEvents observes the objects that only Events tell of.
func (c *cluster) fromEvents() []*observation {
	all := c.allWarnings()
	var made []*observation
	for _, key := range slices.SortedFunc(maps.Keys(all), func(a, b about) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))
	}) {
		warnings := slices.DeleteFunc(slices.Clone(all[key]), func(w warning) bool {
			// A probe's failures tell something where a workload is there to show that they last.
			lasting := w.Reason == "Unhealthy" && !c.inGrace(w.FirstSeen) && c.ownerByName(w.About) != nil
			return slices.Contains(routine, w.Reason) && !lasting || c.beyond(w.LastSeen, recent+c.skew())
		})
		if len(warnings) > 0 && c.unseen(warnings[0].About) {
			made = append(made, c.fromWarnings(warnings))
		}
	}
	return slices.DeleteFunc(made, func(o *observation) bool { return o == nil })
}

// unseen reports whether an Event's object may exist, and is not in the snapshot.
func (c *cluster) unseen(ref snapshot.Ref) bool {
	t, known := c.builtin.ByKind(ref.GroupKind())
	if !known && !strings.Contains(ref.APIVersion, "/") {
		return false // Without a group and version there is no telling which list it would be in.
	}
	n := c.graph.Find(ref)
	namespace := ref.Namespace
	if known && !t.Namespaced {
		n, namespace = c.find(ref.GroupKind(), "", ref.Name), ""
	}
	inScope := len(c.opts.Namespaces) == 0 || slices.Contains(c.opts.Namespaces, namespace)
	return inScope && (n == nil || n.Presence == graph.NotCaptured) && !c.covered(ref.GroupKind(), namespace)
}

// fromWarnings takes one object's warnings, and returns nil if its workload
// shows that the trouble is over.
func (c *cluster) fromWarnings(warnings []warning) *observation {
	// A back-off only says that something else went wrong before, and probes fail along with it.
	w := warnings[max(0, slices.IndexFunc(warnings, func(w warning) bool {
		return w.Reason != "BackOff" && w.Reason != "Unhealthy" && !strings.HasPrefix(w.Message, "Error: ErrImagePull") && !strings.HasPrefix(w.Message, "Error: ImagePullBackOff")
	}))]
	o := &observation{
		rule: eventsRule, role: symptom, severity: Warning, subject: w.About, at: c.graph.Find(w.About),
		message: fmt.Sprintf("%s: %s", named(w.About), joined(w.Reason, brief(w.Message))),
		fix:     "Mend what the event names. A snapshot with the object itself would say more.",
	}
	o.evidence, o.corroboration = []string{c.describeWarning(w)}, []string{c.describeWarning(w)}
	if w.About.GroupKind() == snapshot.JobKind {
		o.mention = brief(w.Message) // Its pods tell how it failed, but not that it gave up.
	}
	if owner := c.ownerByName(w.About); owner != nil {
		if r := c.read(owner).replicas(); r.ready >= r.desired && r.created <= r.desired {
			return nil
		}
		o.subject, o.at = owner.Ref, owner
	}
	// A node's warnings seldom account for the trouble of its pods.
	if o.at != nil && w.About.Kind != snapshot.NodeKind.Kind {
		o.harms = []*graph.Node{o.at}
	}
	return blameLacking(o, w.Message)
}

// ownerByName finds the workload after which a pod or a ReplicaSet is named.
func (c *cluster) ownerByName(ref snapshot.Ref) *graph.Node {
	if kind := ref.GroupKind(); kind != snapshot.PodKind && kind != snapshot.ReplicaSetKind {
		return nil
	}
	for name := ref.Name; strings.Contains(name, "-"); {
		name = name[:strings.LastIndex(name, "-")]
		for _, kind := range kinds(snapshot.DeploymentKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind, snapshot.JobKind) {
			if n := c.find(kind, ref.Namespace, name); n != nil && n.Presence == graph.Present {
				return n
			}
		}
	}
	return nil
}
