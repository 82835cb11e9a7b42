package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/report/term"
	"cmt/snapshot"
)

// asking makes the RunE of a command that puts a question to its first argument,
// SOURCE. It passes the other arguments to run.
func (a *app) asking(run func(context.Context, *cluster.Cluster, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := a.openFirst(cmd.Context(), args)
		if err != nil {
			return err
		}
		defer s.Close()
		c, err := a.clusterOf(s)
		if err != nil {
			return err
		}
		return run(cmd.Context(), c, args[1:])
	}
}

// clusterOf returns the model of a snapshot, with the user's configuration.
func (a *app) clusterOf(r snapshot.Reader) (*cluster.Cluster, error) {
	table, err := a.healthTable()
	if err != nil {
		return nil, err
	}
	return cluster.New(r, cluster.Options{Health: table}), nil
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
	for _, c := range caveats {
		if c.Type == ask.Warning {
			a.warn("%s", c.Message)
		} else {
			a.note("note: %s", c.Message)
		}
	}
}
