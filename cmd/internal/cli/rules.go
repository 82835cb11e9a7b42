package cli

import (
	"context"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/pack"
	"cmt/analyze/triage/rules/signature"
	"cmt/report/term"
	"cmt/report/view"
)

type rulesOptions struct {
	*app
	format string
}

func (a *app) rulesCommand() *cobra.Command {
	o := rulesOptions{app: a}
	cmd := &cobra.Command{
		Use:   "rules [NAME]",
		Short: "List the rules of 'cmt analyze', or show one",
		Long: `List the rules of 'cmt analyze', or show one. NAME may hold *.

Your own rules come from --rules, and from rules/ in the configuration folder.`,
		Example:           "  cmt rules\n  cmt rules log-port-in-use\n  cmt rules --rules acme.yaml 'acme-*' -o json",
		Args:              arguments(1),
		ValidArgsFunction: a.completeRule,
		RunE:              func(_ *cobra.Command, args []string) error { return o.show(args) },
	}
	bindOutput(cmd.Flags(), &o.format, formatMarkdown)
	cmd.AddCommand(a.rulesTestCommand())
	return cmd
}

func (o *rulesOptions) show(names []string) error {
	own, err := o.config.own()
	if err != nil {
		return err
	}
	chosen, err := triage.Choose(o.config.rules(), names)
	switch {
	case err != nil:
		return err
	case o.format == formatMarkdown:
		view.RulesMarkdown(o.out, chosen)
	case slices.Contains(names, chosen[0].Name):
		return o.showOne(chosen[0], slices.Concat(signature.Rules(), own))
	case o.format == formatJSON:
		return view.RulesJSON(o.out, chosen)
	default:
		view.Rules(o.out, chosen)
	}
	return nil
}

func (o *rulesOptions) showOne(rule triage.Rule, written []*pack.Rule) error {
	entry := view.EntryOf(rule)
	entry.Explains = rule.Explains
	if at := slices.IndexFunc(written, func(r *pack.Rule) bool { return r.Name == rule.Name }); at >= 0 {
		entry.Definition = written[at].Definition()
	}
	if o.format == formatJSON {
		return term.JSON(o.out, entry)
	}
	view.Rule(o.out, entry)
	return nil
}

func (a *app) completeRule(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	for _, rule := range a.config.rules() {
		names = append(names, rule.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) rulesTestCommand() *cobra.Command {
	o := rulesOptions{app: a}
	cmd := &cobra.Command{
		Use:   "test [FILE | FOLDER]...",
		Short: "Run your own rules against their samples",
		Long: `Hold each rule of the packs that are named, or else of those in the configuration
folder, against its samples, which it must match, and its look-alikes, which it
must not. They are lines under the rule's keys samples and look_alikes, and the
files in samples/RULE/ and look_alikes/RULE/ beside its pack. A file that ends
in .log is a log; any other is read as a snapshot.

Exit status: 0 all pass, 1 one fails, 2 error, 3 a rule has no sample.`,
		Example: "  cmt rules test acme.yaml",
		Args:    arguments(unlimited),
		RunE:    func(cmd *cobra.Command, args []string) error { return o.test(cmd.Context(), args) },
	}
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *rulesOptions) test(ctx context.Context, paths []string) error {
	if paths = append(paths, o.config.packs...); len(paths) > 0 {
		// One that is being written may be a copy of one in the configuration folder.
		o.config.own = sync.OnceValues(func() ([]*pack.Rule, error) { return loadPacks("", paths) })
	}
	own, err := o.config.own()
	if err != nil {
		return err
	}
	if len(own) == 0 {
		return usage("name a rule pack; the configuration folder has none")
	}
	o.source.noCache = true
	answer, err := ask.TestRules(ctx, own, o.openCluster)
	return show(o.app, answer, err, o.format, view.Trials)
}
