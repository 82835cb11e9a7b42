// Package validate says whether manifests would apply on the cluster of a
// snapshot: whether it serves their API versions, and whether their fields fit
// its schemas.
package validate

import (
	"cmp"
	"context"
	"slices"

	"cmt/snapshot"
)

// An Outcome is the verdict on one manifest.
type Outcome string

// The outcomes.
const (
	Valid   Outcome = "valid"
	Invalid Outcome = "invalid"
	// Unknown says that nothing is wrong as far as can be told without a schema.
	Unknown Outcome = "unknown"
)

// A Report holds a result for each manifest, in their order.
type Report struct {
	Results []Result `json:"results"`
}

// A Result is the verdict on one manifest, with its reasons.
type Result struct {
	File    string       `json:"file"`
	Line    int          `json:"line"`
	Object  snapshot.Ref `json:"object"`
	Outcome Outcome      `json:"result"`
	Errors  []Mistake    `json:"errors"`
	// Notes say what could not be checked, and what else may stand in the way.
	Notes []string `json:"notes"`
}

// A Mistake is something that the server would refuse.
type Mistake struct {
	Line int `json:"line"`
	// Path is written as the server does: spec.containers[0].image.
	Path    string `json:"path"`
	Message string `json:"message"`
}

func (m Mistake) String() string {
	if m.Path == "" {
		return m.Message
	}
	return m.Path + ": " + m.Message
}

// Count returns the number of results that have an outcome.
func (r *Report) Count(outcome Outcome) (n int) {
	for _, result := range r.Results {
		if result.Outcome == outcome {
			n++
		}
	}
	return n
}

// Manifests judges each manifest as a new object. The CRDs and namespaces among
// them count as part of the cluster.
func Manifests(ctx context.Context, r snapshot.Reader, manifests []Manifest) (*Report, error) {
	c, err := loadAPI(ctx, r, manifests)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	for _, m := range manifests {
		result := Result{File: m.file, Line: m.root.Line(), Object: m.ref, Outcome: Valid}
		if err := cmp.Or(ctx.Err(), c.check(ctx, m, &result)); err != nil {
			return nil, err
		}
		if len(result.Errors) > 0 {
			result.Outcome = Invalid
			slices.SortStableFunc(result.Errors, func(a, b Mistake) int { return a.Line - b.Line })
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

func (c *api) check(ctx context.Context, m Manifest, result *Result) error {
	if result.Errors = m.typeMistakes(); len(result.Errors) > 0 {
		return nil
	}
	kind := m.kind()
	definition, err := c.definitionOf(ctx, kind.GroupKind())
	if err != nil {
		return err
	}
	if refusal := c.whyNotServed(m, definition); refusal != nil {
		result.Errors = []Mistake{*refusal}
		return nil
	}
	result.Notes = slices.Concat(c.deprecation(kind), c.absentNamespace(m))
	w, err := c.walkerFor(ctx, kind, definition)
	if err != nil {
		return err
	}
	if w == nil {
		result.Outcome, result.Notes = Unknown, append(result.Notes, c.whyUnknown(kind, definition))
		result.Errors = m.metadataMistakes(false)
		return nil
	}
	w.walk(m.root)
	result.Errors = slices.Concat(w.mistakes, m.metadataMistakes(w.custom))
	if w.sawRules {
		result.Notes = append(result.Notes, "its schema also has CEL rules, which were not evaluated")
	}
	return nil
}
