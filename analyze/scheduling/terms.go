package scheduling

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// A term is a compiled PodAffinityTerm.
type term struct {
	key        string
	selector   labels.Selector
	namespaces []string
	// namespaceSelector may be nil.
	namespaceSelector labels.Selector
}

// newTerm compiles a term of a pod in the given namespace.
func newTerm(namespace string, t corev1.PodAffinityTerm) term {
	compiled := term{key: t.TopologyKey, selector: compile(t.LabelSelector), namespaces: t.Namespaces}
	if t.NamespaceSelector != nil {
		compiled.namespaceSelector = compile(t.NamespaceSelector)
	} else if len(t.Namespaces) == 0 {
		compiled.namespaces = []string{namespace}
	}
	return compiled
}

// compile returns a selector that matches nothing in place of one that is not valid.
func compile(selector *metav1.LabelSelector) labels.Selector {
	compiled, err := pods.Matcher(selector)
	if err != nil {
		return labels.Nothing()
	}
	return compiled
}

// withKeys narrows a selector to the pods that agree with own on the given
// keys, or with NotIn, to those that differ.
func withKeys(
	s *metav1.LabelSelector, own labels.Set, op metav1.LabelSelectorOperator, keys []string,
) *metav1.LabelSelector {
	if s == nil || len(keys) == 0 {
		return s
	}
	s = s.DeepCopy()
	for _, key := range keys {
		merged := slices.ContainsFunc(s.MatchExpressions, func(q metav1.LabelSelectorRequirement) bool {
			return q.Key == key && q.Operator == op && slices.Equal(q.Values, []string{own[key]})
		})
		if own.Has(key) && !merged {
			s.MatchExpressions = append(s.MatchExpressions,
				metav1.LabelSelectorRequirement{Key: key, Operator: op, Values: []string{own[key]}})
		}
	}
	return s
}

// admitted returns terms as the API server stores them: it folds their label
// keys into their selectors when it creates the pod.
func (a *pendingPod) admitted(terms []corev1.PodAffinityTerm) []corev1.PodAffinityTerm {
	if a.UID == created {
		return terms
	}
	terms = slices.Clone(terms)
	for i, t := range terms {
		matching := withKeys(t.LabelSelector, a.Labels, metav1.LabelSelectorOpIn, t.MatchLabelKeys)
		terms[i].LabelSelector = withKeys(matching, a.Labels, metav1.LabelSelectorOpNotIn, t.MismatchLabelKeys)
	}
	return terms
}

func (c *Scheduler) spans(t term, namespace string) bool {
	return slices.Contains(t.namespaces, namespace) ||
		t.namespaceSelector != nil && t.namespaceSelector.Matches(c.namespaceLabels(namespace))
}

func (c *Scheduler) selects(t term, namespace string, set labels.Labels) bool {
	return t.selector.Matches(set) && c.spans(t, namespace)
}

// selected returns the pods that a term selects, by namespace and name.
func (c *Scheduler) selected(t term) []*boundPod {
	namespaces := slices.Clone(t.namespaces)
	if t.namespaceSelector != nil {
		for namespace := range c.boundPods.byNamespace {
			if c.spans(t, namespace) {
				namespaces = append(namespaces, namespace)
			}
		}
	}
	slices.Sort(namespaces)
	var found []*boundPod
	for _, namespace := range slices.Compact(namespaces) {
		found = slices.AppendSeq(found, c.boundPods.matching(namespace, t.selector))
	}
	return found
}

func selectorText(s labels.Selector) string { return cmp.Or(s.String(), "any labels") }

// domainNoun gives "node" or "zone" for the usual topology keys, and any other as it is.
func domainNoun(key string) string {
	if key == corev1.LabelHostname {
		return "node"
	}
	return strings.TrimPrefix(key, "topology.kubernetes.io/")
}

// An antiAffinityTerm is an anti-affinity term of pods that are on nodes already, which
// keeps other pods away from them.
type antiAffinityTerm struct {
	term
	pods []*boundPod
}

// intern compiles the term of a pod in the namespace home, unless another pod there has the same.
func (b *boundPods) intern(home, termJSON string) *antiAffinityTerm {
	key := [2]string{home, termJSON}
	if known := b.termsByText[key]; known != nil {
		return known
	}
	written := snapshot.Decode[corev1.PodAffinityTerm](snapshot.Object{JSON: []byte(termJSON)})
	added := &antiAffinityTerm{term: newTerm(home, *written)}
	b.termsByText[key] = added
	namespaces := added.namespaces
	if added.namespaceSelector != nil {
		namespaces = []string{""}
	}
	for _, namespace := range namespaces {
		b.termsByNamespace[namespace] = append(b.termsByNamespace[namespace], added)
	}
	return added
}
