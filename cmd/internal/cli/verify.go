package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"cmt/report/summary"
	"cmt/report/term"
	"cmt/snapshot/bundle"
	"cmt/snapshot/words"
	"cmt/store"
)

type verifyOptions struct {
	*app
	format string
}

func (a *app) verifyCommand() *cobra.Command {
	o := verifyOptions{app: a}
	cmd := &cobra.Command{
		Use:   "verify FILE",
		Short: "Check a cmt database or tarball for damage",
		Long: `Verify reads all of FILE. It checks every object and log against its checksum,
the index against the objects, and each snapshot against its manifest, and says
which snapshots are whole.

Exit status: 0 intact, 1 damaged, 2 not a file that cmt wrote.`,
		Example: `  cmt verify prod.db
  cmt verify snapshot.tar.gz -o json`,
		Args: arguments(0, "FILE"),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args[0]) },
	}
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *verifyOptions) run(ctx context.Context, path string) error {
	if o.impliedSource != "" {
		path = pathOf(path) // The variable may pick a snapshot, and all are verified.
	}
	v, err := store.Verify(ctx, path, bundle.Options{Limits: o.source.limits, Stdin: o.stdin})
	if err != nil {
		return err
	}
	if o.format == formatJSON {
		err = term.JSON(o.out, v)
	} else {
		o.print(path, v)
		o.printPlaintext(path, v.Unredacted)
	}
	if err == nil && !v.Intact {
		return errAnswerIsNo
	}
	return err
}

func (o *verifyOptions) print(path string, v store.Verification) {
	if v.Intact {
		o.out.Paragraph(term.Green, path+" is intact: "+words.Count(len(v.Whole), "snapshot")+".")
		return
	}
	o.out.Paragraph(term.Red, path+" is damaged:")
	for _, problem := range v.Problems {
		o.out.Indented("  ", term.Plain, problem)
	}
	if len(v.Whole) == 0 {
		o.out.Paragraph(term.Plain, "No snapshot in it is known to be whole.")
		return
	}
	o.out.Paragraph(term.Plain, "Damaged: "+summary.Ranges(v.Damaged)+". Whole: "+summary.Ranges(v.Whole)+".")
	// Wrapped, it could not be pasted.
	fmt.Fprintln(o.out, "To save a whole one:", o.program.command("import", path+summary.Ranges(v.Whole[len(v.Whole)-1:]), "new.db"))
}
