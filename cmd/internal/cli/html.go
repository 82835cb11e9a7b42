package cli

import (
	"context"

	"cmt/analyze/diff"
	"cmt/analyze/history"
	"cmt/analyze/triage"
	"cmt/report/page"
	"cmt/snapshot"
)

// writePage prints a report as HTML, with the trend that leads up to it.
func (o *analyzeOptions) writePage(ctx context.Context, s snapshot.Series, report *triage.Report) error {
	subject := page.Subject{Reader: s, Report: report, Namespaces: o.triage.Namespaces, Judge: o.triage.Judge}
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
	report := changes.Findings.After
	if report == nil {
		if report, err = triage.Analyze(ctx, after, triage.Options{Namespaces: o.diff.Namespaces, Judge: judge}); err != nil {
			return err
		}
	}
	return page.Write(ctx, o.out, page.Subject{
		Reader: after, Report: report, Namespaces: o.diff.Namespaces, Judge: judge,
		Comparison: &page.Comparison{Before: before.Manifest(), Report: changes},
	})
}
