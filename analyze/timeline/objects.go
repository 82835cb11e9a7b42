package timeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cmt/analyze/diff"
	"cmt/analyze/health"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// settling is how long after its creation an object's first conditions and edits come.
const settling = 5 * time.Second

// An object is one that is being read.
type object struct {
	snapshot.Object
	entry    snapshot.Entry
	subject  *Subject
	managers []diff.Manager
}

// estimates reports whether a field is worked out from kubectl's text.
func (o object) estimates(path string) bool { return o.entry.Partial && !o.Shows(path) }

func (b *builder) addObjects(ctx context.Context) error {
	for _, entries := range b.entries {
		var revisions []revision
		next := 0
		for body, err := range b.Load(ctx, entries, snapshot.Whole) {
			if err != nil {
				return err
			}
			e := entries[next]
			next++
			o := object{body, e, b.subjects[idOf(e.Ref)], diff.ManagersOf(body)}
			if holdsRevision(e.GroupKind()) && o.subject.Workload != e.Ref {
				revisions = append(revisions, revisionOf(o))
			} else {
				b.addCreation(o)
			}
			b.addDeletion(o)
			b.addEdits(o)
			if e.GroupKind() == snapshot.PodKind {
				b.addPod(o)
			} else {
				b.addConditions(o, o.Conditions())
			}
		}
		b.addRollouts(revisions)
	}
	return nil
}

func (b *builder) addCreation(o object) {
	created := Occurrence{
		Subject: o.subject, entryType: Created, Time: o.entry.Created, Message: "created", key: "object",
		estimated: o.estimates("metadata.creationTimestamp"),
	}
	if len(o.entry.Owners) == 0 {
		created.weight = notable
	}
	if o.entry.GroupKind() == snapshot.PodKind || o.subject.Workload != o.entry.Ref {
		created.key = o.Kind
	}
	for _, m := range o.managers {
		if m.Subresource == "" && m.At.Equal(o.entry.Created) && len(o.entry.Owners) == 0 {
			created.Message = "created by " + m.Name
		}
	}
	b.add(created)
}

func (b *builder) addDeletion(o object) {
	if !o.entry.Deleting {
		return
	}
	// The timestamp is that of the end of the grace period.
	grace := time.Duration(o.Get("metadata.deletionGracePeriodSeconds").Int()) * time.Second
	message := "deletion began"
	var finalizers []string
	for _, f := range o.Get("metadata.finalizers").Array() {
		finalizers = append(finalizers, f.Str)
	}
	if len(finalizers) > 0 {
		message += "; it waits for " + words.Some(finalizers, 2)
	}
	b.add(Occurrence{
		Subject: o.subject, entryType: Deleted, Time: o.Get("metadata.deletionTimestamp").Time().Add(-grace),
		Message: message, weight: deliberate, estimated: o.estimates("metadata.deletionTimestamp"),
	})
}

// addEdits tells of each manager's last write. Which of its fields that changed is not recorded.
func (b *builder) addEdits(o object) {
	for _, m := range o.managers {
		byHand := diff.IsByHand(m.Name)
		// Before 1.22, a write to the status names no subresource.
		ofStatus := m.Subresource == "status" || m.Fields.Get("f:status").Exists()
		switch {
		case !m.At.After(o.entry.Created), b.told[fact{object: idOf(o.Ref), second: m.At.Unix()}]:
			continue
		case !byHand && (ofStatus || m.At.Sub(o.entry.Created) <= settling || o.subject.Workload != o.entry.Ref):
			continue
		case strings.Contains(m.Fields.Raw, "control-plane.alpha.kubernetes.io/leader"):
			continue // A lock, which is renewed all the time.
		case isHousekeeping(m):
			continue
		}
		edit := Occurrence{
			Subject: o.subject, entryType: Change, Time: m.At, Message: "edited by " + cmp.Or(m.Name, "a client"),
		}
		content, metadata := ownedFields(m.Fields)
		if owned := slices.Concat(content, metadata); len(owned) > 0 {
			edit.Message += ", which owns " + words.Some(owned, 3)
		}
		switch {
		case byHand:
			edit.weight = deliberate
		case len(content) > 0:
			edit.key, edit.weight = m.Name, notable
		default:
			edit.key = m.Name
		}
		b.add(edit)
	}
}

// isHousekeeping reports whether a write is Kubernetes' own routine, such as binding a volume.
// Scaling a workload and tainting a node are not.
func isHousekeeping(m diff.Manager) bool {
	return slices.Contains([]string{"kube-controller-manager", "kube-scheduler", "kubelet"}, m.Name) &&
		!m.Fields.Get("f:spec.f:replicas").Exists() && !m.Fields.Get("f:spec.f:taints").Exists()
}

// ownedFields lists the paths in a field set, as far down as each leads to just one field.
func ownedFields(set gjson.Result) (content, metadata []string) {
	for key, members := range set.ForEach {
		top := strings.TrimPrefix(key.Str, "f:")
		paths := fieldsBelow(members)
		for i, path := range paths {
			paths[i] = top + path
		}
		if len(paths) == 0 {
			paths = []string{top}
		}
		if top == "metadata" {
			metadata = paths
		} else {
			content = append(content, paths...)
		}
	}
	return content, metadata
}

func fieldsBelow(set gjson.Result) (paths []string) {
	for key, members := range set.ForEach {
		var step string
		switch kind, name, _ := strings.Cut(key.Str, ":"); kind {
		case "f":
			step = "." + name
		case "k":
			step = "[" + gjson.Get(name, "@values.0").String() + "]"
		default:
			continue
		}
		if below := fieldsBelow(members); len(below) == 1 {
			step += below[0]
		}
		paths = append(paths, step)
	}
	return paths
}

// addConditions gives one occurrence for the conditions that changed at one time.
func (b *builder) addConditions(o object, conditions snapshot.Conditions) {
	conditions = slices.DeleteFunc(conditions, func(c snapshot.Condition) bool {
		isInitial := c.Since.Sub(o.entry.Created) <= settling && !health.IsAdverse(c)
		return c.Since.IsZero() || c.Since.Before(b.Since) || isInitial ||
			c.Message != "" && b.told[fact{object: idOf(o.Ref), message: c.Message}]
	})
	for _, together := range groupBy(conditions, func(c snapshot.Condition) int64 { return c.Since.Unix() }) {
		lead := slices.IndexFunc(together, health.IsAdverse)
		adverse := lead >= 0
		if !adverse {
			lead = max(0, slices.IndexFunc(together, func(c snapshot.Condition) bool { return c.Type == "Ready" }))
		}
		c := together[lead]
		var others []string
		for _, other := range slices.Delete(together, lead, lead+1) {
			others = append(others, other.Type+"="+other.Status)
		}
		changed := Occurrence{
			Subject: o.subject, entryType: Condition, Time: c.Since, Message: c.String(), Warning: adverse,
			key: c.Type + "=" + c.Status + c.Reason, estimated: o.estimates("status.conditions.lastTransitionTime"),
		}
		if len(others) > 0 {
			changed.Message += " (also " + words.Some(others, 2) + ")"
		}
		if o.GroupKind() == snapshot.NodeKind && c.Type == "Ready" {
			changed.weight = grave
		}
		b.add(changed)
	}
}
