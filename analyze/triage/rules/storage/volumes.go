package storage

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// This file says why a claim can't have the volumes that there are.

type volume struct {
	*corev1.PersistentVolume
	object triage.Object
}

func readVolume(o triage.Object) volume {
	return volume{snapshot.Decode[corev1.PersistentVolume](o.Object), o}
}

func (v volume) class() string { return volumehelper.GetPersistentVolumeClass(v.PersistentVolume) }

// A volumeIndex holds the few volumes that are worth holding against a claim.
type volumeIndex struct {
	// byClass has the free ones first, and of those the largest. free has them of any class.
	byClass map[string][]volume
	free    []volume
	byClaim map[types.NamespacedName][]volume
}

var volumes = triage.Shared(func(p *triage.Pass) volumeIndex {
	const mostKept = 16
	var all []volume
	for o := range p.ReadAll(p.List(snapshot.PVKind).Items) {
		all = append(all, readVolume(o))
	}
	availability := map[corev1.PersistentVolumePhase]int{corev1.VolumeAvailable: 2, corev1.VolumeReleased: 1}
	slices.SortStableFunc(all, func(a, b volume) int {
		return cmp.Or(availability[b.Status.Phase]-availability[a.Status.Phase],
			b.Spec.Capacity.Storage().Cmp(*a.Spec.Capacity.Storage()))
	})
	x := volumeIndex{byClass: map[string][]volume{}, byClaim: map[types.NamespacedName][]volume{}}
	keep := func(list []volume, v volume) []volume {
		if len(list) == mostKept {
			return list
		}
		return append(list, v)
	}
	for _, v := range all {
		x.byClass[v.class()] = keep(x.byClass[v.class()], v)
		if owner := v.Spec.ClaimRef; owner != nil {
			claim := types.NamespacedName{Namespace: owner.Namespace, Name: owner.Name}
			x.byClaim[claim] = keep(x.byClaim[claim], v)
		} else {
			x.free = keep(x.free, v)
		}
	}
	return x
})

// NearestVolume says why a pending claim can't have the volume that comes nearest, and why not the next few.
// It gives no reason if there is none, or one that nothing shows to be unfit.
func NearestVolume(p *triage.Pass, claim triage.Object) Reason {
	const mostOthers = 4
	if !isPending(claim) || claim.Get("spec.volumeName").Str != "" || !byHand(p, claim) {
		return Reason{}
	}
	x, asks := volumes(p), snapshot.Decode[corev1.PersistentVolumeClaim](claim.Object)
	own := x.byClaim[types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}]
	var pairings []pairing
	for _, v := range slices.Concat(own, x.byClass[classOf(claim)], x.free) {
		if !slices.ContainsFunc(pairings, func(pr pairing) bool { return pr.Name == v.Name }) {
			pr := pair(claim, asks, v)
			pr.waitsForPod = classNamed(p, classOf(claim)).Get("volumeBindingMode").Str == waitForFirstConsumer
			pairings = append(pairings, pr)
		}
	}
	if len(pairings) == 0 {
		return Reason{}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return a.distance() - b.distance() })
	nearest := pairings[0].reason()
	nearest.remote = pairings[0].remote()
	for _, other := range pairings[1:min(len(pairings), 1+mostOthers)] {
		if why := other.reason().Why; why != "" {
			nearest.Others = append(nearest.Others, why)
		}
	}
	return nearest
}

// byHand reports whether a claim is known to have no provisioner that would make its volume.
func byHand(p *triage.Pass, claim triage.Object) bool {
	class := classOf(claim)
	return class == "" || classNamed(p, class).Get("provisioner").Str == noProvisioner
}

// namedVolume is for a claim that asks for a volume by name. failure is the controller's last warning.
func namedVolume(p *triage.Pass, claim triage.Object, failure string) Reason {
	name := claim.Get("spec.volumeName").Str
	if n, presence := p.Find(snapshot.PVKind, "", name); presence == graph.Present {
		pr := pair(claim, snapshot.Decode[corev1.PersistentVolumeClaim](claim.Object), readVolume(p.Read(n)))
		if len(pr.obstacles) > 0 {
			return pr.reason()
		}
	}
	return Reason{
		Why: words.Joined("it cannot be bound to volume "+name, failure),
		Fix: "Compare the two: " + compareCommand(claim.Name, claim.Namespace, name) + ".",
	}
}
