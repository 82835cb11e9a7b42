package checks

import (
	"fmt"
	"slices"
	"strings"

	"cmt/snapshot"
)

// An Outcome is how a check came out.
type Outcome string

// The outcomes. Their spelling is part of the JSON output.
const (
	Pass    Outcome = "pass"
	Fail    Outcome = "fail"
	Unknown Outcome = "unknown"
	Skipped Outcome = "skipped"
)

// A Result is the outcome of one entry, or of one of its objects.
type Result struct {
	Name string `json:"name"`
	// Object is the one that decided the outcome. It has no name if none did.
	Object  snapshot.Ref `json:"object"`
	Outcome Outcome      `json:"result"`
	// Found is the value that was compared, or nil.
	Found   any    `json:"found"`
	Message string `json:"message"`
	// Warning qualifies the outcome. Message ends with it too.
	Warning string `json:"warning,omitempty"`
	// Stage is the entry's resourceState.
	Stage string `json:"resourceState,omitempty"`
	// Objects has a result for each object, if the entry covers several.
	Objects []Result `json:"objects,omitempty"`
	History []Change `json:"history,omitempty"`
}

func (r *Result) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	r.Warning = strings.TrimPrefix(r.Warning+"; "+warning, "; ")
	r.Message += " (warning: " + warning + ")"
}

// A Report holds the results of a list.
type Report struct {
	Results []Result `json:"results"`
	// Outcome is Fail if any result is, else Unknown if any is, else Pass.
	Outcome Outcome `json:"result"`
	// Stage is the last resourceState up to which every entry has passed.
	Stage string `json:"resourceState,omitempty"`
}

func newReport(results []Result) *Report {
	report := &Report{Results: results, Outcome: Pass}
	for _, r := range results {
		switch {
		case r.Outcome == Fail, r.Outcome == Unknown && report.Outcome == Pass:
			report.Outcome = r.Outcome
		case r.Outcome == Pass && report.Outcome == Pass && r.Stage != "":
			report.Stage = r.Stage
		}
	}
	return report
}

// Count returns the number of results with an outcome.
func (r *Report) Count(outcome Outcome) int {
	n := 0
	for _, result := range r.Results {
		if result.Outcome == outcome {
			n++
		}
	}
	return n
}

// every returns the index of the result that decides whether all of them pass.
func every(results []Result) int { return firstWith(results, Fail, Unknown) }

// some returns the index of the result that decides whether any of them passes.
func some(results []Result) int { return firstWith(results, Pass, Unknown) }

func firstWith(results []Result, outcomes ...Outcome) int {
	for _, outcome := range outcomes {
		if i := slices.IndexFunc(results, func(r Result) bool { return r.Outcome == outcome }); i >= 0 {
			return i
		}
	}
	return max(0, slices.IndexFunc(results, func(r Result) bool { return r.Warning != "" }))
}

func (m match) decider(results []Result) int {
	if m == matchAny {
		return some(results)
	}
	return every(results)
}
