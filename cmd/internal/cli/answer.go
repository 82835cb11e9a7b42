package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/report/summary"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/store"
)

// asking makes the RunE of a command that puts a question to its first argument,
// SOURCE. It passes the other arguments to run.
func (a *app) asking(run func(context.Context, *cluster.Cluster, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := a.openFirst(cmd.Context(), args)
		if err != nil {
			return err
		}
		c, err := a.clusterOf(s)
		if err != nil {
			return err
		}
		return run(cmd.Context(), c, args[1:])
	}
}

// deliver prints an answer with its caveats around it, and turns it into the exit
// status. Err is the error that came with it.
func deliver[T any](a *app, answer ask.Answer[T], err error, printResult func(T) error) error {
	a.tellCaveats(answer.Caveats.Of(ask.Warning))
	if err == nil {
		err = printResult(answer.Result)
	}
	a.tellCaveats(answer.Caveats.Of(ask.Note))
	switch err = cmp.Or(err, answer.Caveats.Err()); {
	case err != nil:
		return err
	case answer.Negative:
		return errAnswerIsNo
	case answer.Incomplete:
		return errIncomplete
	}
	return nil
}

// show is deliver for an answer that is its own JSON, and that view prints in any other format.
func show[T any](a *app, answer ask.Answer[T], err error, format string, view func(term.Screen, T)) error {
	return deliver(a, answer, err, func(result T) error {
		if format == formatJSON {
			return term.JSON(a.out, answer)
		}
		view(a.out, result)
		return nil
	})
}

func (a *app) tellCaveats(caveats ask.Caveats) {
	a.caveats = append(a.caveats, caveats...)
	for _, c := range caveats {
		if c.Type == ask.Warning {
			a.warn("%s", c.Message)
		} else {
			a.note("note: %s", c.Message)
		}
	}
}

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
