package storage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"cmt/analyze/scheduling"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/words"
)

// A pairing is a claim held against a volume.
type pairing struct {
	volume
	claim *corev1.PersistentVolumeClaim
	// shown is the claim, for what text shows of it.
	shown     triage.Object
	obstacles []obstacle
	// waitsForPod says that the claim is bound only once its pod has a node.
	waitsForPod bool
}

// An obstacle's why goes after the volume's name.
type obstacle struct{ why, fix string }

func pair(claim triage.Object, asks *corev1.PersistentVolumeClaim, v volume) pairing {
	pr := pairing{volume: v, claim: asks, shown: claim}
	for _, o := range []obstacle{pr.owner(), pr.otherClass(), pr.size(), pr.accessMode(), pr.mode(), pr.selector()} {
		if o.why != "" {
			pr.obstacles = append(pr.obstacles, o)
		}
	}
	return pr
}

func clearClaimRef(volume string) string {
	return patchVolume(volume, `{"spec":{"claimRef":null}}`)
}

func patchVolume(name, patch string) string {
	return phrase.Command("kubectl patch pv %s -p %s", name, patch)
}

func compareCommand(claim, namespace, volume string) string {
	return phrase.Command("kubectl get pvc/%s pv/%s -n %s -o yaml", claim, volume, namespace)
}

// ownsByName reports whether the volume is, or was, that of a claim of this name.
func (pr pairing) ownsByName() bool {
	owner := pr.Spec.ClaimRef
	return owner != nil && owner.Namespace == pr.claim.Namespace && owner.Name == pr.claim.Name
}

func (pr pairing) owner() obstacle {
	const another = "Create another PersistentVolume for this claim"
	switch owner := pr.Spec.ClaimRef; {
	case pr.DeletionTimestamp != nil:
		return obstacle{"is being deleted", another + "."}
	case pr.Status.Phase == corev1.VolumeFailed:
		return obstacle{"has Failed", another + "."}
	case owner == nil:
	case pr.Status.Phase == corev1.VolumeReleased:
		return obstacle{
			fmt.Sprintf("is Released, and still bound to the deleted claim %s/%s", owner.Namespace, owner.Name),
			"If this claim may have the data on it, free the volume: " + clearClaimRef(pr.Name) + ".",
		}
	case pr.ownsByName():
	case pr.Status.Phase == corev1.VolumeBound:
		return obstacle{
			fmt.Sprintf("is already bound to claim %s/%s", owner.Namespace, owner.Name),
			another + ", or have the pod use the claim that holds this one.",
		}
	default:
		return obstacle{
			fmt.Sprintf("is reserved for claim %s/%s", owner.Namespace, owner.Name),
			another + ", or lift the reservation: " + clearClaimRef(pr.Name) + ".",
		}
	}
	return obstacle{}
}

func (pr pairing) otherClass() obstacle {
	wanted := classOf(pr.shown)
	if wanted == pr.class() || pr.object.Omits("spec.storageClassName") {
		return obstacle{}
	}
	return obstacle{
		fmt.Sprintf("has a different StorageClass, %q, and the claim asks for %q", pr.class(), wanted),
		"Create the claim anew with that class, or change the volume's: " +
			patchVolume(pr.Name, fmt.Sprintf(`{"spec":{"storageClassName":%q}}`, wanted)) + ".",
	}
}

func (pr pairing) size() obstacle {
	asks, has := pr.claim.Spec.Resources.Requests.Storage(), pr.Spec.Capacity.Storage()
	if has.IsZero() || asks.Cmp(*has) <= 0 {
		return obstacle{}
	}
	return obstacle{
		fmt.Sprintf("is too small: it has a size of %s, and the claim asks for %s", has, asks),
		fmt.Sprintf("Create a PersistentVolume of %s, or create the claim anew for at most %s.", asks, has),
	}
}

func (pr pairing) modes() string {
	return phrase.Some(facts.Texts(pr.object.Get("spec.accessModes")))
}

func (pr pairing) accessMode() obstacle {
	for _, mode := range pr.claim.Spec.AccessModes {
		if len(pr.Spec.AccessModes) > 0 && !slices.Contains(pr.Spec.AccessModes, mode) {
			return obstacle{
				fmt.Sprintf("lacks the access mode %s, and has only %s", mode, pr.modes()),
				fmt.Sprintf("Create the claim anew for %s, or if the disk allows %s, add that: %s.",
					pr.Spec.AccessModes[0], mode, phrase.Command("kubectl edit pv %s", pr.Name)),
			}
		}
	}
	return obstacle{}
}

func (pr pairing) mode() obstacle {
	if pr.shown.Omits("spec.volumeMode") || pr.object.Omits("spec.volumeMode") ||
		!volumehelper.CheckVolumeModeMismatches(&pr.claim.Spec, &pr.Spec) {
		return obstacle{}
	}
	has := ptr.Deref(pr.Spec.VolumeMode, corev1.PersistentVolumeFilesystem)
	asks := ptr.Deref(pr.claim.Spec.VolumeMode, corev1.PersistentVolumeFilesystem)
	return obstacle{
		fmt.Sprintf("has the volume mode %s, and the claim asks for %s", has, asks),
		"Create the claim or the volume anew, with the other's volumeMode.",
	}
}

func (pr pairing) selector() obstacle {
	// A selector doesn't count where either names the other.
	if pr.claim.Spec.Selector == nil || pr.claim.Spec.VolumeName != "" || pr.ownsByName() || pr.object.LabelsUnknown {
		return obstacle{}
	}
	selector, err := metav1.LabelSelectorAsSelector(pr.claim.Spec.Selector)
	if err != nil || selector.Matches(labels.Set(pr.Labels)) {
		return obstacle{}
	}
	var wanted []string
	for _, key := range slices.Sorted(maps.Keys(pr.claim.Spec.Selector.MatchLabels)) {
		wanted = append(wanted, key+"="+pr.claim.Spec.Selector.MatchLabels[key])
	}
	return obstacle{
		fmt.Sprintf("does not match the claim's selector %s: it has %s", selector, pr.labelled()),
		fmt.Sprintf("Create the claim anew with another selector, or label the volume: %s --overwrite %s.",
			phrase.Command("kubectl label pv %s", pr.Name), cmp.Or(words.Command(wanted...), "KEY=VALUE")),
	}
}

func (pr pairing) labelled() string {
	if len(pr.Labels) == 0 {
		return "no labels"
	}
	return "the labels " + labels.Set(pr.Labels).String()
}

// reason says all that keeps the claim from the volume. Where nothing plainly does, that is what is not shown.
func (pr pairing) reason() Reason {
	name := "volume " + pr.Name + " "
	switch affinity := pr.Spec.NodeAffinity; {
	case len(pr.obstacles) > 0:
		var all []string
		for _, o := range pr.obstacles {
			all = append(all, o.why)
		}
		return Reason{Why: name + strings.Join(all, "; it also "), Fix: pr.obstacles[0].fix}
	case affinity != nil && affinity.Required != nil && pr.waitsForPod:
		return Reason{
			Why: name + "is free, but its node affinity keeps it to " +
				scheduling.TermsText(affinity.Required.NodeSelectorTerms),
			Fix: "Let the pod run on such a node, or create a volume on one that it may use.",
		}
	case pr.shown.Omits("spec.resources.requests.storage"):
		selector := "a selector that it does not match"
		if !pr.object.LabelsUnknown {
			selector += " (it has " + pr.labelled() + ")"
		}
		return Reason{
			Why: fmt.Sprintf("%sis free and of its class, so the claim must have a size above %s, an access mode "+
				"other than %s, or %s", name, pr.Spec.Capacity.Storage(), pr.modes(), selector),
			Fix: "The text doesn't show which. Compare the two: " +
				compareCommand(pr.claim.Name, pr.claim.Namespace, pr.Name) + ".",
		}
	}
	return Reason{}
}

// distance is small for the volume that was most likely meant for the claim.
func (pr pairing) distance() int {
	const unrelated = 100
	stem := func(name string) string { return strings.TrimSuffix(strings.TrimSuffix(name, "c"), "-pv") }
	free := pr.Spec.ClaimRef == nil
	switch {
	case pr.ownsByName():
		return 0
	case stem(pr.Name) == stem(pr.claim.Name):
		return 1
	case free:
		return 2 + 2*len(pr.obstacles) + min(1, len(pr.otherClass().why))
	}
	return unrelated + len(pr.obstacles)
}

// remote reports whether the volume is of another class or namespace, and not named after the claim.
func (pr pairing) remote() bool {
	return pr.distance() > 1 && (pr.otherClass().why != "" ||
		pr.Spec.ClaimRef != nil && pr.Spec.ClaimRef.Namespace != pr.claim.Namespace)
}
