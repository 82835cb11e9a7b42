// Package history follows a cluster through the snapshots of a database.
package history

import (
	"context"

	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/resources"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// analyze keeps only the report, so that one snapshot's graph is held at a time.
func analyze(ctx context.Context, c *cluster.Cluster, opts triage.Options) (*triage.Report, error) {
	defer c.Release()
	return triage.Analyze(ctx, c, opts)
}

// NewSince returns those of after's findings that before lacks, with their
// Suspects. Of these, unsure counts the ones that before could not have shown.
func NewSince(
	ctx context.Context, before, after *cluster.Cluster, findings []triage.Finding, opts triage.Options,
) (fresh []triage.Finding, unsure int, _ error) {
	after.Release()
	earlier, err := analyze(ctx, before, opts)
	if err != nil {
		return nil, 0, err
	}
	compared, err := diff.CompareFindings(ctx, before, after, earlier.Findings, findings, diff.Options{Rules: opts.Rules})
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

// Trend returns up to most points, evenly spread from the first snapshot to c.
// One snapshot makes no trend.
func Trend(ctx context.Context, c *cluster.Cluster, most int, opts triage.Options) ([]Point, error) {
	past, err := c.Past(ctx)
	if err != nil || len(past) < 2 {
		return nil, err
	}
	points := make([]Point, max(0, min(most, len(past))))
	for i := range points {
		fromEnd := (len(points) - 1 - i) * (len(past) - 1) / max(1, len(points)-1)
		meta := past[len(past)-1-fromEnd]
		then, err := c.At(ctx, meta)
		if err != nil {
			return nil, err
		}
		report, err := analyze(ctx, then, opts)
		if err != nil {
			return nil, err
		}
		counts := map[triage.Severity]int{}
		for _, f := range report.Findings {
			counts[f.Severity]++
		}
		points[i] = Point{meta, counts[triage.Critical], counts[triage.Warning], report.Pods, report.Resources,
			report.LowerBound}
	}
	return points, nil
}
