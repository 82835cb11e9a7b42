package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/diff/fields"
	"cmt/report/page"
	"cmt/report/term"
	"cmt/report/view"
)

type diffOptions struct {
	*app
	diff   ask.DiffOptions
	style  view.DiffStyle
	format string
}

func (a *app) diffCommand() *cobra.Command {
	o := diffOptions{app: a}
	cmd := &cobra.Command{
		Use:   "diff (BEFORE AFTER | DB) [TYPE[,TYPE] | TYPE/NAME]",
		Short: "Say what changed between two snapshots, and what it broke",
		Long: `Compare two sources of any format, or the last two snapshots of a database.

It shows what someone changed, who it was, the findings that came or went, and
the errors that are new in logs.
What controllers did in consequence takes one line under the workload.
Heartbeats, Events, the order of keyed lists and the like are left out, and a
Secret's values are never shown.

Exit status: 0 no changes, 1 changes, 2 error, 3 none were found and something
could not be compared.`,
		Example: `  cmt diff history.db
  cmt diff history.db@2026-12-24T18:00Z history.db -n shop
  cmt diff staging.db production.tar.gz deploy,cm
  cmt diff history.db --ignore spec.replicas --ignore 'metadata.labels.helm.sh/*'
  cmt diff monday/ tuesday/ -o markdown > ticket.md
  cmt diff history.db -o html > changes.html`,
		Args: arguments(3, "SOURCE"),
		RunE: o.run,
	}
	flags := cmd.Flags()
	bindComparison(cmd, &o.diff.Options, &o.style.Whole)
	flags.BoolVar(&o.diff.NoFindings, "no-findings", false, "don't analyze the two sides or their logs, which is quicker")
	flags.BoolVar(&o.style.Stat, "stat", false, "only count the changes")
	bindOutput(flags, &o.format, formatMarkdown, formatHTML)
	return cmd
}

// bindComparison adds the flags that diff and history share.
func bindComparison(cmd *cobra.Command, opts *diff.Options, whole *bool) {
	flags := cmd.Flags()
	bindNamespaces(cmd, &opts.Namespaces)
	bindSelector(flags, &opts.Labels)
	flags.BoolVar(&opts.All, "all", false, "show every difference: status, heartbeats, Events and what controllers did")
	flags.BoolVarP(whole, "verbose", "v", false, "cut no value short")
	flags.Func("ignore", "leave out the fields at this `path`, in which * is any text (repeatable)", func(text string) error {
		pattern, err := fields.ParsePattern(text)
		opts.Ignore = append(opts.Ignore, pattern)
		return err
	})
}

func (o *diffOptions) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	if len(args) > 1 && args[0] == "-" && args[1] == "-" {
		return usage("only one side can come from standard input")
	}
	first, err := o.openCluster(ctx, args[0])
	if err != nil {
		return err
	}
	if len(args) == 1 {
		return o.runOnDatabase(ctx, first, args[0])
	}
	second, err := o.openCluster(ctx, args[1])
	if errors.Is(err, fs.ErrNotExist) {
		switch typeErr := ask.Narrow(ctx, &o.diff.Options, args[1:], first); {
		case typeErr == nil:
			return o.runOnDatabase(ctx, first, args[0])
		case strings.ContainsAny(args[1], ".@"):
			return err // It looks like a file, and a type that is spelt much like it is no help.
		default:
			return fmt.Errorf("%w, and %w", err, typeErr)
		}
	} else if err != nil {
		return err
	}
	if err := ask.Narrow(ctx, &o.diff.Options, args[2:], second, first); err != nil {
		return err
	}
	o.diff.BeforeName, o.diff.AfterName = args[0], args[1]
	return o.compare(ctx, first, second)
}

// runOnDatabase compares a snapshot with the one before it.
func (o *diffOptions) runOnDatabase(ctx context.Context, after *cluster.Cluster, source string) error {
	before, err := ask.Previous(ctx, after, pathOf(source), &o.diff)
	if err != nil {
		return err
	}
	if before == nil {
		return usage("%s has no earlier snapshot to compare with; name a second source", source)
	}
	return o.compare(ctx, before, after)
}

func (o *diffOptions) compare(ctx context.Context, before, after *cluster.Cluster) error {
	o.diff.Rules = o.config.rules()
	o.diff.AnalyzeAfter = o.format == formatHTML
	answer, err := ask.Diff(ctx, before, after, o.diff)
	return deliver(o.app, answer, err, func(report *diff.Report) error {
		switch o.format {
		case formatJSON:
			return term.JSON(o.out, answer)
		case formatHTML:
			return page.Write(ctx, o.out, page.Subject{
				Cluster: after, Report: report.Findings.After, Namespaces: o.diff.Namespaces,
				Comparison: &page.Comparison{Before: before.Manifest(), Report: report},
			})
		case formatMarkdown:
			o.warnOfUnredactedReport(before, after)
			view.DiffMarkdown(o.out, report, o.style)
		default:
			view.Diff(o.out, report, o.style)
		}
		return nil
	})
}
