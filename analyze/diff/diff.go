// Package diff says what someone changed between two snapshots, and what it broke.
package diff

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/diff/fields"
	"cmt/analyze/health"
	"cmt/snapshot"
)

// Options narrow or widen a comparison.
type Options struct {
	// Namespaces, Kinds, Name and Labels select objects, on either side.
	Namespaces []string
	Kinds      []schema.GroupKind
	Name       string
	Labels     labels.Selector
	Ignore     []fields.Pattern
	// All folds nothing and leaves nothing out: every difference is a change.
	All        bool
	NoFindings bool
	// Health has the user's rules for judging. By default there are none.
	Health *health.Table
}

// Compare returns what differs between two snapshots.
func Compare(ctx context.Context, before, after snapshot.Reader, opts Options) (*Report, error) {
	return nil, errors.ErrUnsupported
}
