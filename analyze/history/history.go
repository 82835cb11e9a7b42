// Package history follows a cluster through the snapshots of a database.
package history

import (
	"context"

	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/health"
	"cmt/analyze/resources"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// Options say how other snapshots are analyzed.
type Options struct {
	// Triage is what the latest was analyzed with.
	Triage triage.Options
	// Health is the table to judge by, in place of the default one.
	Health *health.Table
}

func (o Options) diff() diff.Options {
	return diff.Options{Health: o.Health}
}

func (o Options) analyze(ctx context.Context, r snapshot.Reader) (*triage.Report, error) {
	return triage.Analyze(ctx, cluster.New(r, cluster.Options{Health: o.Health}), o.Triage)
}

// NewSince returns those of after's findings that before lacks, with their
// Suspects. Of these, unsure counts the ones that before could not have shown.
func NewSince(ctx context.Context, before, after snapshot.Reader, findings []triage.Finding, opts Options) (fresh []triage.Finding, unsure int, _ error) {
	earlier, err := opts.analyze(ctx, before)
	if err != nil {
		return nil, 0, err
	}
	compared, err := diff.CompareFindings(ctx, before, after, earlier.Findings, findings, opts.diff())
	if err != nil {
		return nil, 0, err
	}
	troubled := sets.New[snapshot.Ref]()
	for _, f := range earlier.Findings {
		if f.Severity != triage.Info {
			troubled.Insert(f.Subject).Insert(f.Affected...)
		}
	}
	sure, doubtful := byID(compared.New), byID(compared.NotCompared)
	for _, f := range findings {
		switch {
		case sure[f.ID] != nil:
			fresh = append(fresh, *sure[f.ID])
		case doubtful[f.ID] != nil && !troubled.Has(f.Subject) && !troubled.HasAny(f.Affected...):
			fresh, unsure = append(fresh, f), unsure+1
		}
	}
	return fresh, unsure, nil
}

func byID(findings []triage.Finding) map[string]*triage.Finding {
	index := make(map[string]*triage.Finding, len(findings))
	for i := range findings {
		index[findings[i].ID] = &findings[i]
	}
	return index
}

// A Point is the state of a cluster at one snapshot.
type Point struct {
	snapshot.Meta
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
		meta := past[len(past)-1-fromEnd]
		r, err := s.At(ctx, meta.Number)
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
		points[i] = Point{meta, counts[triage.Critical], counts[triage.Warning], report.Pods, report.Resources, report.LowerBound}
	}
	return points, nil
}
