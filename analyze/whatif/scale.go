package whatif

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/cluster"
	"cmt/analyze/internal/admission"
	"cmt/analyze/pods"
	"cmt/analyze/resources"
	"cmt/analyze/scheduling"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
)

// mostAdded bounds the pods that Scale places one by one.
const mostAdded = 10_000

// unscalable are the kinds that have a pod template and no replicas.
var unscalable = []schema.GroupKind{
	snapshot.DaemonSetKind, snapshot.JobKind, snapshot.CronJobKind,
	snapshot.ControllerRevisionKind, snapshot.PodTemplateKind,
}

// A ScaleResult is what setting a workload's replicas would do.
type ScaleResult struct {
	Object snapshot.Ref `json:"object"`
	From   int          `json:"from"`
	To     int          `json:"to"`
	// Scheduled is how many replicas would have a node.
	Scheduled int `json:"scheduled"`
	// Requests is what each new pod asks for, after admission.
	Requests resources.Amounts `json:"requests,omitempty"`
	// Placed says where the new pods may go; the scheduler may prefer other nodes.
	Placed []Placement `json:"placed"`
	// Pending pods would be created and find no node, for the reasons in NoRoom.
	Pending int                     `json:"pending"`
	NoRoom  *scheduling.Explanation `json:"noRoom,omitempty"`
	// NotCreated pods would never exist, for the reason in Refusal.
	NotCreated int                  `json:"notCreated"`
	Refusal    string               `json:"refusal,omitempty"`
	Quotas     []admission.QuotaUse `json:"quotas"`
	// Removed names the pods that go, where that is certain.
	Removed []string `json:"removed"`
	Claims  []Claim  `json:"claims"`
	// Breaks lists what fails once the last pod is gone.
	Breaks []Effect `json:"breaks"`
	// UndoneBy says what would set the replicas back.
	UndoneBy string `json:"undoneBy,omitempty"`
	Verdict
}

// A Placement is a node and how many new pods it gets.
type Placement struct {
	Node string `json:"node"`
	Pods int    `json:"pods"`
}

// A Claim is one that a StatefulSet has for a pod that comes or goes.
type Claim struct {
	Name    string       `json:"name"`
	Outcome ClaimOutcome `json:"fate"`
}

// A ClaimOutcome is what scaling does to a claim.
type ClaimOutcome string

// The outcomes of claims.
const (
	ClaimCreated ClaimOutcome = "created"
	ClaimReused  ClaimOutcome = "reused"
	ClaimKept    ClaimOutcome = "kept"
	ClaimDeleted ClaimOutcome = "deleted"
)

type scale struct {
	*ScaleResult
	c      *cluster.Cluster
	target snapshot.Entry
	// spec is read as a StatefulSet's, which has all that other workloads' have.
	spec     appsv1.StatefulSetSpec
	stateful bool
	// own holds the workload's active pods.
	own []snapshot.Pod
	// unseen is how many replicas are taken to run, for want of their pods.
	unseen int
}

// Scale says what setting the replicas of target would do.
func Scale(ctx context.Context, c *cluster.Cluster, target snapshot.Entry, replicas int) (*ScaleResult, error) {
	if replicas < 0 {
		return nil, fmt.Errorf("%d is not a number of replicas", replicas)
	}
	o, err := snapshot.LoadOne(ctx, c, target, snapshot.Lean)
	if err != nil {
		return nil, err
	}
	kind := target.GroupKind()
	hasPods := workload.Template(o).Get("spec.containers").Exists()
	if !hasPods || slices.Contains(unscalable, kind) {
		return nil, fmt.Errorf("%s can't be scaled here: that takes replicas and a pod template", target.Ref)
	}
	s := &scale{c: c, target: target, stateful: kind == snapshot.StatefulSetKind}
	s.spec = snapshot.Decode[appsv1.StatefulSet](o).Spec
	s.ScaleResult = &ScaleResult{Object: target.Ref, From: max(0, int(workload.ReplicasOf(o).Desired)), To: replicas}
	if s.own, err = pods.Of(ctx, c, target); err != nil {
		return nil, err
	}
	s.own = slices.DeleteFunc(s.own, func(p snapshot.Pod) bool { return !pods.Active(p) })
	if replicas-len(s.own) > mostAdded {
		return nil, fmt.Errorf("at most %s can be added at once", words.Count(mostAdded, "pod"))
	}
	if !s.covered(c, snapshot.PodKind, "pods", target.Namespace) && len(s.own) == 0 {
		s.unseen = min(s.From, s.To)
	}
	for _, step := range []func(context.Context) error{s.grow, s.shrink, s.findOtherScaler} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	s.Safe = s.Scheduled == s.To && s.UndoneBy == "" && len(s.Breaks) == 0 &&
		!slices.ContainsFunc(s.Claims, func(c Claim) bool { return c.Outcome == ClaimDeleted })
	return s.ScaleResult, nil
}
