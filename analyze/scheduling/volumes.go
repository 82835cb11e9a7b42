package scheduling

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

func (t *cycle) addVolumes(ctx context.Context) error {
	for _, v := range t.pod.Spec.Volumes {
		if v.PersistentVolumeClaim == nil {
			continue
		}
		if err := t.readStorage(ctx); err != nil {
			return err
		}
		if c := t.claimOf(v); c != nil && !slices.Contains(t.claims, c) {
			t.claims = append(t.claims, c)
			t.addClaim(c)
		}
	}
	t.addBinding()
	return nil
}

func (t *cycle) claimOf(v corev1.Volume) *claim {
	name := v.PersistentVolumeClaim.ClaimName
	if v.Ephemeral != nil && v.Ephemeral.VolumeClaimTemplate != nil && t.pod.UID != created {
		template := v.Ephemeral.VolumeClaimTemplate
		c := t.storage.plan(&corev1.PersistentVolumeClaim{ObjectMeta: template.ObjectMeta, Spec: template.Spec})
		c.Namespace, c.Name = t.pod.Namespace, name
		return c
	}
	c := t.storage.claims[types.NamespacedName{Namespace: t.pod.Namespace, Name: name}]
	if c == nil && t.rulesOut(snapshot.PVCKind, "claims", t.pod.Namespace, name) {
		t.rejectAll(Volume, name, "PersistentVolumeClaim "+name+" is missing")
	}
	return c
}

func (c *claim) bound() bool {
	_, completed := c.Annotations[volumehelper.AnnBindCompleted]
	return c.Spec.VolumeName != "" && (completed || c.Status.Phase == corev1.ClaimBound)
}

func (c *claim) className() string {
	return volumehelper.GetPersistentVolumeClaimClass(c.PersistentVolumeClaim)
}

func (t *cycle) addClaim(c *claim) {
	reject := func(format string, args ...any) {
		t.rejectAll(Volume, c.Name, "claim "+c.Name+" "+fmt.Sprintf(format, args...))
	}
	pv, class := t.storage.volumes[c.Spec.VolumeName], t.storage.classes[c.className()]
	waits := class != nil && ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer
	switch {
	case c.Status.Phase == corev1.ClaimLost:
		reject("has lost its volume %s", c.Spec.VolumeName)
	case c.DeletionTimestamp != nil:
		reject("is being deleted")
	case pv != nil && (c.bound() || c.planned):
		t.addVolumeAffinity(c, pv)
		t.addVolumeZones(c, pv)
	case c.bound():
		if t.rulesOut(snapshot.PVKind, "volumes", "", c.Spec.VolumeName) {
			reject("is bound to the volume %s, which is missing", c.Spec.VolumeName)
		}
	case c.Spec.VolumeName != "":
		reject("is not bound to its volume %s", c.Spec.VolumeName)
	case class == nil && (c.className() != "" || c.planned) &&
		!t.rulesOut(snapshot.StorageClassKind, "storage classes", "", c.className()):
	case waits || c.planned:
		t.unbound = append(t.unbound, c)
	case class == nil && c.className() != "":
		reject("is not bound: %s", t.storage.missingClass(c.className()))
	default:
		reject("is not bound")
	}
}

func (s *storage) missingClass(name string) string {
	text := "StorageClass " + name + " is missing"
	if len(s.classes) > 0 {
		text += " (there is: " + words.Some(slices.Sorted(maps.Keys(s.classes)), mostNamed) + ")"
	}
	return text
}

func (t *cycle) addVolumeAffinity(c *claim, pv *corev1.PersistentVolume) {
	if terms := volumeTerms(pv); len(terms) > 0 {
		matches := matcher(pv.Spec.NodeAffinity.Required)
		t.addVolumePlace(c, pv, TermsText(terms)+" by its node affinity", func(n *node) bool { return !matches(n) })
	}
}

// zoneLabels maps the labels that tie a volume to a place to their present names.
var zoneLabels = [][2]string{
	{corev1.LabelFailureDomainBetaZone, corev1.LabelTopologyZone},
	{corev1.LabelFailureDomainBetaRegion, corev1.LabelTopologyRegion},
	{corev1.LabelTopologyZone, corev1.LabelTopologyZone}, {corev1.LabelTopologyRegion, corev1.LabelTopologyRegion},
}

func (t *cycle) addVolumeZones(c *claim, pv *corev1.PersistentVolume) {
	for _, keys := range zoneLabels {
		if pv.Labels[keys[0]] == "" {
			continue
		}
		zones := strings.Split(pv.Labels[keys[0]], "__")
		t.addVolumePlace(c, pv, keys[0]+"="+strings.Join(zones, " or "), func(n *node) bool {
			zone, has := n.Labels[keys[0]]
			if !has {
				zone = n.Labels[keys[1]]
			}
			// A node with no such label at all is taken to be in every zone.
			return !slices.Contains(zones, zone) &&
				slices.ContainsFunc(zoneLabels, func(k [2]string) bool { return labels.Set(n.Labels).Has(k[0]) })
		})
	}
}

func (t *cycle) addVolumePlace(c *claim, pv *corev1.PersistentVolume, place string, rejects func(*node) bool) {
	needs := fmt.Sprintf("volume %s of claim %s needs %s", pv.Name, c.Name, place)
	t.add(filter{
		constraint: Volume, stage: suitability, name: "the volume of claim " + c.Name, claim: c.Name, rejects: rejects,
		reason: func([]*node) string { return needs },
		summary: func(s shortlist) string {
			if slices.ContainsFunc(t.nodes, func(n *node) bool { return !rejects(n) }) {
				return fmt.Sprintf("%s, which rules out %s", needs, s)
			}
			return needs + ", and no node has that"
		},
	})
}
