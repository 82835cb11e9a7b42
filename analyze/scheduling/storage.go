package scheduling

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
)

// storage is the cluster's claims and volumes, and what limits them.
type storage struct {
	claims  map[types.NamespacedName]*claim
	volumes map[string]*corev1.PersistentVolume
	// spare holds the volumes that are not bound, by the hostname that they are
	// kept to, or else under "".
	spare map[string][]*corev1.PersistentVolume
	// reserved holds the claims that a spare volume names, and barren is by a claim's demand.
	reserved     sets.Set[types.NamespacedName]
	barren       map[string]map[*node]bool
	classes      map[string]*storagev1.StorageClass
	defaultClass *storagev1.StorageClass
	// limits holds how many volumes a driver can attach, by driver and node.
	limits map[string]map[string]int
	// attached holds the names of the volumes that are attached to each node.
	attached map[string][]string
	// reporting holds the drivers that publish capacities, which are by class.
	reporting  sets.Set[string]
	capacities map[string][]*storagev1.CSIStorageCapacity
}

type claim struct {
	*corev1.PersistentVolumeClaim
	// planned says that the claim is still to be created.
	planned bool
}

func (c *claim) size() *resource.Quantity { return c.Spec.Resources.Requests.Storage() }

func keyOf(pvc metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: pvc.GetNamespace(), Name: pvc.GetName()}
}

func (c *Scheduler) readStorage(ctx context.Context) error {
	if c.storage != nil {
		return nil
	}
	s := &storage{
		claims: map[types.NamespacedName]*claim{}, volumes: map[string]*corev1.PersistentVolume{},
		spare: map[string][]*corev1.PersistentVolume{}, classes: map[string]*storagev1.StorageClass{},
		reserved: sets.New[types.NamespacedName](), barren: map[string]map[*node]bool{},
		limits: map[string]map[string]int{}, attached: map[string][]string{},
		reporting: sets.New[string](), capacities: map[string][]*storagev1.CSIStorageCapacity{},
	}
	err := errors.Join(
		each(ctx, c.r, snapshot.PVCKind, func(pvc *corev1.PersistentVolumeClaim) {
			s.claims[keyOf(pvc)] = &claim{PersistentVolumeClaim: pvc}
		}),
		each(ctx, c.r, snapshot.PVKind, s.addVolume),
		s.readClasses(ctx, c.r),
		each(ctx, c.r, snapshot.CSINodeKind, s.addLimits),
		each(ctx, c.r, snapshot.VolumeAttachmentKind, func(a *storagev1.VolumeAttachment) {
			if name := a.Spec.Source.PersistentVolumeName; name != nil {
				s.attached[a.Spec.NodeName] = append(s.attached[a.Spec.NodeName], *name)
			}
		}),
		each(ctx, c.r, snapshot.CSIDriverKind, func(d *storagev1.CSIDriver) {
			if d.Spec.StorageCapacity != nil && *d.Spec.StorageCapacity {
				s.reporting.Insert(d.Name)
			}
		}),
		each(ctx, c.r, snapshot.CSIStorageCapacityKind, func(capacity *storagev1.CSIStorageCapacity) {
			s.capacities[capacity.StorageClassName] = append(s.capacities[capacity.StorageClassName], capacity)
		}),
	)
	if err == nil {
		c.storage = s
	}
	return err
}

func each[T any](ctx context.Context, r snapshot.Reader, kind schema.GroupKind, visit func(*T)) error {
	for o, err := range snapshot.Objects(ctx, r, snapshot.Query{Kind: kind}, snapshot.Lean) {
		if err != nil {
			return err
		}
		visit(snapshot.Decode[T](o))
	}
	return nil
}

func (s *storage) addVolume(pv *corev1.PersistentVolume) {
	s.volumes[pv.Name] = pv
	if pv.Status.Phase == "" && pv.Spec.ClaimRef == nil {
		pv.Status.Phase = corev1.VolumeAvailable
	}
	if pv.Status.Phase != corev1.VolumeAvailable && pv.Status.Phase != "" {
		return
	}
	if owner := pv.Spec.ClaimRef; owner != nil {
		s.reserved.Insert(types.NamespacedName{Namespace: owner.Namespace, Name: owner.Name})
	}
	host := ""
	if terms := volumeTerms(pv); len(terms) == 1 {
		for _, q := range terms[0].MatchExpressions {
			if q.Key == corev1.LabelHostname && q.Operator == corev1.NodeSelectorOpIn && len(q.Values) == 1 {
				host = q.Values[0]
			}
		}
	}
	s.spare[host] = append(s.spare[host], pv)
}

func volumeTerms(pv *corev1.PersistentVolume) []corev1.NodeSelectorTerm {
	if pv.Spec.NodeAffinity == nil || pv.Spec.NodeAffinity.Required == nil {
		return nil
	}
	return pv.Spec.NodeAffinity.Required.NodeSelectorTerms
}

// readClasses takes the newest of the classes that claim to be the default.
func (s *storage) readClasses(ctx context.Context, r snapshot.Reader) error {
	for o, err := range snapshot.Objects(ctx, r, snapshot.Query{Kind: snapshot.StorageClassKind}, snapshot.Lean) {
		if err != nil {
			return err
		}
		class := snapshot.Decode[storagev1.StorageClass](o)
		s.classes[class.Name] = class
		newest := s.defaultClass == nil || s.defaultClass.CreationTimestamp.Before(&class.CreationTimestamp)
		if newest && snapshot.IsDefaultStorageClass(o.Value()) {
			s.defaultClass = class
		}
	}
	return nil
}

func (s *storage) addLimits(n *storagev1.CSINode) {
	for _, d := range n.Spec.Drivers {
		if d.Allocatable == nil || d.Allocatable.Count == nil {
			continue
		}
		if s.limits[d.Name] == nil {
			s.limits[d.Name] = map[string]int{}
		}
		s.limits[d.Name][n.Name] = int(*d.Allocatable.Count)
	}
}

// plan returns a claim as it would be once created.
func (s *storage) plan(pvc *corev1.PersistentVolumeClaim) *claim {
	pvc = pvc.DeepCopy()
	_, annotated := pvc.Annotations[corev1.BetaStorageClassAnnotation]
	if pvc.Spec.StorageClassName == nil && !annotated && s.defaultClass != nil {
		pvc.Spec.StorageClassName = &s.defaultClass.Name
	}
	return &claim{pvc, true}
}
