package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/listing"
)

type getOptions struct {
	*app
	get   ask.GetOptions
	print printFlags
}

func (a *app) getCommand() *cobra.Command {
	o := getOptions{app: a}
	cmd := &cobra.Command{
		Use:   "get SOURCE (TYPE[,TYPE] [NAME...] | TYPE/NAME...)",
		Short: "List objects, as kubectl get does",
		Long: `List objects, as kubectl get does. Ages count from the capture, and with no -n
all namespaces are listed.

Exit status: 2 if a named object did not exist, 3 if what was asked for was not
captured.`,
		Example: `  cmt get snapshot.db pods -n shop -o wide
  cmt get snapshot.db pods --sort-by restarts --reverse --limit 10
  cmt get snapshot.db pods --health Degraded,Progressing
  cmt get snapshot.db deploy,svc -l 'tier in (web,api)'
  cmt get snapshot.db pods --field-selector 'spec.containers[*].name=istio-proxy'
  cmt get snapshot.db node/worker-1 -o jsonpath="status.conditions[?(@.type=='Ready')].status"`,
		Args: cobra.MatchAll(arguments(unlimited, "SOURCE", "TYPE"), o.print.parse),
		RunE: a.asking(o.run),
	}
	bindNamespaces(cmd, &o.get.Namespaces)
	bindSelector(cmd.Flags(), &o.get.Labels)
	bindFieldSelector(cmd.Flags(), &o.get.Fields)
	cmd.Flags().BoolVar(&o.get.IgnoreNotFound, "ignore-not-found", false, "say nothing of named objects that did not exist")
	bindHealth(cmd, &o.get.Health)
	o.print.bind(cmd.Flags())
	return cmd
}

func (o *getOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.get.Args = args
	o.get.ObjectsOnly = !o.print.Format.IsTable() && o.print.order.By == "" && len(o.get.Health) == 0
	answer, err := ask.Get(ctx, c, o.get)
	return deliver(o.app, answer, err, func(found *listing.Result) error {
		if len(found.Items) == 0 && o.get.IgnoreNotFound {
			return nil
		}
		o.print.Single = found.Single
		if err := o.printList(ctx, found.List, o.get.Namespaces, o.print); err != nil {
			return err
		}
		if len(found.Items) == 0 && !o.print.Format.ShowsEmptiness() {
			o.note("No resources found%s", o.scope(found))
		}
		return nil
	})
}

func (o *getOptions) scope(found *listing.Result) string {
	if len(o.get.Namespaces) == 1 && found.Types[0].Namespaced {
		return fmt.Sprintf(" in %s namespace.", o.get.Namespaces[0])
	}
	return ""
}
