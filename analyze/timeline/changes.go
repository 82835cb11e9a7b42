package timeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/diff"
	"cmt/analyze/diff/fields"
	"cmt/analyze/health"
	"cmt/analyze/history"
	"cmt/analyze/rollout"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

func holdsRevision(kind schema.GroupKind) bool {
	return kind == snapshot.ReplicaSetKind || kind == snapshot.ControllerRevisionKind
}

type revision struct {
	rollout.Revision
	workload snapshot.Ref
	// written is when its controller last wrote more than its status.
	written time.Time
	partial bool
}

func revisionOf(o object) revision {
	r := revision{Revision: rollout.RevisionIn(o.Object), workload: o.subject.Workload, partial: o.entry.Partial}
	for _, m := range o.managers {
		if m.Subresource == "" && m.At.After(r.written) {
			r.written = m.At
		}
	}
	return r
}

func (b *builder) addRollouts(all []revision) {
	for _, own := range groupBy(all, func(r revision) id { return idOf(r.workload) }) {
		subject := b.subject(own[0].workload)
		if subject == nil {
			continue
		}
		// Where kubectl's text gives no numbers, ages give the order.
		numbered := !slices.ContainsFunc(own, func(r revision) bool { return r.Number == 0 })
		slices.SortStableFunc(own, func(a, b revision) int {
			if numbered {
				return cmp.Compare(a.Number, b.Number)
			}
			return a.Created.Compare(b.Created)
		})
		for i, r := range own {
			if i > 0 {
				b.add(rolloutOf(subject, own[i-1], r))
			} else if r.Number > 1 {
				b.add(rolloutOf(subject, revision{}, r))
			}
		}
	}
}

func rolloutOf(subject *Subject, before, r revision) Occurrence {
	o := Occurrence{Subject: subject, entryType: Rollout, Time: r.Created, weight: deliberate, estimated: r.partial}
	o.Message = "rollout to " + r.Object.Name
	if r.Number > 0 {
		o.Message = fmt.Sprintf("rollout of revision %d", r.Number)
	}
	// A rollback takes up an old revision again, which keeps its time of creation.
	if r.Created.Before(before.Created) && !r.Created.IsZero() {
		o.Message += ", a rollback"
		o.Time = slices.MaxFunc([]time.Time{r.written, before.Created}, time.Time.Compare)
		o.estimated = true
	}
	// A table shows less of a template than a description, and that less than JSON.
	if before.Template != "" && r.Template != "" {
		changes := fields.CompareTemplates(gjson.Parse(before.Template), gjson.Parse(r.Template))
		if before.partial || r.partial {
			oneSided := func(c fields.Change) bool { return c.Before == nil || c.After == nil }
			changes = slices.DeleteFunc(changes, oneSided)
		}
		o.Message = words.Joined(o.Message, summarize(changes))
	}
	if r.ChangeCause != "" && r.ChangeCause != before.ChangeCause {
		o.Message += " (" + r.ChangeCause + ")"
	}
	return o
}

// summarize names the changes that most often break things, and counts the rest.
func summarize(changes []fields.Change) string {
	changes = slices.Clone(changes)
	fields.SortByWeight(changes)
	summaries := make([]string, len(changes))
	for i, c := range changes {
		summaries[i] = c.Summary()
	}
	return words.Some(summaries, 2)
}

// addHistory adds what changed from snapshot to snapshot.
func (b *builder) addHistory(ctx context.Context) error {
	past, err := b.Past(ctx)
	first := slices.IndexFunc(past, func(m snapshot.Meta) bool { return !m.CapturedAt.Before(b.Since) })
	if err != nil || len(past) < 2 || first < 0 || b.Snapshots == 1 {
		return err
	}
	last := min(len(past)-first+1, cmp.Or(b.Snapshots, len(past)))
	h, err := history.Of(ctx, b.Cluster, last, diff.Options{Namespaces: b.namespaces})
	if err != nil {
		return err
	}
	for _, step := range h.Steps {
		for _, c := range step.Changes {
			b.addChange(c, step.CapturedAt)
		}
	}
	return nil
}

func (b *builder) addChange(c diff.Change, captured time.Time) {
	subject := b.subject(c.Object)
	if subject == nil || c.OnlyIn != "" {
		return
	}
	o := Occurrence{Subject: subject, Time: cmp.Or(c.At, captured), estimated: c.At.IsZero(), weight: deliberate}
	by := strings.TrimRight(" "+c.Byline(), " ")
	edits := slices.DeleteFunc(slices.Clone(c.Fields), func(f fields.Change) bool { return f.Path.Under("status") })
	switch {
	case c.Action == diff.Removed:
		o.entryType, o.Message = Deleted, "deleted"
		b.add(o)
	case c.Action == diff.Added && !subject.present:
		o.entryType, o.Message, o.key = Created, "created"+by, "object"
		b.add(o)
	case c.Action == diff.Modified && (len(edits) > 0 || c.Recreated):
		o.entryType, o.Message = Change, words.Joined(c.Verb()+by, summarize(edits))
		b.told[fact{object: idOf(c.Object), second: c.At.Unix()}] = true
		b.add(o)
	}
	if h := c.Health; h != nil && h.Before != "" {
		b.add(Occurrence{
			Subject: subject, entryType: Condition, Time: captured, estimated: true, weight: notable,
			Message: words.Joined(fmt.Sprintf("health went from %s to %s", h.Before, h.After), h.Message),
			Warning: h.After == health.Degraded,
		})
	}
}
