package scheduling

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/labels"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// addBinding asks, for each claim that waits for the pod, whether a node has a
// spare volume for it or can have one made.
func (t *cycle) addBinding() {
	// The smallest claims choose first, as in the scheduler.
	slices.SortStableFunc(t.unbound, func(a, b *claim) int { return a.size().Cmp(*b.size()) })
	for i, c := range t.unbound {
		provisions, otherwise := t.provisioner(c)
		if provisions == nil && !t.knowsSpareVolumes() {
			continue
		}
		chosen := c.Annotations[volumehelper.AnnSelectedNode]
		lacks := fmt.Sprintf("claim %s finds no spare volume", c.Name)
		if !c.size().IsZero() { // Text doesn't show it.
			lacks += " of " + words.Quantity(corev1.ResourceStorage, *c.size())
		}
		if chosen != "" {
			lacks, otherwise = "claim "+c.Name+" can't be provisioned", "its volume is being made for node "+chosen
		}
		barren := t.barrenNodes(c)
		t.add(filter{
			constraint: Volume, stage: suitability, name: "claim " + c.Name, claim: c.Name,
			rejects: func(n *node) bool {
				made := provisions != nil && provisions(n)
				if chosen != "" {
					return !made || n.Name != chosen
				}
				if !made && !barren[n] {
					barren[n] = t.spareVolumes(n)[i] == nil
				}
				return !made && barren[n]
			},
			reason:  func([]*node) string { return lacks },
			summary: func(s shortlist) string { return fmt.Sprintf("%s on %s; %s", lacks, s.anyOf(), otherwise) },
		})
	}
}

// barrenNodes returns the nodes that are known to have no spare volume for c. Claims that ask the
// same share it, since volumes are only ever taken.
func (t *cycle) barrenNodes(c *claim) map[*node]bool {
	const mostKept = 32
	if len(t.unbound) > 1 || t.storage.reserved.Has(keyOf(c)) {
		return map[*node]bool{}
	}
	demand := c.className() + c.Spec.String()
	if t.storage.barren[demand] == nil {
		if len(t.storage.barren) == mostKept {
			clear(t.storage.barren)
		}
		t.storage.barren[demand] = map[*node]bool{}
	}
	return t.storage.barren[demand]
}

// knowsSpareVolumes makes do with a presumed list, or a filtered one such as a
// namespace's export has, if the scheduler found no volume either.
func (t *cycle) knowsSpareVolumes() bool {
	l := t.listing(snapshot.PVKind, "")
	if !l.Proven() {
		t.noteGap("volumes", l)
	}
	return l.Proven() || l.Taken() && t.pod.Status.Message == noVolumeFound
}

// spareVolumes returns the volume that each unbound claim would get on n, or nil.
func (t *cycle) spareVolumes(n *node) []*corev1.PersistentVolume {
	spare := t.storage.spare[""]
	if host := n.Labels[corev1.LabelHostname]; host != "" {
		spare = slices.Concat(t.storage.spare[host], spare)
	}
	found := make([]*corev1.PersistentVolume, len(t.unbound))
	taken := map[string]*corev1.PersistentVolume{}
	for i, c := range t.unbound {
		// The one error is a selector that is not valid, which finds nothing.
		pv, _ := volumehelper.FindMatchingVolume(c.PersistentVolumeClaim, spare, n.Node, taken, true, true)
		if pv != nil {
			found[i], taken[pv.Name] = pv, pv
		}
	}
	return found
}

// provisioner returns a test of whether a volume can be made for c on a node,
// which is nil if none ever can, and what limits it.
func (t *cycle) provisioner(c *claim) (provisions func(*node) bool, limit string) {
	class := t.storage.classes[c.className()]
	switch {
	case c.className() == "":
		return nil, "it has no StorageClass to make one"
	case class == nil:
		return nil, t.storage.missingClass(c.className())
	case class.Provisioner == "" || class.Provisioner == volumehelper.NotSupportedProvisioner:
		return nil, "StorageClass " + class.Name + " makes none"
	}
	allowed := func(*node) bool { return true }
	limit = "StorageClass " + class.Name + " makes one only"
	if terms := allowedTerms(class); len(terms) > 0 {
		allowed = matcher(&corev1.NodeSelector{NodeSelectorTerms: terms})
		limit += " with " + TermsText(terms)
	}
	if !t.storage.reporting.Has(class.Provisioner) ||
		!t.covered(snapshot.CSIStorageCapacityKind, "storage capacities") {
		return allowed, limit
	}
	var roomy []labels.Selector
	for _, capacity := range t.storage.capacities[class.Name] {
		if size := cmp.Or(capacity.MaximumVolumeSize, capacity.Capacity); size != nil && size.Cmp(*c.size()) >= 0 {
			roomy = append(roomy, compile(capacity.NodeTopology))
		}
	}
	return func(n *node) bool {
		matches := func(s labels.Selector) bool { return s.Matches(labels.Set(n.Labels)) }
		return allowed(n) && slices.ContainsFunc(roomy, matches)
	}, limit + " where its driver reports the capacity"
}

func allowedTerms(class *storagev1.StorageClass) []corev1.NodeSelectorTerm {
	terms := make([]corev1.NodeSelectorTerm, len(class.AllowedTopologies))
	for i, topology := range class.AllowedTopologies {
		for _, q := range topology.MatchLabelExpressions {
			terms[i].MatchExpressions = append(terms[i].MatchExpressions,
				corev1.NodeSelectorRequirement{Key: q.Key, Operator: corev1.NodeSelectorOpIn, Values: q.Values})
		}
	}
	return terms
}
