package whatif

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// An evictee is a pod of a drained node. It counts as Blocked until it is evicted.
type evictee struct {
	DrainedPod
	facts snapshot.Pod
	// body is shared among the pods of a ReplicaSet.
	body       *corev1.Pod
	controller snapshot.Ref
	budgets    []*budget
	// orphaned says why nothing would replace the pod.
	orphaned string
	// pinned says that its controller's template names a node.
	pinned bool
}

func (d *drain) readEvictees(ctx context.Context) ([]*evictee, error) {
	var where fields.Selector
	if len(d.Nodes) == 1 {
		where = fields.OneTermEqualSelector("spec.nodeName", d.Nodes[0])
	}
	hosted, err := d.r.Pods(ctx, snapshot.Query{}, where)
	if err != nil {
		return nil, err
	}
	hosted = slices.DeleteFunc(hosted, func(p snapshot.Pod) bool { return !d.nodes.Has(p.Node) })
	if len(hosted) == 0 {
		return nil, nil
	}
	namespaces := sets.New[string]()
	for _, p := range hosted {
		namespaces.Insert(p.Namespace)
	}
	workloads, err := pods.NewWorkloads(ctx, d.r, sets.List(namespaces))
	if err != nil {
		return nil, err
	}
	evictees := make([]*evictee, len(hosted))
	for i, p := range hosted {
		evictees[i] = &evictee{DrainedPod: DrainedPod{Pod: p.Ref, Workload: workloads.Of(p.Entry), From: p.Node}, facts: p}
		if owner := metav1.GetControllerOfNoCopy(&metav1.ObjectMeta{OwnerReferences: p.Owners}); owner != nil {
			evictees[i].controller = snapshot.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: p.Namespace, Name: owner.Name}
		}
	}
	for _, read := range []func(context.Context, []*evictee, []string) error{d.readBodies, d.readControllers, d.readBudgets} {
		if err := read(ctx, evictees, sets.List(namespaces)); err != nil {
			return nil, err
		}
	}
	for _, e := range evictees {
		if e.classify(); e.Fate == Ends {
			if err := d.cluster.Remove(ctx, e.facts); err != nil {
				return nil, err
			}
		}
	}
	return evictees, nil
}

func (d *drain) readBodies(ctx context.Context, evictees []*evictee, _ []string) error {
	var entries []snapshot.Entry
	model := map[snapshot.Ref]int{}
	modelOf := func(e *evictee) snapshot.Ref {
		if e.controller.GroupKind() == snapshot.ReplicaSetKind {
			return e.controller
		}
		return e.Pod
	}
	for _, e := range evictees {
		if _, chosen := model[modelOf(e)]; !chosen {
			model[modelOf(e)], entries = len(entries), append(entries, e.facts.Entry)
		}
	}
	var bodies []*corev1.Pod
	for o, err := range d.r.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return err
		}
		body := snapshot.Decode[corev1.Pod](o)
		body.Status = corev1.PodStatus{}
		bodies = append(bodies, body)
	}
	for _, e := range evictees {
		e.body = bodies[model[modelOf(e)]]
	}
	return nil
}

// readControllers finds the pods whose controller is gone, or names their node.
func (d *drain) readControllers(ctx context.Context, evictees []*evictee, namespaces []string) error {
	byKind := map[schema.GroupKind]map[controllerKey][]*evictee{}
	for _, e := range evictees {
		if kind := e.controller.GroupKind(); e.controller.Name != "" && kind != snapshot.NodeKind {
			if byKind[kind] == nil {
				byKind[kind] = map[controllerKey][]*evictee{}
			}
			k := controllerKey{e.controller.Namespace, e.controller.Name}
			byKind[kind][k] = append(byKind[kind][k], e)
		}
	}
	for kind, owned := range byKind {
		if err := d.readControllersOf(ctx, kind, owned, namespaces); err != nil {
			return err
		}
	}
	return nil
}

type controllerKey struct{ namespace, name string }

func (d *drain) readControllersOf(ctx context.Context, kind schema.GroupKind, owned map[controllerKey][]*evictee, namespaces []string) error {
	entries, err := d.r.List(ctx, snapshot.Query{Kind: kind, Namespaces: namespaces})
	if err != nil {
		return err
	}
	// A kind with no object in these namespaces may be cluster-scoped.
	provesAbsence := len(entries) > 0 && d.r.Manifest().Coverage.Of(kind, namespaces...).State == snapshot.Complete
	entries = slices.DeleteFunc(entries, func(e snapshot.Entry) bool { return owned[controllerKey{e.Namespace, e.Name}] == nil })
	for o, err := range d.r.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return err
		}
		pinned := workload.Template(o).Get("spec.nodeName").Str != ""
		for _, e := range owned[controllerKey{o.Namespace, o.Name}] {
			e.pinned = pinned
		}
		delete(owned, controllerKey{o.Namespace, o.Name})
	}
	if !provesAbsence {
		return nil
	}
	for _, orphans := range owned {
		for _, e := range orphans {
			e.orphaned = "its " + kind.Kind + " " + e.controller.Name + " is gone"
		}
	}
	return nil
}

func (d *drain) readBudgets(ctx context.Context, evictees []*evictee, namespaces []string) error {
	if d.covered(d.r, snapshot.PDBKind, "disruption budgets", namespaces...); d.r.Manifest().Count(snapshot.PDBKind) == 0 {
		return nil
	}
	all, err := d.r.Pods(ctx, snapshot.Query{Namespaces: namespaces}, nil)
	if err != nil {
		return err
	}
	budgets, err := readBudgets(ctx, d.r, namespaces, all)
	if err != nil {
		return err
	}
	byPod := make(map[snapshot.Ref]*evictee, len(evictees))
	for _, e := range evictees {
		byPod[e.Pod] = e
	}
	for _, b := range budgets {
		for _, p := range b.pods {
			if e := byPod[p.Ref]; e != nil {
				e.budgets = append(e.budgets, b)
			}
		}
	}
	return nil
}

// classify sorts pods as the filters of kubectl drain do.
func (e *evictee) classify() {
	switch {
	case metav1.HasAnnotation(e.body.ObjectMeta, corev1.MirrorPodAnnotationKey) || e.controller.GroupKind() == snapshot.NodeKind:
		e.Fate, e.Reason = Stays, "a static pod"
	case e.facts.Finished():
		e.Fate, e.Reason = Ends, "has finished"
	case e.controller.GroupKind() == snapshot.DaemonSetKind && e.orphaned == "":
		e.Fate, e.Reason = Stays, "a DaemonSet's pod"
	case e.facts.Terminating:
		e.Fate, e.Reason = Ends, "is terminating"
	default:
		e.Fate, e.EmptyDirs = Blocked, emptyDirs(e.body)
	}
	if e.controller.Name == "" {
		e.orphaned = "has no controller to replace it"
	}
}

func emptyDirs(pod *corev1.Pod) []string {
	var names []string
	for _, v := range pod.Spec.Volumes {
		if v.EmptyDir != nil {
			names = append(names, v.Name)
		}
	}
	return names
}

// flags returns those that kubectl drain needs on account of this pod.
func (e *evictee) flags() []string {
	daemon := e.controller.GroupKind() == snapshot.DaemonSetKind
	if e.Fate == Stays && daemon {
		return []string{"--ignore-daemonsets"}
	}
	var flags []string
	if e.Fate == Stays || e.facts.Finished() {
		return nil
	}
	if daemon || e.controller.Name == "" {
		flags = append(flags, "--force")
	}
	if len(emptyDirs(e.body)) > 0 {
		flags = append(flags, "--delete-emptydir-data")
	}
	return flags
}

// replacement returns the pod that the controller would create in this one's
// place. Unlike the template, the old pod shows what admission adds.
func (e *evictee) replacement() *corev1.Pod {
	pod := *e.body
	pod.Name, pod.UID, pod.Spec.NodeName = e.Pod.Name, "", ""
	if e.pinned {
		pod.Spec.NodeName = e.From
	}
	return &pod
}
