package scheduling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"

	"cmt/snapshot/words"
)

var cordonTaint = corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// A taintClass is what a taint says of its node. Classes are in the order in
// which they are applied, so the last that applies is the one to blame.
type taintClass int

const (
	controlPlane taintClass = iota
	reserved
	down
	cordoned
	// passing is any other state that Kubernetes or an autoscaler marks a node with.
	passing
)

// TaintConstraint says what it means that a pod doesn't tolerate a taint. It is
// empty for those of the control plane, for which few pods are meant.
func TaintConstraint(key string) Constraint {
	switch classOf(key) {
	case controlPlane:
		return ""
	case down:
		return NotReady
	case cordoned:
		return Cordon
	default:
		return Taint
	}
}

func classOf(key string) taintClass {
	switch key {
	case corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable:
		return down
	case corev1.TaintNodeUnschedulable:
		return cordoned
	case "node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master", "CriticalAddonsOnly":
		return controlPlane
	case "ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted", "karpenter.sh/disruption":
		return passing
	}
	if strings.HasPrefix(key, "node.kubernetes.io/") || strings.HasPrefix(key, "node.cloudprovider.kubernetes.io/") {
		return passing
	}
	return reserved
}

func (t *cycle) tolerates(taint corev1.Taint) bool {
	// A pod that names its node passes the scheduler by.
	return t.pod.Spec.NodeName != "" && taint.Effect == corev1.TaintEffectNoSchedule ||
		schedulinghelper.TolerationsTolerateTaint(klog.Logger{}, t.pod.Spec.Tolerations, &taint, true)
}

// addTaints adds a filter for each key of a taint that the pod doesn't tolerate.
func (t *cycle) addTaints() {
	byKey := map[string]sets.Set[corev1.Taint]{}
	for taint := range t.taints {
		key := taint.Key
		if classOf(key) == down {
			key = corev1.TaintNodeNotReady
		}
		if t.tolerates(taint) {
			continue
		} else if byKey[key] == nil {
			byKey[key] = sets.New[corev1.Taint]()
		}
		byKey[key].Insert(taint)
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), func(a, b string) int {
		return cmp.Or(cmp.Compare(classOf(a), classOf(b)), cmp.Compare(a, b))
	}) {
		t.addTaint(key, byKey[key])
	}
}

func (t *cycle) addTaint(key string, taints sets.Set[corev1.Taint]) {
	f := filter{
		constraint: Taint, stage: availability, taint: key,
		rejects: func(n *node) bool { return slices.ContainsFunc(n.taints, taints.Has) },
		reason:  func(nodes []*node) string { return "taint " + taintText(key, taints, nodes) },
	}
	inState := func(constraint Constraint, state string) {
		f.constraint = constraint
		f.reason = func([]*node) string { return state }
		f.summary = func(s shortlist) string { return nodesThat(s.nodes, "is ", "are ") + state }
	}
	switch classOf(key) {
	case down:
		inState(NotReady, "not ready")
	case cordoned:
		inState(Cordon, "cordoned")
	case passing:
		f.summary = func(s shortlist) string { return nodesThat(s.nodes, "has the ", "have the ") + f.reason(s.nodes) }
	case controlPlane, reserved:
		f.stage = tolerating
		f.summary = func(s shortlist) string {
			return "does not tolerate the " + f.reason(s.nodes) + " on " + t.taintedNodes(s.nodes) +
				t.nearToleration(key)
		}
	}
	t.add(f)
}

func nodesThat(nodes []*node, singular, plural string) string {
	if len(nodes) == 1 {
		return "node " + nodes[0].Name + " " + singular
	}
	return "nodes " + words.Some(nodeNames(nodes), mostNamed) + " " + plural
}

// taintText gives "key=value", or the key alone if the nodes differ in its value.
func taintText(key string, taints sets.Set[corev1.Taint], nodes []*node) string {
	values := sets.New[string]()
	for _, n := range nodes {
		for _, taint := range n.taints {
			if taints.Has(taint) {
				values.Insert(taint.Value)
			}
		}
	}
	if len(values) > 1 || values.Has("") {
		return key
	}
	return key + "=" + sets.List(values)[0]
}

// taintedNodes gives "the only 2 nodes with pool=search".
func (t *cycle) taintedNodes(nodes []*node) string {
	selected, tainted := 0, 0
	for _, n := range t.candidates {
		if !t.selectsNode(n) {
			continue
		}
		selected++
		if !t.meantFor(n) {
			tainted++
		}
	}
	with := prefixed(" with ", t.selection())
	switch {
	case tainted > len(nodes):
		return fmt.Sprintf("%s, nor the taints of the other nodes%s", words.Some(nodeNames(nodes), mostNamed), with)
	case selected > len(nodes):
		return words.Some(nodeNames(nodes), mostNamed)
	case len(t.candidates) < len(t.nodes):
		return words.Some(nodeNames(nodes), mostNamed) + ", for which it is meant"
	case len(nodes) == 1:
		return nodes[0].Name + ", the only node" + with
	case with == "":
		return "every node"
	}
	return "the only " + words.Count(len(nodes), "node") + with
}

// nearToleration points out a toleration with the right key that still misses.
func (t *cycle) nearToleration(key string) string {
	for _, tol := range t.pod.Spec.Tolerations {
		if tol.Key == key {
			near := corev1.Taint{Key: key, Value: tol.Value, Effect: tol.Effect}
			return " (it tolerates " + strings.TrimSuffix(near.ToString(), ":") + ")"
		}
	}
	return ""
}
