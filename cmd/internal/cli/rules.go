package cli

import (
	"github.com/spf13/cobra"

	"cmt/analyze/triage/rules"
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
			switch all := rules.All(); format {
			case formatJSON:
				return view.RulesJSON(a.out, all)
			case formatMarkdown:
				view.RulesMarkdown(a.out, all)
			default:
				view.Rules(a.out, all)
			}
			return nil
		},
	}
	bindOutput(cmd.Flags(), &format, formatMarkdown)
	return cmd
}
