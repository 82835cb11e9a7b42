package whatif

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"cmt/analyze/internal/admission"
	"cmt/analyze/internal/natural"
	"cmt/analyze/resources"
	"cmt/analyze/scheduling"
	"cmt/snapshot"
)

// A slot is one replica that is wanted, and the pod that fills it, if any.
type slot struct {
	name string
	pod  *snapshot.Pod
}

// slots returns the replicas that are wanted. Of a surplus, controllers delete
// first the pods that have no node.
func (s *scale) slots() []slot {
	slots := make([]slot, s.To)
	if s.stateful {
		byName := map[string]*snapshot.Pod{}
		for i, p := range s.own {
			byName[p.Name] = &s.own[i]
		}
		for i := range slots {
			slots[i] = slot{s.podName(i), byName[s.podName(i)]}
		}
		return slots
	}
	slices.SortStableFunc(s.own, func(a, b snapshot.Pod) int { return cmp.Compare(b.Node, a.Node) })
	for i := range slots {
		if slots[i].name = s.target.Name + "-new-" + strconv.Itoa(i); i < len(s.own) {
			slots[i] = slot{s.own[i].Name, &s.own[i]}
		}
	}
	return slots
}

func (s *scale) podName(replica int) string {
	return s.target.Name + "-" + strconv.Itoa(replica+int(ptr.Deref(s.spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start))
}

// grow takes each replica that has no node through admission and scheduling.
func (s *scale) grow(ctx context.Context) error {
	slots := s.slots()[s.unseen:]
	s.Scheduled = s.unseen
	if !slices.ContainsFunc(slots, func(sl slot) bool { return sl.pod == nil || sl.pod.Node == "" }) {
		s.Scheduled = s.To
		return nil
	}
	g, err := s.newGrowth(ctx)
	if err != nil {
		return err
	}
	for _, sl := range slots {
		if err := g.fill(ctx, sl); err != nil {
			return err
		}
	}
	for _, node := range slices.SortedFunc(maps.Keys(g.placed), natural.Compare) {
		s.Placed = append(s.Placed, Placement{node, g.placed[node]})
	}
	s.Quotas = g.admission.Uses()
	return nil
}

type growth struct {
	*scale
	scheduler *scheduling.Scheduler
	admission *admission.Namespace
	model     *corev1.Pod
	placed    map[string]int
	// waitsFor names the first pod that holds up a StatefulSet which goes in order.
	waitsFor string
}

func (s *scale) newGrowth(ctx context.Context) (g *growth, err error) {
	g = &growth{scale: s, placed: map[string]int{}}
	if g.scheduler, err = s.c.NewScheduler(ctx); err != nil {
		return nil, err
	}
	if g.admission, err = s.readPolicies(ctx); err != nil {
		return nil, err
	}
	if g.model, err = s.newPod(ctx); err != nil {
		return nil, err
	}
	g.admission.SetDefaults(g.model)
	s.Requests = resources.Amounts(resourcehelper.PodRequests(g.model, resourcehelper.PodResourcesOptions{}))
	return g, nil
}

func (s *scale) readPolicies(ctx context.Context) (*admission.Namespace, error) {
	namespace := s.target.Namespace
	s.covered(s.c, snapshot.ResourceQuotaKind, "quotas", namespace)
	s.covered(s.c, snapshot.LimitRangeKind, "limit ranges", namespace)
	ranges, err := decodeAll[corev1.LimitRange](ctx, s.c,
		snapshot.Query{Kind: snapshot.LimitRangeKind, Namespaces: []string{namespace}})
	if err != nil {
		return nil, err
	}
	quotas, err := decodeAll[corev1.ResourceQuota](ctx, s.c,
		snapshot.Query{Kind: snapshot.ResourceQuotaKind, Namespaces: []string{namespace}})
	for _, q := range quotas {
		if len(q.Status.Used) == 0 {
			s.unknown("quota " + q.Name + " does not say how much of it is used")
		}
	}
	return admission.NewNamespace(ranges, quotas), err
}

func (g *growth) fill(ctx context.Context, sl slot) error {
	inOrder := g.stateful && g.spec.PodManagementPolicy != appsv1.ParallelPodManagement
	if sl.pod != nil && sl.pod.Node != "" {
		if g.Scheduled++; inOrder && sl.pod.Failing {
			g.waitsFor = cmp.Or(g.waitsFor, sl.name)
		}
		return nil
	}
	if sl.pod == nil && g.waitsFor != "" {
		g.Refusal = cmp.Or(g.Refusal, "the StatefulSet creates no further pod until "+g.waitsFor+" is ready")
	}
	if sl.pod == nil && g.Refusal != "" {
		g.NotCreated++
		return nil
	}
	pod, err := g.create(ctx, sl)
	if err != nil || pod == nil {
		return err
	}
	node, why, err := g.scheduler.Place(ctx, pod)
	if err != nil {
		return err
	}
	// With no constraint to name, either it fits or there are no nodes to judge by.
	if g.unknown(why.Unknown...); why.Constraint == "" {
		if g.Scheduled++; node != "" {
			g.placed[node]++
		}
		return nil
	}
	g.Pending++
	why.Unknown = nil
	if g.NoRoom = cmp.Or(g.NoRoom, &why); inOrder {
		g.waitsFor = cmp.Or(g.waitsFor, sl.name)
	}
	return nil
}

// create returns the pod for a slot after making its claims, or nil if
// admission refuses either.
func (g *growth) create(ctx context.Context, sl slot) (*corev1.Pod, error) {
	pod := *g.model
	pod.Name, pod.Spec.Volumes = sl.name, slices.Clone(pod.Spec.Volumes)
	refusal := ""
	for _, template := range g.spec.VolumeClaimTemplates {
		volume := template.Name
		template.Namespace, template.Name = pod.Namespace, volume+"-"+pod.Name
		pod.Spec.Volumes = append(slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume }),
			corev1.Volume{Name: volume, VolumeSource: corev1.VolumeSource{
				PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: template.Name},
			}})
		created, err := g.scheduler.AddClaim(ctx, &template)
		switch {
		case err != nil:
			return nil, err
		case sl.pod != nil:
		case created == nil:
			g.Claims = append(g.Claims, Claim{template.Name, ClaimReused})
		default:
			why := g.admission.AdmitClaim(created).String()
			if refusal = cmp.Or(refusal, why); why == "" {
				g.Claims = append(g.Claims, Claim{template.Name, ClaimCreated})
			}
		}
	}
	if refusal == "" && sl.pod == nil {
		refusal = g.admission.AdmitPod(&pod).String()
	}
	if refusal != "" {
		g.NotCreated++
		g.Refusal = refusal
		return nil, nil
	}
	return &pod, nil
}
