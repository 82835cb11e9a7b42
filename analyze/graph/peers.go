package graph

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// peers resolves the peers of NetworkPolicies.
type peers struct {
	namespaces []snapshot.Entry
	// found holds the nodes of each peer that has a namespace selector. Many
	// policies name the same few, such as the DNS pods.
	found map[string][]*Node
}

// peersOf yields a policy's peers with their fields.
func peersOf(policy snapshot.Object) iter.Seq2[string, networkingv1.NetworkPolicyPeer] {
	return func(yield func(string, networkingv1.NetworkPolicyPeer) bool) {
		each := func(format string, i int, list []networkingv1.NetworkPolicyPeer) bool {
			for j, peer := range list {
				selects := peer.PodSelector != nil || peer.NamespaceSelector != nil
				if selects && !yield(fmt.Sprintf(format, i, j), peer) {
					return false
				}
			}
			return true
		}
		spec := snapshot.Decode[networkingv1.NetworkPolicy](policy).Spec
		for i, rule := range spec.Ingress {
			if !each("spec.ingress[%d].from[%d]", i, rule.From) {
				return
			}
		}
		for i, rule := range spec.Egress {
			if !each("spec.egress[%d].to[%d]", i, rule.To) {
				return
			}
		}
	}
}

// picksPods reports whether a peer is some pods, and not whole namespaces.
func picksPods(peer networkingv1.NetworkPolicyPeer) bool { return !isEmpty(peer.PodSelector) }

func isEmpty(s *metav1.LabelSelector) bool {
	return s == nil || len(s.MatchLabels)+len(s.MatchExpressions) == 0
}

// namespacesMatching returns the names of those that a peer's selector matches.
func namespacesMatching(written *metav1.LabelSelector, namespaces []snapshot.Entry) []string {
	selector, err := pods.Matcher(written)
	if err != nil {
		return nil
	}
	var names []string
	for _, n := range namespaces {
		var set labels.Labels = n.Labels
		if !set.Has(corev1.LabelMetadataName) {
			set = labels.Merge(n.Labels.Set(), labels.Set{corev1.LabelMetadataName: n.Name})
		}
		if selector.Matches(set) {
			names = append(names, n.Name)
		}
	}
	return names
}

func (b *builder) addPeers(n *Node, policy snapshot.Object) {
	for field, peer := range peersOf(policy) {
		for _, other := range b.peerNodes(n.Namespace, peer) {
			b.join(n, other, Link{Type: Allows, Field: field, Loose: true})
		}
	}
}

func (b *builder) peerNodes(own string, peer networkingv1.NetworkPolicyPeer) []*Node {
	switch {
	case peer.NamespaceSelector == nil:
		return b.peersIn([]string{own}, peer)
	case isEmpty(peer.NamespaceSelector) && !picksPods(peer):
		return nil // An edge to everything says nothing.
	case b.peers.found == nil:
		b.peers = peers{namespaces: b.knownNamespaces(), found: map[string][]*Node{}}
	}
	key := peer.String()
	if _, known := b.peers.found[key]; !known {
		b.peers.found[key] = b.peersIn(namespacesMatching(peer.NamespaceSelector, b.peers.namespaces), peer)
	}
	return b.peers.found[key]
}

func (b *builder) peersIn(namespaces []string, peer networkingv1.NetworkPolicyPeer) []*Node {
	selector, err := pods.Matcher(peer.PodSelector)
	if err != nil {
		return nil
	}
	var nodes []*Node
	for _, namespace := range namespaces {
		if picksPods(peer) {
			nodes = append(nodes, b.matching(namespace, selector)...)
		} else if namespace != "" {
			nodes = append(nodes, b.resolve(reference{kind: snapshot.NamespaceKind, name: namespace}))
		}
	}
	return nodes
}

// knownNamespaces includes those of which only the pods were captured.
func (b *builder) knownNamespaces() []snapshot.Entry {
	known := map[string]snapshot.Entry{}
	for i := range b.pods {
		known[b.pods[i].Namespace] = snapshot.Entry{Ref: snapshot.Ref{Name: b.pods[i].Namespace}}
	}
	for _, n := range b.OfKind(snapshot.NamespaceKind) {
		known[n.Name] = *n.Entry
	}
	byName := func(a, b snapshot.Entry) int { return snapshot.CompareRefs(a.Ref, b.Ref) }
	return slices.SortedFunc(maps.Values(known), byName)
}
