package whatif

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"cmt/analyze/scheduling"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A Fate is what a drain does to one pod.
type Fate string

// The fates, from the worst to the most harmless.
const (
	Blocked  Fate = "blocked"  // its eviction is refused
	Stranded Fate = "stranded" // it is evicted, and no replacement gets a node
	Lost     Fate = "lost"     // it is evicted, and nothing replaces it
	Moves    Fate = "moves"    // it is evicted, and its replacement gets a node
	Ends     Fate = "ends"     // it has finished, or is on its way out
	Stays    Fate = "stays"    // it is a DaemonSet's pod, or a static one
)

// A Drainage is what "kubectl drain" would do, given all of its Flags.
type Drainage struct {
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
	Fate     Fate         `json:"fate"`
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
	*Drainage
	r       snapshot.Reader
	cluster *scheduling.Scheduler
	nodes   sets.Set[string]
}

// Drain cordons the named nodes and evicts their pods as budgets allow, taking
// each replacement to become as ready as the pod before it.
func Drain(ctx context.Context, r snapshot.Reader, nodes []string) (*Drainage, error) {
	cluster, err := scheduling.Load(ctx, r)
	if err != nil {
		return nil, err
	}
	d := &drain{Drainage: &Drainage{Nodes: appendNew(nil, nodes...)}, r: r, cluster: cluster, nodes: sets.New(nodes...)}
	for _, name := range nodes {
		cluster.Cordon(name)
	}
	d.covered(r, snapshot.PodKind, "pods")
	evictees, err := d.readEvictees(ctx)
	if err != nil {
		return nil, err
	}
	if err := d.run(ctx, evictees); err != nil {
		return nil, err
	}
	d.conclude(evictees)
	return d.Drainage, nil
}

// run alternates between evicting and placing until neither gets further. Pods
// that found no node are tried again last, since those that left may have been
// in their way and those that arrived may be what they wait for.
func (d *drain) run(ctx context.Context, evictees []*evictee) error {
	queue := slices.DeleteFunc(slices.Clone(evictees), func(e *evictee) bool { return e.Fate != Blocked })
	slices.SortStableFunc(queue, func(a, b *evictee) int {
		return cmp.Compare(schedulinghelper.PodPriority(b.body), schedulinghelper.PodPriority(a.body))
	})
	var stranded []*evictee
	for {
		var evicted []*evictee
		queue = slices.DeleteFunc(queue, func(e *evictee) bool {
			if e.evict() {
				evicted = append(evicted, e)
			}
			return e.Fate != Blocked
		})
		for _, e := range evicted {
			if err := d.cluster.Remove(ctx, e.facts); err != nil {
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
			if e.Fate == Stranded {
				stranded = append(stranded, e)
			}
		}
		if retrying && len(stranded) == len(waiting) {
			return nil
		}
	}
}

// evict reports whether the eviction API lets the pod go.
func (e *evictee) evict() bool {
	if e.facts.Phase != corev1.PodPending && (len(e.budgets) > 1 || len(e.budgets) == 1 && !e.budgets[0].evict(e.facts.Ready)) {
		return false
	}
	e.Fate = Stranded
	return true
}

func (d *drain) replace(ctx context.Context, e *evictee) error {
	down := d.cluster.Down(e.From)
	switch {
	case e.orphaned != "":
		e.Fate, e.Reason = Lost, e.orphaned
		return nil
	case down && e.controller.GroupKind() == snapshot.StatefulSetKind:
		e.Constraint, e.Reason = scheduling.NotReady, "stays Terminating while its node is not ready, and a StatefulSet waits for that"
		return nil
	}
	node, why, err := d.cluster.Place(ctx, e.replacement())
	if err != nil {
		return err
	}
	d.doubt(why.Unknown...)
	e.To, e.Constraint, e.Reason = node, why.Constraint, why.Summary
	if node == "" {
		// That the drained nodes would take it goes without saying.
		if why.Constraint == scheduling.Cordon && d.nodes.HasAll(why.Blocked...) {
			e.Constraint, e.Reason = why.Otherwise.Constraint, why.Otherwise.Summary
		}
		return nil
	}
	if e.Fate = Moves; e.pinned {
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

func (d *drain) conclude(evictees []*evictee) {
	d.Completes, d.Safe = true, true
	flags := sets.New[string]()
	for _, e := range evictees {
		flags.Insert(e.flags()...)
		switch e.Fate {
		case Blocked:
			d.Completes, e.EmptyDirs = false, nil
			e.explainBlock()
		case Stranded:
			if schedulinghelper.PodPriority(e.body) > 0 {
				d.doubt("a pod with a priority may get room by preempting others, which is not judged")
			}
		case Moves:
			if e.controller.GroupKind() == snapshot.JobKind {
				d.note("the evicted pods of %s start over, and may count against its backoff limit", e.controller)
			}
		case Lost, Ends, Stays:
		}
		if e.Fate != Stays && e.Fate != Blocked && !e.facts.Finished() && d.cluster.Down(e.From) {
			d.Completes = false
			d.note("%s is not ready, so its pods stay Terminating and kubectl waits for them", e.From)
		}
		d.Safe = d.Safe && d.Completes && e.Fate != Stranded && e.Fate != Lost
		d.Pods = append(d.Pods, e.DrainedPod)
	}
	d.Flags = sets.List(flags)
}

func (e *evictee) explainBlock() {
	var names []string
	for _, b := range e.budgets {
		e.Budgets, names = append(e.Budgets, b.ref), append(names, b.Name)
	}
	if e.Reason = e.budgets[0].refusal(); len(names) > 1 {
		e.Reason = "a pod under several budgets can't be evicted: " + words.Some(names, mostNamed)
	}
}
