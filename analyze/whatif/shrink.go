package whatif

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"cmt/analyze/graph"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

func (s *scale) shrink(ctx context.Context) error {
	if s.To >= s.From {
		return nil
	}
	if s.set != nil {
		if err := s.dropOrdinals(ctx); err != nil {
			return err
		}
	}
	if s.To > 0 {
		return s.checkBudgets(ctx)
	}
	g, err := s.c.Graph(ctx, graph.Options{Namespaces: []string{s.target.Namespace}})
	if err != nil {
		return err
	}
	var lost []*graph.Node
	for _, p := range s.own {
		lost = append(lost, g.Find(p.Ref))
		if s.set == nil {
			s.Removed = append(s.Removed, p.Name)
		}
	}
	breaks := breakage(g, lost, sets.New(lost...))
	s.Breaks, err = withCallers(ctx, s.c, breaks, lost, []*graph.Node{g.Find(s.target.Ref)})
	return err
}

// dropOrdinals lists the pods and claims that a StatefulSet leaves behind.
func (s *scale) dropOrdinals(ctx context.Context) error {
	claims, err := s.c.List(ctx, snapshot.Query{Kind: snapshot.PVCKind, Namespaces: []string{s.target.Namespace}})
	if err != nil {
		return err
	}
	exists := sets.New[string]()
	for _, c := range claims {
		exists.Insert(c.Name)
	}
	outcome := ClaimKept
	p := s.set.Spec.PersistentVolumeClaimRetentionPolicy
	if p != nil && p.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		outcome = ClaimDeleted
	}
	wanted := sets.New[string]()
	for i := range s.To {
		wanted.Insert(s.set.podName(i))
	}
	for _, p := range s.own {
		if wanted.Has(p.Name) {
			if p.Failing && s.set.inOrder() && s.HeldBy == "" {
				s.HeldBy = "the StatefulSet removes no pod until " + p.Name + " is ready"
			}
			continue
		}
		s.Removed = append(s.Removed, p.Name)
		for _, template := range s.set.Spec.VolumeClaimTemplates {
			name := template.Name + "-" + p.Name
			if exists.Has(name) || !s.proven(s.c, snapshot.PVCKind, "claims", p.Namespace) {
				s.Claims = append(s.Claims, Claim{name, outcome})
			}
		}
	}
	return nil
}

// checkBudgets notes the budgets that would be left with no eviction to allow.
func (s *scale) checkBudgets(ctx context.Context) error {
	namespaces := []string{s.target.Namespace}
	all, err := s.c.Pods(ctx, snapshot.Query{Namespaces: namespaces}, nil)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, snapshot.Pod.Retired)
	budgets, err := readBudgets(ctx, s.c, namespaces, all)
	if err != nil {
		return err
	}
	for _, b := range budgets {
		left := len(b.pods) - len(s.own) + s.To
		wanted := b.limit.DesiredHealthy(left)
		if b.selector.Matches(pods.TemplateLabels(s.object)) && wanted >= left {
			s.note("budget %s wants %s, and would block every drain", b.Name, words.Count(wanted, "healthy pod"))
		}
	}
	return nil
}

// findOtherScaler looks for an autoscaler or owner that decides the replicas itself.
func (s *scale) findOtherScaler(ctx context.Context) error {
	owner := metav1.GetControllerOfNoCopy(&metav1.ObjectMeta{OwnerReferences: s.target.Owners})
	if owner != nil && s.To != s.From {
		if owner.Kind == snapshot.DeploymentKind.Kind {
			s.UndoneBy = "Deployment " + owner.Name + " owns it, and would set the replicas back"
		} else {
			s.note("%s %s owns it, and may set the replicas back", owner.Kind, owner.Name)
		}
	}
	s.covered(s.c, snapshot.HPAKind, "autoscalers", s.target.Namespace)
	// Every version of the API has the fields that are read here.
	autoscalers, err := snapshot.DecodeAll[autoscalingv1.HorizontalPodAutoscaler](ctx, s.c,
		snapshot.Query{Kind: snapshot.HPAKind, Namespaces: []string{s.target.Namespace}})
	for _, a := range autoscalers {
		if ref := a.Spec.ScaleTargetRef; ref.Kind != s.target.Kind || ref.Name != s.target.Name {
			continue
		}
		switch least, most := int(ptr.Deref(a.Spec.MinReplicas, 1)), int(a.Spec.MaxReplicas); {
		case s.To == 0 && least > 0:
			s.note("autoscaler %s stands still while the replicas are 0", a.Name)
		case s.To < least:
			s.UndoneBy = fmt.Sprintf("autoscaler %s would raise it to its minimum of %d", a.Name, least)
		case s.To > most:
			s.UndoneBy = fmt.Sprintf("autoscaler %s would lower it to its maximum of %d", a.Name, most)
		default:
			s.note("autoscaler %s goes on setting the replicas, between %d and %d", a.Name, least, most)
		}
	}
	return err
}
