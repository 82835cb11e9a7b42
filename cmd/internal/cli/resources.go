package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/resources"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot/words"
)

type resourcesOptions struct {
	*app
	sum    resources.Options
	format string
}

func (a *app) resourcesCommand() *cobra.Command {
	o := resourcesOptions{app: a}
	cmd := &cobra.Command{
		Use:        "resources SOURCE [TYPE/NAME...]",
		Short:      "Add up capacity, requests, limits and usage",
		SuggestFor: []string{"top"},
		Long: `Add up what nodes have and what pods request, are limited to and use, for every
resource, as the scheduler and kubectl describe node count them. Given objects,
only their pods count.

Finished pods hold nothing. Unscheduled pods count, and have a row of their own
by node. Room on a node that is not ready or is cordoned is not free. USE/REQ is
usage against the requests of the pods that have metrics. In JSON and CSV,
cpu is in millicores, and memory and storage are in bytes.`,
		Example: `  cmt resources snapshot.db --by node
  cmt resources snapshot.db --by workload -n shop --sort-by memory
  cmt resources snapshot.db --by label=team --node-selector pool=gpu
  cmt resources snapshot.db deploy/web --explain`,
		Args: arguments(unlimited, "SOURCE"),
		RunE: a.asking(o.run),
	}
	flags := cmd.Flags()
	flags.Var(parsed(&o.sum.By, "group", resources.ParseGrouping), "by",
		"group by node, namespace, workload, pod, label=KEY or node-label=KEY")
	flags.StringVar((*string)(&o.sum.SortBy), "sort-by", "", "put the groups that request most of this `resource` first")
	bindNamespaces(cmd, &o.sum.Namespaces)
	flags.VarP(selectorFlag(&o.sum.PodLabels), "selector", "l", "only pods whose labels match")
	flags.Var(selectorFlag(&o.sum.NodeLabels), "node-selector", "only nodes whose labels match, and the pods on them")
	flags.BoolVar(&o.sum.Explain, "explain", false, "say which containers, overhead or pod-level figure set each pod's numbers")
	bindOutput(flags, &o.format, formatWide, formatCSV)
	return cmd
}

func (o *resourcesOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	answer, err := ask.Resources(ctx, c, args, o.sum)
	if o.format == formatCSV {
		return deliver(o.app, answer, err, o.printCSV)
	}
	return show(o.app, answer, err, o.format, func(s term.Screen, report *resources.Report) {
		view.Resources(s, report, o.sum.By, o.format == formatWide)
	})
}

func (o *resourcesOptions) printCSV(report *resources.Report) error {
	if o.sum.Explain {
		o.warn("CSV leaves out what --explain adds; -o json has it")
	}
	if n := len(report.Unparsed); n > 0 {
		o.warn("the sums leave out %s; -o text lists them", words.Count(n, "unparsed value"))
	}
	return view.ResourcesCSV(o.out, report, o.sum.By)
}
