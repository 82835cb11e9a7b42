package cli

import (
	"context"

	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/history"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/report/page"
	"cmt/snapshot"
)

// writePage prints a report as HTML, with the trend that leads up to it.
func (o *analyzeOptions) writePage(ctx context.Context, s snapshot.Series, report *triage.Report) error {
	judge, err := o.judge(s.Manifest())
	if err != nil {
		return err
	}
	subject := page.Subject{Reader: s, Report: report, Namespaces: o.triage.Namespaces, Judge: judge}
	past, err := snapshot.Past(ctx, s)
	if err != nil {
		return err
	}
	if len(past) > 1 && !o.noHistory {
		opts := history.Options{Triage: o.triage}
		if opts.Health, err = o.healthTable(); err != nil {
			return err
		}
		if subject.Trend, err = history.Trend(ctx, s, page.TrendPoints(s.Manifest()), opts); err != nil {
			return err
		}
	}
	return page.Write(ctx, o.out, subject)
}

// writePage prints a comparison as HTML, in front of the report on its later side.
func (o *diffOptions) writePage(ctx context.Context, before, after snapshot.Reader, changes *diff.Report) error {
	judge, err := o.judge(after.Manifest())
	if err != nil {
		return err
	}
	table, err := o.healthTable()
	if err != nil {
		return err
	}
	report := changes.Findings.After
	if report == nil {
		opts := triage.Options{Rules: rules.All(), Namespaces: o.diff.Namespaces}
		if report, err = triage.Analyze(ctx, cluster.New(after, cluster.Options{Health: table}), opts); err != nil {
			return err
		}
	}
	return page.Write(ctx, o.out, page.Subject{
		Reader: after, Report: report, Namespaces: o.diff.Namespaces, Judge: judge,
		Comparison: &page.Comparison{Before: before.Manifest(), Report: changes},
	})
}
