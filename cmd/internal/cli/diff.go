package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"cmt/analyze/diff"
	"cmt/analyze/diff/fields"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/store"
)

type diffOptions struct {
	*app
	diff   diff.Options
	style  view.DiffStyle
	format string
}

func (a *app) diffCommand() *cobra.Command {
	o := diffOptions{app: a}
	cmd := &cobra.Command{
		Use:   "diff (BEFORE AFTER | DB) [TYPE[,TYPE] | TYPE/NAME]",
		Short: "Say what changed between two snapshots, and what it broke",
		Long: `Compare two sources of any format, or the last two snapshots of a database.

It shows what someone changed, who it was, and the findings that came or went.
What controllers did in consequence takes one line under the workload.
Heartbeats, Events, the order of keyed lists and the like are left out, and a
Secret's values are never shown.

The exit status is 1 if there are changes, and 0 if there are none.`,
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
	bindComparison(cmd, &o.diff, &o.style.Whole)
	flags.BoolVar(&o.diff.NoFindings, "no-findings", false, "don't analyze the two sides, which is quicker")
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
	first, err := o.open(ctx, args[0])
	if err != nil {
		return err
	}
	defer first.Close()
	if len(args) == 1 {
		return o.runOnDatabase(cmd, first, args[0])
	}
	second, err := o.open(ctx, args[1])
	if errors.Is(err, fs.ErrNotExist) {
		switch typeErr := narrow(ctx, &o.diff, args[1:], first); {
		case typeErr == nil:
			return o.runOnDatabase(cmd, first, args[0])
		case strings.ContainsAny(args[1], ".@"):
			return err // It looks like a file, and a type that is spelt much like it is no help.
		default:
			return fmt.Errorf("%w, and %w", err, typeErr)
		}
	} else if err != nil {
		return err
	}
	defer second.Close()
	if err := narrow(ctx, &o.diff, args[2:], second, first); err != nil {
		return err
	}
	return o.compare(cmd, first, second, args[0], args[1])
}

// runOnDatabase compares a snapshot with the one before it.
func (o *diffOptions) runOnDatabase(cmd *cobra.Command, s *store.Snapshot, source string) error {
	past, err := snapshot.Past(cmd.Context(), s)
	if err != nil {
		return err
	}
	if len(past) < 2 {
		return usage("%s has no earlier snapshot to compare with; name a second source", source)
	}
	previous := past[len(past)-2].Number
	before, err := s.At(cmd.Context(), previous)
	if err != nil {
		return err
	}
	path := pathOf(source)
	return o.compare(cmd, before, s, fmt.Sprintf("%s@%d", path, previous), fmt.Sprintf("%s@%d", path, s.Number))
}

func (o *diffOptions) compare(cmd *cobra.Command, before, after snapshot.Reader, beforeName, afterName string) (err error) {
	if o.diff.Health, err = o.healthTable(); err != nil {
		return err
	}
	if o.diff.Name != "" {
		if err := checkName(cmd.Context(), o.diff, after, before); err != nil {
			return err
		}
	}
	report, err := diff.Compare(cmd.Context(), before, after, o.diff)
	if err != nil {
		return err
	}
	report.Before.Source, report.After.Source = beforeName, afterName
	if err := o.print(cmd.Context(), before, after, report); err != nil {
		return err
	}
	if len(report.Changes) > 0 {
		return errAnswerIsNo
	}
	return o.warnOfAbsentNamespaces(cmd, after)
}

func (o *diffOptions) print(ctx context.Context, before, after snapshot.Reader, report *diff.Report) error {
	switch o.format {
	case formatJSON:
		return term.JSON(o.out, report)
	case formatHTML:
		return o.writePage(ctx, before, after, report)
	case formatMarkdown:
		o.warnOfUnredactedReport(before, after)
		view.DiffMarkdown(o.out, report, o.style)
	default:
		view.Diff(o.out, report, o.style)
	}
	return nil
}

// narrow applies "TYPE[,TYPE]", "TYPE/NAME" or "TYPE NAME", with the types that
// any of the snapshots knows.
func narrow(ctx context.Context, opts *diff.Options, args []string, readers ...snapshot.Reader) error {
	if len(args) == 0 {
		return nil
	} else if len(args) > 2 {
		return usage("unexpected argument %q", args[2])
	}
	names, name, _ := strings.Cut(strings.Join(args, "/"), "/")
	var known catalog.Catalog
	for _, r := range readers {
		types, err := catalog.Load(ctx, r)
		if err != nil {
			return err
		}
		known = known.With(types...)
	}
	types, err := known.Resolve(strings.Split(names, ",")...)
	if err != nil {
		return err
	}
	for _, t := range types {
		opts.Kinds = append(opts.Kinds, t.GroupKind())
	}
	opts.Name = name
	return nil
}

// checkName keeps a misspelt name from passing for an object that has not changed.
func checkName(ctx context.Context, opts diff.Options, readers ...snapshot.Reader) error {
	for _, r := range readers {
		for _, kind := range opts.Kinds {
			if entries, err := r.List(ctx, snapshot.Query{Kind: kind, Name: opts.Name}); err != nil || len(entries) > 0 {
				return err
			}
		}
	}
	return fmt.Errorf("neither side holds a %s named %q", opts.Kinds[0].Kind, opts.Name)
}
