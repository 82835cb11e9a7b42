package events

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/event"
)

// Killing is the reason of the one Normal Event that tells of a fault: a probe's kill.
const Killing = "Killing"

// Warnings holds the Events of type Warning, and probes' kills, by their object.
type Warnings struct {
	byObject map[objectKey][]warning
	// scaleUps holds the newest Event in which a node autoscaler says what it does for a pod.
	scaleUps map[objectKey]event.Facts
}

// An objectKey has no group, since the kubelet's Events name none.
type objectKey struct{ kind, namespace, name string }

func keyOf(r snapshot.Ref) objectKey { return objectKey{r.Kind, r.Namespace, r.Name} }

type warning struct {
	event.Facts
	uid string
}

// ReadWarnings reads the warnings of a snapshot.
func ReadWarnings(ctx context.Context, r snapshot.Reader) (*Warnings, error) {
	entries, err := r.List(ctx, snapshot.Query{Kind: snapshot.EventKind})
	if err != nil {
		return nil, err
	}
	read := make([]*warning, len(entries))
	err = snapshot.ScanEach(ctx, r, snapshot.Pointers(entries), func(i int, o snapshot.Borrowed) {
		// Most Events are Normal, and not worth decoding.
		if o.Contains(corev1.EventTypeWarning, livenessKill, startupKill, "ScaleUp", "karpenter") {
			read[i] = &warning{event.Read(o.Object()), o.Get("involvedObject.uid").Str}
		}
	})
	if err != nil {
		return nil, err
	}
	all, scaleUps := map[objectKey][]warning{}, map[objectKey]event.Facts{}
	for _, w := range slices.DeleteFunc(read, func(w *warning) bool { return w == nil }) {
		key := keyOf(w.About)
		if isScaleUp(w.Facts) && !w.LastSeen.Before(scaleUps[key].LastSeen) {
			scaleUps[key] = w.Facts
		}
		if w.Type == corev1.EventTypeWarning || isProbeKill(w.Facts) {
			all[key] = append(all[key], *w)
		}
	}
	for _, list := range all {
		slices.SortStableFunc(list, func(a, b warning) int { return b.LastSeen.Compare(a.LastSeen) })
	}
	return &Warnings{all, scaleUps}, nil
}

const livenessKill, startupKill = " failed liveness probe", " failed startup probe"

func isProbeKill(e event.Facts) bool {
	return e.Reason == Killing && (strings.Contains(e.Message, livenessKill) || strings.Contains(e.Message, startupKill))
}

func isScaleUp(e event.Facts) bool {
	return slices.Contains([]string{"TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp"}, e.Reason) ||
		e.Source == "karpenter" && (e.Reason == "Nominated" || e.Reason == "FailedScheduling")
}

// ScaleUp returns the last word of Karpenter or the cluster autoscaler on a pod, which may be a Normal Event.
func (ws *Warnings) ScaleUp(pod snapshot.Ref) event.Facts { return ws.scaleUps[keyOf(pod)] }

// Of returns an object's warnings that have one of the reasons, or any, newest
// first. Those of an earlier object of the same name are left out.
func (ws *Warnings) Of(o snapshot.Entry, reasons ...string) []event.Facts {
	var own []event.Facts
	for _, w := range ws.byObject[keyOf(o.Ref)] {
		// The kubelet gives a node's name as its UID.
		namesake := o.UID != "" && w.uid != "" && w.uid != string(o.UID) && w.uid != o.Name
		if !namesake && (len(reasons) == 0 || slices.Contains(reasons, w.Reason)) {
			own = append(own, w.Facts)
		}
	}
	return own
}

// Objects returns what the warnings are about, by namespace, kind and name.
func (ws *Warnings) Objects() []snapshot.Ref {
	var refs []snapshot.Ref
	for _, list := range ws.byObject {
		refs = append(refs, list[0].About)
	}
	slices.SortFunc(refs, func(a, b snapshot.Ref) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return refs
}
