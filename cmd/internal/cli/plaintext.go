package cli

import (
	"context"
	"slices"

	"cmt/report/summary"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/store"
)

// warnOfPlaintext says on standard error which snapshots of a file are not redacted, if any.
func (a *app) warnOfPlaintext(file string, unredacted []int64) {
	if len(unredacted) > 0 {
		a.warn("%s %s", file, summary.Plaintext(unredacted))
	}
}

// printPlaintext is warnOfPlaintext as part of a result.
func (a *app) printPlaintext(file string, unredacted []int64) {
	if len(unredacted) > 0 {
		a.out.Paragraph(term.Yellow, file+" "+summary.Plaintext(unredacted)+".")
	}
}

// warnIfPlaintext is warnOfPlaintext for a source that is open.
func (a *app) warnIfPlaintext(ctx context.Context, s *store.Snapshot) error {
	unredacted, err := s.Unredacted(ctx)
	a.warnOfPlaintext("this source", unredacted)
	return err
}

// warnOfUnredactedReport is for output that is made to be passed on.
func (a *app) warnOfUnredactedReport(sources ...snapshot.Reader) {
	if slices.ContainsFunc(sources, func(r snapshot.Reader) bool { return r.Manifest().Redaction == nil }) {
		a.warn("this report is of a snapshot that is NOT redacted, and may hold secrets")
	}
}
