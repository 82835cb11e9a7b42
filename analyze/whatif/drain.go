package whatif

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"cmt/analyze/cluster"
	"cmt/analyze/scheduling"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// An Outcome is what a drain does to one pod.
type Outcome string

// The outcomes, from the worst to the most harmless.
const (
	Blocked  Outcome = "blocked"  // its eviction is refused
	Stranded Outcome = "stranded" // it is evicted, and no replacement gets a node
	Lost     Outcome = "lost"     // it is evicted, and nothing replaces it
	Moves    Outcome = "moves"    // it is evicted, and its replacement gets a node
	Ends     Outcome = "ends"     // it has finished, or is on its way out
	Stays    Outcome = "stays"    // it is a DaemonSet's pod, or a static one
)

// A DrainResult is what "kubectl drain" would do, given all of its Flags.
type DrainResult struct {
	Nodes []string `json:"nodes"`
	// Completes says that kubectl would come to an end.
	Completes bool `json:"completes"`
	// Flags are those without which kubectl would refuse to begin.
	Flags []string     `json:"flags"`
	Pods  []DrainedPod `json:"pods"`
	Verdict
}

// A DrainedPod is a pod of a drained node.
type DrainedPod struct {
	Pod      snapshot.Ref `json:"pod"`
	Workload snapshot.Ref `json:"workload"`
	Outcome  Outcome      `json:"fate"`
	From     string       `json:"from"`
	// To is one node that the replacement may get; the scheduler may prefer another.
	To         string                `json:"to,omitempty"`
	Reason     string                `json:"reason,omitempty"`
	Constraint scheduling.Constraint `json:"constraint,omitempty"`
	// Budgets are those that block the pod.
	Budgets []snapshot.Ref `json:"budgets,omitempty"`
	// EmptyDirs names the volumes whose content goes with the pod.
	EmptyDirs []string `json:"emptyDirs,omitempty"`
}

type drain struct {
	*DrainResult
	c         *cluster.Cluster
	scheduler *scheduling.Scheduler
	nodes     sets.Set[string]
}

// Drain cordons the named nodes and evicts their pods as budgets allow, taking
// each replacement to become as ready as the pod before it.
func Drain(ctx context.Context, c *cluster.Cluster, nodes []string) (*DrainResult, error) {
	scheduler, err := c.NewScheduler(ctx)
	if err != nil {
		return nil, err
	}
	result := &DrainResult{Nodes: appendNew(nil, nodes...)}
	d := &drain{DrainResult: result, c: c, scheduler: scheduler, nodes: sets.New(nodes...)}
	for _, name := range nodes {
		scheduler.Cordon(name)
	}
	d.covered(c, snapshot.PodKind, "pods")
	evictions, err := d.readEvictions(ctx)
	if err != nil {
		return nil, err
	}
	if err := d.run(ctx, evictions); err != nil {
		return nil, err
	}
	d.conclude(evictions)
	return d.DrainResult, nil
}

// run alternates between evicting and placing until neither gets further. Pods
// that found no node are tried again last, since those that left may have been
// in their way and those that arrived may be what they wait for.
func (d *drain) run(ctx context.Context, evictions []*eviction) error {
	queue := slices.DeleteFunc(slices.Clone(evictions), func(e *eviction) bool { return e.Outcome != Blocked })
	slices.SortStableFunc(queue, func(a, b *eviction) int {
		return cmp.Compare(schedulinghelper.PodPriority(b.body), schedulinghelper.PodPriority(a.body))
	})
	var stranded []*eviction
	for {
		var evicted []*eviction
		queue = slices.DeleteFunc(queue, func(e *eviction) bool {
			if e.evict() {
				evicted = append(evicted, e)
			}
			return e.Outcome != Blocked
		})
		for _, e := range evicted {
			if err := d.scheduler.Remove(ctx, e.facts); err != nil {
				return err
			}
		}
		waiting, retrying := evicted, len(evicted) == 0
		if retrying {
			waiting, stranded = stranded, nil
		}
		for _, e := range waiting {
			if err := d.replace(ctx, e); err != nil {
				return err
			}
			if e.Outcome == Stranded {
				stranded = append(stranded, e)
			}
		}
		if retrying && len(stranded) == len(waiting) {
			return nil
		}
	}
}

// evict reports whether the eviction API lets the pod go.
func (e *eviction) evict() bool {
	if e.facts.Phase != corev1.PodPending &&
		(len(e.budgets) > 1 || len(e.budgets) == 1 && !e.budgets[0].evict(e.facts.Ready)) {
		return false
	}
	e.Outcome = Stranded
	return true
}

func (d *drain) replace(ctx context.Context, e *eviction) error {
	down := d.scheduler.Down(e.From)
	switch {
	case e.unreplaced != "":
		e.Outcome, e.Reason = Lost, e.unreplaced
		return nil
	case down && e.controller.GroupKind() == snapshot.StatefulSetKind:
		e.Constraint = scheduling.NotReady
		e.Reason = "stays Terminating while its node is not ready, and a StatefulSet waits for that"
		return nil
	}
	node, why, err := d.scheduler.Place(ctx, e.replacement())
	if err != nil {
		return err
	}
	d.unknown(why.Unknown...)
	e.To, e.Constraint, e.Reason = node, why.Constraint, why.Summary
	if node == "" {
		// That the drained nodes would take it goes without saying.
		if why.Constraint == scheduling.Cordon && d.nodes.HasAll(why.Blocked...) {
			e.Constraint, e.Reason = why.Otherwise.Constraint, why.Otherwise.Summary
		}
		return nil
	}
	if e.Outcome = Moves; e.pinned {
		e.Reason = "comes back, since its template names the node"
	} else if d.nodes.Has(node) {
		e.Reason = "may come back, since it tolerates the cordon"
	}
	if e.facts.Ready || down {
		for _, b := range e.budgets {
			b.recover()
		}
	}
	return nil
}

func (d *drain) conclude(evictions []*eviction) {
	d.Completes, d.Safe = true, true
	flags := sets.New[string]()
	for _, e := range evictions {
		flags.Insert(e.flags()...)
		switch e.Outcome {
		case Blocked:
			d.Completes, e.EmptyDirs = false, nil
			e.explainBlock()
		case Stranded:
			if schedulinghelper.PodPriority(e.body) > 0 {
				d.unknown("a pod with a priority may get room by preempting others, which is not judged")
			}
		case Moves:
			if e.controller.GroupKind() == snapshot.JobKind {
				d.note("the evicted pods of %s start over, and may count against its backoff limit", e.controller)
			}
		case Lost, Ends, Stays:
		}
		if e.Outcome != Stays && e.Outcome != Blocked && !e.facts.Finished() && d.scheduler.Down(e.From) {
			d.Completes = false
			d.note("%s is not ready, so its pods stay Terminating and kubectl waits for them", e.From)
		}
		d.Safe = d.Safe && d.Completes && e.Outcome != Stranded && e.Outcome != Lost
		d.Pods = append(d.Pods, e.DrainedPod)
	}
	d.Flags = sets.List(flags)
}

func (e *eviction) explainBlock() {
	var names []string
	for _, b := range e.budgets {
		e.Budgets, names = append(e.Budgets, b.ref), append(names, b.Name)
	}
	if e.Reason = e.budgets[0].refusal(); len(names) > 1 {
		e.Reason = "a pod under several budgets can't be evicted: " + words.Some(names, mostNamed)
	}
}
