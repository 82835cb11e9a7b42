// Package history follows a cluster through the snapshots of a database.
package history

import (
	"context"
	"errors"

	"cmt/analyze/health"
	"cmt/analyze/resources"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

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
	return nil, errors.ErrUnsupported
}

// Date fills in the Since and Suspects of s's findings. It does nothing where s
// has no earlier snapshot.
func Date(ctx context.Context, s snapshot.Series, findings []triage.Finding, opts Options) error {
	return nil
}

// Options say how earlier snapshots are analyzed.
type Options struct {
	// Triage is what the latest was analyzed with. Its Judge is not used.
	Triage triage.Options
	// Health has the user's rules for judging. By default there are none.
	Health *health.Table
}
