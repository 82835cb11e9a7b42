package cli

import (
	"github.com/spf13/cobra"

	"cmt/analyze/triage"
	"cmt/report/view"
)

func (a *app) rulesCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "rules",
		Short:   "List the rules of 'cmt analyze'",
		Example: "  cmt rules\n  cmt rules -o json",
		Args:    arguments(0),
		RunE: func(*cobra.Command, []string) error {
			switch rules := triage.Rules(); format {
			case formatJSON:
				return view.RulesJSON(a.out, rules)
			case formatMarkdown:
				view.RulesMarkdown(a.out, rules)
			default:
				view.Rules(a.out, rules)
			}
			return nil
		},
	}
	bindOutput(cmd.Flags(), &format, formatMarkdown)
	return cmd
}
