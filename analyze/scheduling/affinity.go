package scheduling

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

func (t *cycle) addPodAffinity(ctx context.Context) error {
	if err := t.readNamespaces(ctx); err != nil {
		return err
	}
	if a := t.affinity().PodAffinity; a != nil && len(a.RequiredDuringSchedulingIgnoredDuringExecution) > 0 {
		t.addAffinity(t.terms(a.RequiredDuringSchedulingIgnoredDuringExecution))
	}
	first := len(t.filters)
	for _, term := range t.terms(t.antiAffinity()) {
		t.addAntiAffinity(term)
	}
	own := slices.Clone(t.filters[first:])
	reach := t.boundPods.termsByNamespace
	for _, r := range slices.Concat(reach[t.pod.Namespace], reach[""]) {
		if t.selects(r.term, t.pod.Namespace, labels.Set(t.pod.Labels)) {
			t.addExistingAntiAffinity(r, own)
		}
	}
	return nil
}

func (t *cycle) antiAffinity() []corev1.PodAffinityTerm {
	if a := t.affinity().PodAntiAffinity; a != nil {
		return a.RequiredDuringSchedulingIgnoredDuringExecution
	}
	return nil
}

func (t *cycle) terms(raw []corev1.PodAffinityTerm) []term {
	var terms []term
	for _, r := range t.pod.admitted(raw) {
		compiled := newTerm(t.pod.Namespace, r)
		if compiled.namespaceSelector != nil && !compiled.namespaceSelector.Empty() {
			t.covered(snapshot.NamespaceKind, "namespaces")
		}
		terms = append(terms, compiled)
	}
	return terms
}

// occupied maps each value that a label has on the nodes of pods to the first such pod.
type occupied struct {
	key   string
	first map[string]*boundPod
}

func occupy(key string, pods []*boundPod) occupied {
	o := occupied{key, map[string]*boundPod{}}
	for _, r := range pods {
		if r.node == nil {
			continue
		}
		if value, has := r.node.Labels[key]; has && o.first[value] == nil {
			o.first[value] = r
		}
	}
	return o
}

// near returns a pod in the same domain as n, or nil.
func (o occupied) near(n *node) *boundPod {
	if value, has := n.Labels[o.key]; has {
		return o.first[value]
	}
	return nil
}

func (o occupied) has(n *node) bool { return o.near(n) != nil }

// addAffinity follows the scheduler in counting only pods that match all
// terms, and in letting the first pod of a group that attracts itself go anywhere.
func (t *cycle) addAffinity(terms []term) {
	matchesAll := func(namespace string, set labels.Labels) bool {
		return !slices.ContainsFunc(terms, func(term term) bool { return !t.selects(term, namespace, set) })
	}
	peers := slices.DeleteFunc(t.selected(terms[0]),
		func(r *boundPod) bool { return !matchesAll(r.Namespace, r.Labels) })
	first := matchesAll(t.pod.Namespace, labels.Set(t.pod.Labels))
	var selectors []string
	domains := make([]occupied, len(terms))
	for i, term := range terms {
		domains[i] = occupy(term.key, peers)
		first = first && len(domains[i].first) == 0
		selectors = append(selectors, selectorText(term.selector))
	}
	peer := "pod with " + strings.Join(slices.Compact(selectors), " and ")
	for i, term := range terms {
		noun := domainNoun(term.key)
		t.add(filter{
			constraint: PodAffinity, stage: crowding, name: "its pod affinity",
			rejects: func(n *node) bool {
				_, labelled := n.Labels[term.key]
				return !labelled || !first && !domains[i].has(n)
			},
			reason: func(nodes []*node) string {
				if values, _ := labelValues(nodes, term.key); len(values) == 0 {
					return "pod affinity: no label " + term.key
				}
				return fmt.Sprintf("pod affinity: no %s %s", peer, here(term.key))
			},
			summary: func(s shortlist) string {
				wants := fmt.Sprintf("pod affinity wants the same %s as a %s", noun, peer)
				switch values, _ := labelValues(s.nodes, term.key); {
				case len(values) == 0:
					return fmt.Sprintf("%s, but the label %s is missing on %s", wants, term.key, s)
				case len(peers) == 0:
					return fmt.Sprintf("%s, and none is running%s", wants, namespacesText(term))
				}
				return fmt.Sprintf("%s, such as %s on %s; that rules out %s", wants, peers[0], peers[0].node.Name, s)
			},
		})
	}
}

func namespacesText(t term) string {
	if t.namespaceSelector != nil {
		return " in the namespaces that it selects"
	}
	return " in namespace " + words.Some(t.namespaces, mostNamed)
}

func (t *cycle) addAntiAffinity(term term) {
	taken, noun := occupy(term.key, t.selected(term)), domainNoun(term.key)
	peer := "a pod with " + selectorText(term.selector)
	t.add(filter{
		constraint: PodAntiAffinity, stage: crowding, name: "its anti-affinity", rejects: taken.has,
		reason: func(nodes []*node) string {
			if len(nodes) == 1 {
				return fmt.Sprintf("anti-affinity: %s is %s", taken.near(nodes[0]), here(term.key))
			}
			return fmt.Sprintf("anti-affinity: %s is %s", peer, here(term.key))
		},
		summary: func(s shortlist) string {
			if term.key == corev1.LabelHostname {
				return fmt.Sprintf("pod anti-affinity: %s is already on %s", peer, s)
			}
			return fmt.Sprintf("pod anti-affinity: %s is already in the %s of %s", peer, noun, s)
		},
	})
}

// addExistingAntiAffinity keeps the pod from where others don't want it. Nodes that its own
// anti-affinity rules out are left to that, or replicas would be told twice.
func (t *cycle) addExistingAntiAffinity(r *antiAffinityTerm, own []*filter) {
	taken := occupy(r.key, r.pods)
	keepsOut := func(nodes []*node) string {
		return fmt.Sprintf("the anti-affinity of %s keeps pods with %s from its %s",
			taken.near(nodes[0]), selectorText(r.selector), domainNoun(r.key))
	}
	t.add(filter{
		constraint: PodAntiAffinity, stage: crowding, name: "other pods' anti-affinity",
		rejects: func(n *node) bool {
			return taken.has(n) && !slices.ContainsFunc(own, func(f *filter) bool { return f.rejects(n) })
		},
		reason:  keepsOut,
		summary: func(s shortlist) string { return fmt.Sprintf("%s; that rules out %s", keepsOut(s.nodes), s) },
	})
}

func here(key string) string {
	if key == corev1.LabelHostname {
		return "here"
	}
	return "in this " + domainNoun(key)
}
