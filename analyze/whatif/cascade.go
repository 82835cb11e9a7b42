package whatif

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
)

// routineFinalizers are those that Kubernetes itself removes in good time, or
// whose conditions are judged here.
var routineFinalizers = []string{
	"foregroundDeletion", "orphan", "batch.kubernetes.io/job-tracking", "customresourcecleanup.apiextensions.k8s.io",
	"kubernetes.io/pvc-protection", "kubernetes.io/pv-protection", "kubernetes.io/pv-controller",
}

func (d *deletion) remove(n, cause *graph.Node, reason string) {
	if n.Presence == graph.Present && d.deleted[n] == nil {
		d.order, d.deleted[n] = append(d.order, n), &removal{cause: cause, reason: reason}
	}
}

// cascade follows the deletion in waves. Claims and volumes come after all else,
// since whether they are held depends on which pods and claims remain.
func (d *deletion) cascade(ctx context.Context) error {
	var storage []*graph.Node
	for done := 0; done < len(d.order) || len(storage) > 0; {
		wave := slices.DeleteFunc(slices.Clone(d.order[done:]), func(n *graph.Node) bool {
			late := n.GroupKind() == snapshot.PVCKind || n.GroupKind() == snapshot.PVKind
			if late {
				storage = append(storage, n)
			}
			return late
		})
		if done = len(d.order); len(wave) == 0 {
			wave, storage = storage, nil
		}
		entries := make([]snapshot.Entry, len(wave))
		for i, n := range wave {
			entries[i] = *n.Entry
		}
		for o, err := range d.c.Load(ctx, entries, snapshot.Lean) {
			if err != nil {
				return err
			}
			if err := d.follow(ctx, wave[0], o); err != nil {
				return err
			}
			wave = wave[1:]
		}
	}
	return nil
}

// follow removes what goes with n, whose body is o.
func (d *deletion) follow(ctx context.Context, n *graph.Node, o snapshot.Object) error {
	removal := d.deleted[n]
	for _, finalizer := range o.Get("metadata.finalizers").Array() {
		if !slices.Contains(routineFinalizers, finalizer.Str) {
			removal.finalizers = append(removal.finalizers, finalizer.String())
		}
	}
	removal.history = n.Pod != nil && n.Pod.Finished() || n.GroupKind() == snapshot.ControllerRevisionKind ||
		n.GroupKind() == snapshot.ReplicaSetKind && workload.ReplicasOf(o).Desired == 0
	if removal.held = d.holder(n); removal.held != "" {
		return nil
	}
	for e := range d.g.Out(n) {
		switch kind := n.GroupKind(); {
		case e.Type == graph.Owns:
			d.collect(e)
		case e.Type == graph.HasEndpoints && e.To.GroupKind() == snapshot.EndpointsKind, e.Type == graph.Composes:
			d.remove(e.To, n, "goes with "+nameOf(n))
		case e.Type == graph.Manages && !o.Get("spec.suspend").Bool() &&
			(kind.Kind == "HelmRelease" || o.Get("spec.prune").Bool()):
			d.prune(e.To, n)
		case e.Type == graph.BoundTo && e.To.Presence == graph.Present && !e.Reversed:
			if err := d.reclaim(ctx, n, e.To); err != nil {
				return err
			}
		}
	}
	d.followContents(n)
	return nil
}

// followContents removes the objects of a Namespace or CRD, and the pods of a Node.
func (d *deletion) followContents(n *graph.Node) {
	if n.GroupKind() == snapshot.NamespaceKind {
		for _, other := range d.g.Nodes() {
			if other.Namespace == n.Name {
				d.remove(other, n, "in "+nameOf(n))
			}
		}
	}
	for e := range d.g.In(n) {
		if e.Type == graph.InstanceOf {
			d.remove(e.From, n, "defined by "+nameOf(n))
		} else if e.Type == graph.RunsOn && e.From.Pod != nil {
			d.remove(e.From, n, "on "+nameOf(n))
		}
	}
}

// collect does as the garbage collector: an object goes with its last owner.
func (d *deletion) collect(owns graph.Edge) {
	for e := range d.g.In(owns.To) {
		removal := d.deleted[e.From]
		if e.Type == graph.Owns && e.From.Presence != graph.Missing && (removal == nil || removal.held != "") {
			if d.kept[owns.To] = "also owned by " + nameOf(e.From); e.From.Presence == graph.NotCaptured {
				d.kept[owns.To] += ", which was not captured"
			}
			return
		}
	}
	if owns.To.Presence == graph.NotCaptured {
		// It is known only as the owner of others, which go with it.
		for e := range d.g.Out(owns.To) {
			d.remove(e.To, owns.From, "owned by "+nameOf(owns.To))
		}
	}
	d.remove(owns.To, owns.From, "owned by "+nameOf(owns.From))
}

// prune removes what a Flux object has applied, by itself or through a Helm release.
func (d *deletion) prune(applied, by *graph.Node) {
	if applied.Presence != graph.External {
		if applied.Labels.Get("kustomize.toolkit.fluxcd.io/prune") != "disabled" {
			d.remove(applied, by, "applied by "+nameOf(by))
		}
		return
	}
	for e := range d.g.Out(applied) {
		if e.Type == graph.Manages {
			d.prune(e.To, by)
		}
	}
}

// holder says what keeps a claim or volume from going, or is empty.
func (d *deletion) holder(n *graph.Node) string {
	var users []string
	for e := range d.g.In(n) {
		switch removal := d.deleted[e.From]; {
		case removal != nil && removal.held == "" || e.From.Presence != graph.Present:
		case n.GroupKind() == snapshot.PVKind && e.Type == graph.BoundTo:
			return "stays Terminating while claim " + e.From.Namespace + "/" + e.From.Name + " is bound to it"
		case n.GroupKind() == snapshot.PVCKind && e.From.Pod != nil && e.From.Pod.Node != "":
			users = appendNew(users, e.From.Name)
		}
	}
	if len(users) > 0 {
		return "stays Terminating while in use by pod " + words.Some(users, mostNamed)
	}
	return ""
}

func (d *deletion) reclaim(ctx context.Context, claim, volume *graph.Node) error {
	o, err := snapshot.LoadOne(ctx, d.c, *volume.Entry, snapshot.Lean)
	if err != nil {
		return err
	}
	what := o.Get("spec.capacity.storage").String() + " of claim " + claim.Name
	switch policy := corev1.PersistentVolumeReclaimPolicy(o.Get("spec.persistentVolumeReclaimPolicy").Str); policy {
	case corev1.PersistentVolumeReclaimDelete:
		d.remove(volume, claim, "bound to "+nameOf(claim))
		fallthrough
	case corev1.PersistentVolumeReclaimRecycle:
		d.DataLost = append(d.DataLost, Effect{volume.Ref, what + ": its reclaim policy is " + string(policy)})
	default:
		d.kept[volume] = what + ": its reclaim policy is Retain, so it is Released with its data"
	}
	return nil
}
