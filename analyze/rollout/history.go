package rollout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/diff/fields"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
)

// A History holds the revisions that a workload's controller has kept.
type History struct {
	Object snapshot.Ref `json:"object"`
	// Revisions has the oldest first.
	Revisions []Revision `json:"revisions"`
	workload  snapshot.Object
}

// A Revision is one of the pod templates that a workload has had.
type Revision struct {
	Number int64 `json:"revision"`
	// Object is the ReplicaSet or ControllerRevision that holds it. A rollback
	// gives an old one a new number, and leaves Created as it was.
	Object      snapshot.Ref `json:"object"`
	Created     time.Time    `json:"created,omitzero"`
	ChangeCause string       `json:"changeCause"`
	// Previous is the revision that Changes are counted from, and 0 for the oldest.
	Previous int64           `json:"previous,omitzero"`
	Changes  []fields.Change `json:"changes"`
	// Template is the pod template's JSON.
	Template    string `json:"-"`
	annotations gjson.Result
}

// RevisionKind returns the kind of the objects that hold a workload's revisions.
func RevisionKind(workload snapshot.Ref) schema.GroupKind {
	if workload.GroupKind() == snapshot.DeploymentKind {
		return snapshot.ReplicaSetKind
	}
	return snapshot.ControllerRevisionKind
}

// HistoryOf returns the revisions that r holds. They are all that the cluster
// had only if r's list of [RevisionKind] is complete.
func HistoryOf(ctx context.Context, r snapshot.Reader, workload snapshot.Entry) (*History, error) {
	if err := checkKind(workload.Ref); err != nil {
		return nil, err
	}
	h := &History{Object: workload.Ref}
	var err error
	if h.workload, err = snapshot.LoadOne(ctx, r, workload, snapshot.Lean); err != nil {
		return nil, err
	}
	entries, err := r.List(ctx, snapshot.Query{Kind: RevisionKind(workload.Ref), Namespaces: []string{workload.Namespace}})
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e snapshot.Entry) bool { return !owns(workload, e) })
	for o, err := range r.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		if revision := RevisionIn(o); revision.Number > 0 {
			h.Revisions = append(h.Revisions, revision)
		}
	}
	slices.SortStableFunc(h.Revisions, func(a, b Revision) int { return cmp.Compare(a.Number, b.Number) })
	for i := 1; i < len(h.Revisions); i++ {
		before, after := h.Revisions[i-1], &h.Revisions[i]
		after.Previous = before.Number
		after.Changes = fields.CompareTemplates(gjson.Parse(before.Template), gjson.Parse(after.Template))
	}
	return h, nil
}

// owns goes by name only where a source has no UIDs.
func owns(workload, e snapshot.Entry) bool {
	return slices.ContainsFunc(e.Owners, func(owner metav1.OwnerReference) bool {
		return owner.Kind == workload.Kind && owner.Name == workload.Name &&
			(owner.UID == workload.UID || owner.UID == "" || workload.UID == "")
	})
}

// RevisionIn reads a ReplicaSet or a ControllerRevision by itself, and so gives
// no Previous or Changes.
func RevisionIn(o snapshot.Object) Revision {
	annotations := o.Get("metadata.annotations")
	revision := Revision{
		Object: o.Ref, annotations: annotations, Created: o.Get("metadata.creationTimestamp").Time(),
		ChangeCause: annotations.Get(gjson.Escape("kubernetes.io/change-cause")).Str,
		Number:      o.Get("revision").Int(), Template: workload.Template(o).Raw,
	}
	if o.GroupKind() == snapshot.ReplicaSetKind {
		revision.Number = annotations.Get(gjson.Escape("deployment.kubernetes.io/revision")).Int()
	}
	return revision
}

// Find returns the revision that has a number.
func (h *History) Find(number int64) (Revision, error) {
	const mostNamed = 12
	var kept []string
	for _, revision := range h.Revisions {
		if revision.Number == number {
			return revision, nil
		}
		kept = append(kept, strconv.FormatInt(revision.Number, 10))
	}
	return Revision{}, fmt.Errorf("%s has no revision %d in the snapshot; it has %s", h.Object, number, cmp.Or(words.Some(kept, mostNamed), "none"))
}
