package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/listing"
	"cmt/analyze/pods"
	"cmt/analyze/resources"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/store"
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
by node. Room on a node that is not ready or is cordoned is not free. In JSON,
cpu is in millicores, and memory and storage are in bytes.`,
		Example: `  cmt resources snapshot.db --by node
  cmt resources snapshot.db --by workload -n shop --sort-by memory
  cmt resources snapshot.db --by label=team --node-selector pool=gpu
  cmt resources snapshot.db deploy/web --explain`,
		Args: arguments(unlimited, "SOURCE"),
		RunE: a.reading(o.run),
	}
	flags := cmd.Flags()
	flags.Func("by", "`group` by node, namespace, workload, pod, label=KEY or node-label=KEY", func(text string) (err error) {
		o.sum.By, err = resources.ParseGrouping(text)
		return err
	})
	flags.StringVar((*string)(&o.sum.SortBy), "sort-by", "", "put the groups that request most of this `resource` first")
	bindNamespaces(cmd, &o.sum.Namespaces)
	flags.VarP(selectorFlag{&o.sum.PodLabels}, "selector", "l", "only pods whose labels match")
	flags.Var(selectorFlag{&o.sum.NodeLabels}, "node-selector", "only nodes whose labels match, and the pods on them")
	flags.BoolVar(&o.sum.Explain, "explain", false, "say which containers, overhead or pod-level figure set each pod's numbers")
	bindOutput(flags, &o.format, formatWide)
	return cmd
}

func (o *resourcesOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	if len(args) > 0 {
		targets, err := o.findPodTargets(ctx, s, args, listing.Query{Namespaces: o.sum.Namespaces})
		if err != nil {
			return err
		}
		own, err := pods.Of(ctx, s, targets...)
		if err != nil {
			return err
		}
		o.sum.Only = append([]snapshot.Pod{}, own...)
	}
	report, err := resources.Sum(ctx, s, o.sum)
	if err != nil {
		return err
	}
	if m := s.Manifest(); report.LowerBound && report.NodesLowerBound && m.Count(snapshot.PodKind)+m.Count(snapshot.NodeKind) == 0 {
		return incomplete("neither pods nor nodes were captured: %s", m.Coverage.Of(snapshot.PodKind, o.sum.Namespaces...).Why())
	}
	if o.format == formatJSON {
		err = term.JSON(o.out, report)
	} else {
		view.Resources(o.out, report, o.sum.By, o.format == formatWide)
	}
	for _, note := range report.Notes {
		o.note("note: %s", note)
	}
	return err
}
