// Package history follows a cluster through the snapshots of a database.
package history

import (
	"context"

	"cmt/analyze/diff"
	"cmt/analyze/health"
	"cmt/analyze/resources"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// Options say how other snapshots are analyzed.
type Options struct {
	// Triage is what the latest was analyzed with. Its Judge is not used.
	Triage triage.Options
	// Health is the table to judge by, in place of the default one.
	Health *health.Table
}

func (o Options) diff() diff.Options {
	return diff.Options{Health: o.Health, NoFindings: true, NoTotals: true}
}

func (o Options) analyze(ctx context.Context, r snapshot.Reader) (*triage.Report, error) {
	o.Triage.Judge = o.diff().Judge(r)
	return triage.Analyze(ctx, r, o.Triage)
}

// blame fills in the Suspects of after's findings.
func (o Options) blame(ctx context.Context, before, after snapshot.Reader, findings []triage.Finding) error {
	report, err := diff.Compare(ctx, before, after, o.diff())
	if err != nil {
		return err
	}
	return diff.Blame(ctx, before, after, report.Changes, findings)
}

// NewSince returns those of after's findings that before lacks, with their
// Suspects. Of these, unsure counts the ones that before could not have shown.
func NewSince(ctx context.Context, before, after snapshot.Reader, findings []triage.Finding, opts Options) (fresh []triage.Finding, unsure int, _ error) {
	earlier, err := opts.analyze(ctx, before)
	if err != nil {
		return nil, 0, err
	}
	if fresh = diff.Except(findings, earlier.Findings); len(fresh) == 0 {
		return nil, 0, nil
	}
	for _, f := range fresh {
		if shown, err := diff.WouldShow(ctx, before, f, after); err != nil {
			return nil, 0, err
		} else if !shown {
			unsure++
		}
	}
	return fresh, unsure, opts.blame(ctx, before, after, fresh)
}

// A Point is the state of a cluster at one snapshot.
type Point struct {
	snapshot.Moment
	Critical  int              `json:"critical"`
	Warnings  int              `json:"warnings"`
	Pods      triage.PodCounts `json:"pods"`
	Resources resources.Sums   `json:"resources"`
	// LowerBound says that the snapshot may lack pods or nodes.
	LowerBound bool `json:"lowerBound"`
}

// Trend returns up to most points, evenly spread from the first snapshot to s.
func Trend(ctx context.Context, s snapshot.Series, most int, opts Options) ([]Point, error) {
	past, err := snapshot.Past(ctx, s)
	if err != nil {
		return nil, err
	}
	points := make([]Point, max(0, min(most, len(past))))
	for i := range points {
		fromEnd := (len(points) - 1 - i) * (len(past) - 1) / max(1, len(points)-1)
		moment := past[len(past)-1-fromEnd]
		r, err := s.At(ctx, moment.Number)
		if err != nil {
			return nil, err
		}
		report, err := opts.analyze(ctx, r)
		if err != nil {
			return nil, err
		}
		counts := map[triage.Severity]int{}
		for _, f := range report.Findings {
			counts[f.Severity]++
		}
		points[i] = Point{moment, counts[triage.Critical], counts[triage.Warning], report.Pods, report.Resources, report.LowerBound}
	}
	return points, nil
}
