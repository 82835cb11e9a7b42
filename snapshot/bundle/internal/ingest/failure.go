package ingest

import (
	"cmp"
	"strings"

	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/bundle/internal/coverage"
	"cmt/snapshot/catalog"
)

// Failed reports what went wrong, and why if the collector's message tells.
func (r *Reading) Failed(file string, line int, what, message string) {
	if reason := coverage.OfFailure(message).Reason; reason != "" {
		what += ": " + reason
	}
	r.Remark(file, line, what)
}

// ListFailed records that the collector could not list t, as told in a file.
func (r *Reading) ListFailed(file string, line int, t catalog.Type, namespace, message string) {
	t = r.Types.Complete(t)
	what := "a resource"
	if apitypes.IsName(t.Plural) && apitypes.IsName(t.String()) {
		what = t.String()
		v := coverage.OfFailure(message)
		v.Reason = cmp.Or(v.Reason, "see "+file)
		r.Cover(t, namespace, v)
	}
	if apitypes.IsName(namespace) {
		what += " in namespace " + namespace
	}
	r.Failed(file, line, "could not list "+what, message)
}

// CollectorFailed records an error that is about no list in particular.
func (r *Reading) CollectorFailed(file string, line int, message string) {
	r.Failed(file, line, "the collector reports an error", message)
}

// ScanErrorLog reports the errors in a collector's free text, and records the
// lists that it was refused.
func (r *Reading) ScanErrorLog(file, text string) {
	number, reported := 0, 0
	for line := range strings.Lines(text) {
		number++
		if t, namespace, found := coverage.ForbiddenList(line); found {
			r.ListFailed(file, number, t, namespace, line)
		} else if reported < mostProblems &&
			(strings.Contains(line, "error: ") || strings.Contains(line, "Error from server")) {
			r.CollectorFailed(file, number, line)
			reported++
		}
	}
}
