package ask

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/cluster"
	"cmt/analyze/history"
	"cmt/analyze/listing"
	"cmt/analyze/triage"
	"cmt/analyze/upgrade"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// AnalyzeOptions adjust [Analyze].
type AnalyzeOptions struct {
	triage.Options
	// Only, if set, names the rules to run, as [triage.Choose] takes them.
	Only []string
	// Baseline, if set, keeps only the findings that it does not have. The user knows it as BaselineName.
	Baseline     *cluster.Cluster
	BaselineName string
	// NoHistory keeps earlier snapshots from being read, to date the findings or for a trend.
	NoHistory bool
	// TrendPoints is the most that the Trend may have.
	TrendPoints int
	// FailOn, if set, makes the answer negative if a finding is so severe.
	FailOn triage.Severity
}

// An Analysis is the result of [Analyze].
type Analysis struct {
	*triage.Report
	// Upgrade is set if there is a TargetVersion.
	Upgrade *upgrade.Verdict `json:"upgrade,omitempty"`
	Trend   []history.Point  `json:"-"`
}

// Analyze says what is broken, why, and since when.
func Analyze(ctx context.Context, c *cluster.Cluster, opts AnalyzeOptions) (Answer[Analysis], error) {
	return answer(ctx, c, opts.Namespaces, func(q *question) (a Analysis, err error) {
		if opts.FailOn != "" {
			if err := q.requireNamespaces(ctx, opts.Namespaces); err != nil {
				return a, err
			}
		}
		if opts.Rules, err = triage.Choose(opts.Rules, opts.Only); err != nil {
			return a, UsageError(err.Error())
		}
		if a.Report, err = triage.Analyze(ctx, c, opts.Options); err != nil {
			return a, err
		}
		if a.Only = opts.Only; len(a.Only) > 0 {
			q.note("--rule ran only %s", words.Count(len(opts.Rules), "rule"))
		}
		q.noteSkipped(a.Skipped, opts)
		q.noteUnread()
		q.notePartial()
		if err := q.keepNew(ctx, a.Report, opts); err != nil {
			return a, err
		}
		if err := q.failOn(ctx, a.Report, opts); err != nil {
			return a, err
		}
		q.noteUnconfirmed(a.Unconfirmed, opts.FailOn)
		if opts.TargetVersion != nil {
			if a.Upgrade, err = upgrade.Judge(ctx, c, opts.Options); err != nil {
				return a, err
			}
			a.Upgrade.NoteTrouble(a.Findings)
		}
		if opts.NoHistory {
			return a, nil
		}
		if err := history.Date(ctx, c, a.Findings, opts.Options); err != nil {
			return a, err
		}
		a.Trend, err = history.Trend(ctx, c, opts.TrendPoints, opts.Options)
		return a, err
	})
}

// keepNew leaves out what the baseline has, if there is one.
func (q *question) keepNew(ctx context.Context, report *triage.Report, opts AnalyzeOptions) error {
	if opts.Baseline == nil {
		return nil
	}
	q.caveats = append(q.caveats, Damage(opts.Baseline.Manifest())...)
	fresh, unsure, err := history.NewSince(ctx, opts.Baseline, q.Cluster, report.Findings, opts.Options)
	if err != nil {
		return err
	}
	if unsure > 0 {
		q.note("%s may not be new: %s holds too little to tell", words.Count(unsure, "finding"), opts.BaselineName)
	}
	report.NewSince = &triage.Baseline{Source: opts.BaselineName, Known: len(report.Findings) - len(fresh)}
	report.Findings = fresh
	return nil
}

// noteSkipped names the skipped rules that were asked for by name, or whose type may be misspelt.
func (q *question) noteSkipped(skipped []triage.Skipped, opts AnalyzeOptions) {
	const mostNamed = 3
	var said []string
	for _, s := range skipped {
		ofCustomType := func(r triage.Rule) bool { return r.Name == s.Rule && r.Type != "" }
		if slices.Contains(opts.Only, s.Rule) || slices.ContainsFunc(opts.Rules, ofCustomType) {
			said = append(said, fmt.Sprintf("%s (%s)", s.Rule, s.Reason))
		}
	}
	if len(said) > 0 {
		q.note("skipped %s", words.Some(said, mostNamed))
	}
}

// noteUnconfirmed names what presumed lists leave open. A gate that it could turn is undecided.
func (q *question) noteUnconfirmed(findings []triage.Finding, failOn triage.Severity) {
	const mostNamed = 3
	var subjects []string
	caveat := Note
	for _, f := range findings {
		if f.Severity == triage.Info {
			continue
		}
		subjects = append(subjects, f.Subject.String())
		if failOn != "" && !q.negative && f.Severity.AtLeast(failOn) {
			caveat = NotCaptured
		}
	}
	if len(subjects) > 0 {
		q.caveats.add(caveat, "cannot judge %s by what a list lacks: %s", words.Some(subjects, mostNamed),
			snapshot.WhyPresumed)
	}
}

// WhyOptions adjust [Why].
type WhyOptions struct {
	Selection
	Rules []triage.Rule
	// NoHistory keeps earlier snapshots from being read to date the findings.
	NoHistory bool
}

// Why traces one object's trouble to its cause. The object may be one that is only referred to.
// In its place, the one argument may be a finding's ID, or the beginning of that.
func Why(ctx context.Context, c *cluster.Cluster, opts WhyOptions) (Answer[*triage.Explanation], error) {
	return answer(ctx, c, opts.Namespaces, func(q *question) (*triage.Explanation, error) {
		scope := triage.Options{Rules: opts.Rules, Namespaces: opts.Namespaces}
		explain := q.whyObject
		if len(opts.Args) == 1 && isFindingID(opts.Args[0]) {
			explain = q.whyFinding
		}
		explanation, err := explain(ctx, opts.Selection, scope)
		if err != nil {
			return nil, err
		}
		q.notePartial()
		if err := q.addCalls(ctx, explanation); err != nil || opts.NoHistory {
			return explanation, err
		}
		return explanation, history.Date(ctx, c, explanation.Findings, scope)
	})
}

func (q *question) whyObject(ctx context.Context, s Selection, scope triage.Options) (*triage.Explanation, error) {
	untyped := s.checkTyped()
	if untyped != nil { // As for logs, a name by itself is a pod's.
		s.Args = []string{"pod/" + s.Args[0]}
	}
	found, err := q.find(ctx, s)
	if untyped != nil && (err != nil || len(found.Items) == 0) {
		return nil, untyped
	}
	if err != nil {
		return nil, err
	}
	if !found.Single {
		return nil, UsageError("name one object, as in deploy/web")
	}
	subject, err := q.subjectOf(ctx, found, s.Namespaces)
	if err != nil {
		return nil, err
	}
	explanation, err := triage.Why(ctx, q.Cluster, subject, scope)
	if err == nil && explanation == nil {
		err = cmp.Or(q.require(found), fmt.Errorf("%s is no part of the graph", strings.Join(s.Args, " ")))
	}
	return explanation, err
}

func (q *question) whyFinding(ctx context.Context, s Selection, scope triage.Options) (*triage.Explanation, error) {
	explanation, err := triage.WhyFinding(ctx, q.Cluster, s.Args[0], scope)
	if err == nil && explanation == nil {
		err = fmt.Errorf("no finding of this snapshot has the id %s; 'cmt analyze --all -v' shows the ids", s.Args[0])
	}
	return explanation, err
}

// isFindingID leaves out short words such as "db", which are more likely names.
func isFindingID(arg string) bool {
	const shortest = 4
	return len(arg) >= shortest && strings.Trim(arg, "0123456789abcdef") == ""
}

// subjectOf returns the one object that was asked for, found or not.
func (q *question) subjectOf(ctx context.Context, found *listing.Result, namespaces []string) (snapshot.Ref, error) {
	if len(found.Items) > 0 {
		return found.Items[0].Ref, nil
	}
	ref, _, err := q.namedByPods(ctx, found.Misses[0], namespaces)
	return ref, err
}
