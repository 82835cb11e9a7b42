package scheduling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"cmt/analyze/internal/natural"
	"cmt/snapshot/words"
)

func (t *cycle) addSelectors() {
	var terms []corev1.NodeSelectorTerm
	if a := t.affinity().NodeAffinity; a != nil && a.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		terms = a.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
		if len(terms) == 0 {
			terms = []corev1.NodeSelectorTerm{{}}
		}
	}
	names := NamedNodes(terms)
	if t.pod.Spec.NodeName != "" {
		names = []string{t.pod.Spec.NodeName}
	}
	if len(names) > 0 {
		t.keepTo(names)
	}
	for _, key := range slices.Sorted(maps.Keys(t.pod.Spec.NodeSelector)) {
		t.addLabel(key, t.pod.Spec.NodeSelector[key])
	}
	if len(terms) != 1 || len(terms[0].MatchFields) > 0 || len(terms[0].MatchExpressions) == 0 {
		t.addTerms(terms)
		return
	}
	// All of a lone term must hold, so each part can be blamed by itself.
	for _, q := range terms[0].MatchExpressions {
		t.addTerms([]corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{q}}})
	}
}

// NamedNodes returns the nodes to which terms keep a pod by name, if they all do.
func NamedNodes(terms []corev1.NodeSelectorTerm) []string {
	var names []string
	for _, term := range terms {
		i := slices.IndexFunc(term.MatchFields, func(q corev1.NodeSelectorRequirement) bool {
			return q.Key == metav1.ObjectNameField && q.Operator == corev1.NodeSelectorOpIn
		})
		if i < 0 {
			return nil
		}
		names = append(names, term.MatchFields[i].Values...)
	}
	return names
}

func (t *cycle) keepTo(names []string) {
	t.candidates = nil
	for _, name := range names {
		if n := t.byName[name]; n != nil && !slices.Contains(t.candidates, n) {
			t.candidates = append(t.candidates, n)
		}
	}
	if inOrder(t.candidates); len(t.candidates) == 0 && len(t.nodes) > 0 {
		t.rejectAll(Selector, "", "is meant for the node "+strings.Join(names, " or ")+", which is not there")
	}
}

func (t *cycle) addLabel(key, want string) {
	t.addSelector("node selector", key+"="+want, []string{key},
		func(n *node) bool { value, has := n.Labels[key]; return !has || value != want },
		func(nodes []*node) string {
			values, unlabelled := labelValues(nodes, key)
			switch {
			case len(values) == 0:
				return "no label " + key
			case len(values) == 1 && !unlabelled:
				return fmt.Sprintf("label %s is %s, not %s", key, cmp.Or(values[0], "empty"), cmp.Or(want, "empty"))
			}
			return fmt.Sprintf("label %s is not %s", key, cmp.Or(want, "empty"))
		})
}

func (t *cycle) addTerms(terms []corev1.NodeSelectorTerm) {
	if len(terms) == 0 {
		return
	}
	required := &corev1.NodeSelector{NodeSelectorTerms: terms}
	name, keys, matches := TermsText(terms), termKeys(terms), matcher(required)
	rejects := func(n *node) bool { return !matches(n) }
	t.addSelector("node affinity", name, keys, rejects, func(nodes []*node) string {
		if has := labelsOf(nodes, keys); has != "" {
			return fmt.Sprintf("node affinity wants %s (has %s)", name, has)
		}
		return "node affinity wants " + name
	})
}

// matcher compiles a node selector. A term that is not valid matches nothing.
func matcher(selector *corev1.NodeSelector) func(*node) bool {
	compiled := nodeaffinity.NewLazyErrorNodeSelector(selector)
	return func(n *node) bool {
		matches, _ := compiled.Match(n.Node)
		return matches
	}
}

func (t *cycle) addSelector(
	field, name string, keys []string, rejects func(*node) bool, reason func([]*node) string,
) {
	before := t.selection()
	t.add(filter{
		constraint: Selector, stage: selecting, name: name, rejects: rejects, reason: reason,
		summary: func(s shortlist) string {
			text := "no node has " + name
			switch {
			case len(t.candidates) < len(t.nodes):
				text = fmt.Sprintf("is meant for %s, but wants %s", words.Some(nodeNames(s.nodes), mostNamed), name)
			case slices.ContainsFunc(t.nodes, func(n *node) bool { return !rejects(n) }):
				text = fmt.Sprintf("no node with %s has %s", before, name)
			default:
				s.nodes = t.nodes
			}
			text += ", as its " + field + " requires"
			if has := labelsOf(s.nodes, keys); has != "" {
				return text + " (there is: " + has + ")"
			}
			return text + t.similarLabels(keys)
		},
	})
}

// similarLabels points out labels whose key differs from a wanted one only in
// its prefix or letter case.
func (t *cycle) similarLabels(keys []string) string {
	base := func(key string) string { return key[strings.LastIndexByte(key, '/')+1:] }
	similar := sets.New[string]()
	for _, n := range t.nodes {
		for key := range n.Labels {
			resembles := func(want string) bool { return want != key && strings.EqualFold(base(want), base(key)) }
			if slices.ContainsFunc(keys, resembles) {
				similar.Insert(key)
			}
		}
	}
	if len(similar) == 0 {
		return ""
	}
	return " (there is: " + labelsOf(t.nodes, sets.List(similar)) + ")"
}

// labelValues returns the values that nodes have for key, and whether some have none.
func labelValues(nodes []*node, key string) (values []string, unlabelled bool) {
	found := sets.New[string]()
	for _, n := range nodes {
		if value, has := n.Labels[key]; has {
			found.Insert(value)
		} else {
			unlabelled = true
		}
	}
	return slices.SortedFunc(maps.Keys(found), natural.Compare), unlabelled
}

// labelsOf gives "disk=hdd, disk=nvme" for the labels that nodes have with those keys.
func labelsOf(nodes []*node, keys []string) string {
	var pairs []string
	for _, key := range keys {
		values, _ := labelValues(nodes, key)
		for _, value := range values {
			pairs = append(pairs, key+"="+value)
		}
	}
	return words.Some(pairs, mostNamed)
}

func termKeys(terms []corev1.NodeSelectorTerm) []string {
	keys := sets.New[string]()
	for _, term := range terms {
		for _, q := range term.MatchExpressions {
			keys.Insert(q.Key)
		}
	}
	return sets.List(keys)
}

// TermsText writes terms in the manner of a label selector.
func TermsText(terms []corev1.NodeSelectorTerm) string {
	texts := make([]string, len(terms))
	for i, term := range terms {
		var parts []string
		for _, q := range slices.Concat(term.MatchFields, term.MatchExpressions) {
			parts = append(parts, requirementText(q))
		}
		if texts[i] = strings.Join(parts, ","); len(parts) == 0 {
			texts[i] = "(an empty term)"
		}
	}
	if len(texts) > 1 {
		return "(" + strings.Join(texts, " or ") + ")"
	}
	return strings.Join(texts, "")
}

func requirementText(q corev1.NodeSelectorRequirement) string {
	values := strings.Join(q.Values, ",")
	switch op := q.Operator; {
	case op == corev1.NodeSelectorOpExists:
		return q.Key
	case op == corev1.NodeSelectorOpDoesNotExist:
		return "!" + q.Key
	case op == corev1.NodeSelectorOpGt:
		return q.Key + ">" + values
	case op == corev1.NodeSelectorOpLt:
		return q.Key + "<" + values
	case op == corev1.NodeSelectorOpIn && len(q.Values) == 1:
		return q.Key + "=" + values
	case op == corev1.NodeSelectorOpNotIn && len(q.Values) == 1:
		return q.Key + "!=" + values
	}
	return fmt.Sprintf("%s %s (%s)", q.Key, strings.ToLower(string(q.Operator)), values)
}
