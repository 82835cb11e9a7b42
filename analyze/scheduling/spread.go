package scheduling

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"

	"cmt/analyze/internal/natural"
	"cmt/snapshot/words"
)

// domains are the values of a topology key over which pods are spread.
type domains struct {
	// counts says, by index, whether the pods of a node count.
	counts []bool
	values []string
}

func (t *cycle) addSpread() {
	required := slices.Clone(t.pod.Spec.TopologySpreadConstraints)
	required = slices.DeleteFunc(required, func(c corev1.TopologySpreadConstraint) bool {
		return c.WhenUnsatisfiable == corev1.ScheduleAnyway
	})
	var keys []string
	for _, c := range required {
		keys = append(keys, c.TopologyKey)
	}
	for _, c := range required {
		t.addTopologyLabel(c.TopologyKey)
		t.addSkew(c, t.domainsOf(c, keys))
	}
}

// domainsOf counts a node if it has all of the pod's topology keys, and the
// constraint's policies include it. Most pods of a cluster share the answer.
func (t *cycle) domainsOf(c corev1.TopologySpreadConstraint, keys []string) *domains {
	var wanted corev1.PodSpec
	if ptr.Deref(c.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor) == corev1.NodeInclusionPolicyHonor {
		wanted.NodeSelector = t.pod.Spec.NodeSelector
		wanted.Affinity = &corev1.Affinity{NodeAffinity: t.affinity().NodeAffinity}
	}
	wanted.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	honorTaints := ptr.Deref(c.NodeTaintsPolicy, corev1.NodeInclusionPolicyIgnore) == corev1.NodeInclusionPolicyHonor
	if honorTaints {
		wanted.Tolerations = t.pod.Spec.Tolerations
	}
	id := fmt.Sprintf("%q %q %s", c.TopologyKey, keys, &wanted)
	if d := t.domains[id]; d != nil {
		return d
	}
	affinity := nodeaffinity.NewRequiredNodeAffinity(wanted.NodeSelector, wanted.Affinity)
	d, values := &domains{counts: make([]bool, len(t.nodes))}, sets.New[string]()
	for _, n := range t.nodes {
		if matches, _ := affinity.Match(n.Node); !matches ||
			slices.ContainsFunc(keys, func(key string) bool { return !labels.Set(n.Labels).Has(key) }) ||
			honorTaints && slices.ContainsFunc(n.taints, func(taint corev1.Taint) bool { return !t.tolerates(taint) }) {
			continue
		}
		d.counts[n.index] = true
		values.Insert(n.Labels[c.TopologyKey])
	}
	d.values = slices.SortedFunc(maps.Keys(values), natural.Compare)
	t.domains[id] = d
	return d
}

func (t *cycle) addTopologyLabel(key string) {
	t.add(filter{
		constraint: TopologySpread, stage: suitability, name: "its topology spread",
		rejects: func(n *node) bool { return !labels.Set(n.Labels).Has(key) },
		reason:  func([]*node) string { return "topology spread: no label " + key },
		summary: func(s shortlist) string {
			return fmt.Sprintf("topology spread needs the label %s, which is missing on %s%s",
				key, s, t.similarLabels([]string{key}))
		},
	})
}

func (t *cycle) addSkew(c corev1.TopologySpreadConstraint, d *domains) {
	selector := compile(withKeys(c.LabelSelector, t.pod.Labels, metav1.LabelSelectorOpIn, c.MatchLabelKeys))
	counts := map[string]int{}
	for r := range t.boundPods.matching(t.pod.Namespace, selector) {
		// To the scheduler, an empty selector matches the new pod but counts no other.
		if d.counts[r.node.index] && !r.Terminating && !selector.Empty() {
			counts[r.node.Labels[c.TopologyKey]]++
		}
	}
	tooFew := len(d.values) < int(ptr.Deref(c.MinDomains, 1))
	least, self := 0, 0
	if !tooFew && len(counts) > 0 && len(counts) == len(d.values) {
		least = slices.Min(slices.Collect(maps.Values(counts)))
	}
	if selector.Matches(labels.Set(t.pod.Labels)) {
		self = 1
	}
	skew := func(n *node) int64 { return int64(counts[n.Labels[c.TopologyKey]] + self - least) }
	t.add(filter{
		constraint: TopologySpread, stage: crowding, name: "its topology spread",
		rejects: func(n *node) bool { return skew(n) > int64(c.MaxSkew) && labels.Set(n.Labels).Has(c.TopologyKey) },
		reason: func(nodes []*node) string {
			low, high := extremes(nodes, skew)
			return fmt.Sprintf("topology spread: skew over %s would be %s (at most %d)",
				domainNoun(c.TopologyKey), span(fmt.Sprint(skew(low)), fmt.Sprint(skew(high))), c.MaxSkew)
		},
		summary: func(shortlist) string {
			text := fmt.Sprintf("topology spread over %s allows a skew of %d", c.TopologyKey, c.MaxSkew)
			if tooFew {
				return fmt.Sprintf("%s and wants %d domains, of which there are %d",
					text, ptr.Deref(c.MinDomains, 1), len(d.values))
			}
			full := func(value string) bool { return counts[value]+self-least > int(c.MaxSkew) }
			open := slices.DeleteFunc(slices.Clone(d.values), full)
			return fmt.Sprintf("%s, which leaves only %s, where no node takes it", text, words.Some(open, mostNamed))
		},
	})
}
