package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/fields"

	"cmt/analyze/diff"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// requireNamespaces is for a gate, which must not pass for having looked in the
// wrong place. A namespace that the cluster lacks is an error, and one of which
// nothing was captured leaves the answer incomplete.
func (q *question) requireNamespaces(ctx context.Context, namespaces []string) error {
	absent, err := absentNamespaces(ctx, q.Cluster, namespaces)
	if err != nil || len(absent) == 0 {
		return err
	}
	q.caveats = slices.DeleteFunc(q.caveats, func(c Caveat) bool { return slices.Contains(absent, c) })
	if q.Covered(snapshot.NamespaceKind) {
		return errors.New(absent[0].Message)
	}
	for _, c := range absent {
		q.caveats.add(Warning, "%s", c.Message)
	}
	q.incomplete = true
	return nil
}

// failOn applies FailOn. A lack of findings proves nothing unless the pods were there to be judged.
func (q *question) failOn(ctx context.Context, report *triage.Report, opts AnalyzeOptions) error {
	if opts.FailOn == "" {
		return nil
	}
	severe := func(f triage.Finding) bool { return f.Severity.AtLeast(opts.FailOn) }
	if q.negative = slices.ContainsFunc(report.Findings, severe); q.negative {
		return nil
	}
	why, err := q.podsUnseen(ctx, opts.Namespaces)
	if why == "" && len(report.Undecided) > 0 {
		why = fmt.Sprintf("the source has no clock to say whether %s is stuck", report.Undecided[0])
	}
	if why == "" && len(report.Skipped) == len(opts.Rules) {
		why = "each rule was skipped"
	}
	if why != "" {
		q.caveats.add(NotCaptured, "--fail-on cannot tell, since %s", why)
	}
	return err
}

// podsUnseen says why the trouble of some pods would not show, or returns "".
func (q *question) podsUnseen(ctx context.Context, namespaces []string) (string, error) {
	m, all := q.Manifest(), q.Coverage(snapshot.PodKind)
	if m.Objects() == 0 && all.State == snapshot.NotTaken {
		return "the source holds no objects", nil
	}
	if m.Origin == snapshot.PlainOrigin && all.State == snapshot.NotTaken && all.Reason == "" {
		// In manifests, or a dump of other kinds, nobody set out to list pods.
		if len(Damage(m)) > 0 {
			return "a part of the source was lost", nil
		}
		return "", nil
	}
	for _, namespace := range namespaces {
		if pods := q.Coverage(snapshot.PodKind, namespace); pods.State != snapshot.Complete {
			return fmt.Sprintf("pods were %s in namespace %s: %s", uncaptured(pods), namespace, pods.Why()), nil
		}
	}
	// A source may hold only some namespaces, as long as it meant to.
	lost := func(l snapshot.Listing) bool {
		return l.GroupKind() == snapshot.PodKind && (l.Missed() || l.State == snapshot.Filtered)
	}
	if len(namespaces) == 0 && (all.Lacking() || slices.ContainsFunc(m.Coverage, lost)) {
		return fmt.Sprintf("pods were %s: %s", uncaptured(all), all.Why()), nil
	}
	blank, err := q.Pods(ctx, snapshot.Query{Namespaces: namespaces}, fields.OneTermEqualSelector("status.phase", ""))
	blank = slices.DeleteFunc(blank, func(p snapshot.Pod) bool { return p.Ready || p.Failing })
	if len(blank) > 0 {
		return fmt.Sprintf("there is no status for %s, such as %s", words.Count(len(blank), "pod"), blank[0].Ref), nil
	}
	return "", err
}

func uncaptured(l snapshot.Listing) string {
	if l.Lacking() {
		return "not captured"
	}
	return "not all captured"
}

// qualifyNoChanges keeps a comparison that could not see from passing for one that saw no change.
func (q *question) qualifyNoChanges(report *diff.Report, before *snapshot.Manifest, opts diff.Options) {
	sides := []*snapshot.Manifest{before, q.Manifest()}
	q.incomplete = q.incomplete || len(report.NotCompared) > 0
	note := func(format string, args ...any) {
		if c := (Caveat{Note, fmt.Sprintf(format, args...)}); !slices.Contains(q.caveats, c) {
			q.caveats = append(q.caveats, c)
		}
		q.incomplete = true
	}
	for _, m := range sides {
		q.incomplete = q.incomplete || len(Damage(m)) > 0
		if m.Objects() == 0 && !slices.ContainsFunc(m.Coverage, snapshot.Listing.Taken) {
			note("a side holds no objects, and logs are not compared")
		}
		for _, gap := range m.Coverage.Gaps(func(l snapshot.Listing) bool { return opts.Misses(m.Coverage, l) }) {
			note("not captured and so not compared, %s", gap)
		}
	}
	for _, kind := range opts.Kinds {
		holds := func(m *snapshot.Manifest) bool {
			return m.Count(kind) > 0 || m.Coverage.Of(kind, opts.Namespaces...).State != snapshot.NotTaken
		}
		if !slices.ContainsFunc(sides, holds) {
			note("neither side holds a list of %s", kind.Kind)
		}
	}
}
