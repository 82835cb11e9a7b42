package scheduling

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	resourcehelper "k8s.io/component-helpers/resource"

	"cmt/snapshot"
)

// A footprint is what a pod takes from others.
type footprint struct {
	requests amounts
	ports    []hostPort
	// claims holds the names of claims, and ephemeral those of volumes.
	claims, ephemeral []string
	antiAffinity      []*antiAffinityTerm
}

// A likeness is equal for the pods of one template that request the same. It has
// no uid for a pod that may be like no other.
type likeness struct {
	uid      types.UID
	revision string
	demand   *snapshot.Demand
}

func likenessOf(p *snapshot.Pod) likeness {
	like := likeness{demand: p.Demand}
	if len(p.Owners) != 1 || p.Resizing {
		return like
	}
	switch owner := p.Owners[0]; owner.Kind {
	case snapshot.ReplicaSetKind.Kind, snapshot.JobKind.Kind:
		like.uid = owner.UID
	case snapshot.DaemonSetKind.Kind:
		if like.revision = p.Labels.Get(appsv1.DefaultDaemonSetUniqueLabelKey); like.revision != "" {
			like.uid = owner.UID
		}
	}
	return like
}

// readPortsAndClaims copies them from a pod's body. Most pods have neither, which a
// search for bytes finds out far faster than a parser.
func (f *footprint) readPortsAndClaims(pod snapshot.Borrowed) {
	if pod.Contains(`Network"`, `hostPort"`) {
		f.ports = hostPorts(&snapshot.Decode[corev1.Pod](pod.Object()).Spec)
	}
	if !pod.Contains(`VolumeClaim"`, `ClaimTemplate"`) {
		return
	}
	f.claims, f.ephemeral = nil, nil // An earlier reading may have been cancelled.
	for _, v := range pod.Get("spec.volumes").Array() {
		if name := v.Get("persistentVolumeClaim.claimName").Str; name != "" {
			f.claims = append(f.claims, name)
		} else if v.Get("ephemeral").IsObject() {
			f.ephemeral = append(f.ephemeral, v.Get("name").Str)
		}
	}
}

// antiAffinityTerms returns the JSON of each required term.
func antiAffinityTerms(pod snapshot.Borrowed) (terms []string) {
	required := pod.Get("spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution")
	for _, term := range required.Array() {
		terms = append(terms, term.Raw)
	}
	return terms
}

// requestsInResize gives the larger of what a pod has and what it wants.
func requestsInResize(pod snapshot.Borrowed) amounts {
	options := resourcehelper.PodResourcesOptions{UseStatusResources: true}
	return amountsOf(resourcehelper.PodRequests(snapshot.Decode[corev1.Pod](pod.Object()), options))
}
