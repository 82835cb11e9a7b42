package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"cmt/analyze/listing"
	"cmt/store"
)

type getOptions struct {
	*app
	query          listing.Query
	health         statusList
	ignoreNotFound bool
	print          printFlags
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
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.query.Namespaces)
	bindSelector(cmd.Flags(), &o.query.Labels)
	bindFieldSelector(cmd.Flags(), &o.query.Fields)
	cmd.Flags().BoolVar(&o.ignoreNotFound, "ignore-not-found", false, "say nothing of named objects that did not exist")
	o.health.bind(cmd)
	o.print.bind(cmd.Flags())
	return cmd
}

func (o *getOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	o.query.ObjectsOnly = !o.print.Format.IsTable() && o.print.sortBy == "" && len(o.health) == 0
	found, err := listing.Find(ctx, s, args, o.query)
	if err != nil {
		return err
	}
	if o.ignoreNotFound {
		found.Misses = slices.DeleteFunc(found.Misses, listing.Miss.Absent)
	}
	if len(found.Items) == 0 && o.ignoreNotFound || unanswered(found) {
		return o.reportUnfound(found)
	}
	if err := o.keepByHealth(ctx, s, found.List, o.health); err != nil {
		return err
	}
	o.print.Single = found.Single && len(found.Items) == 1
	if err := o.printList(ctx, found.List, o.query.Namespaces, o.print); err != nil {
		return err
	}
	if len(found.Items) == 0 && !o.print.Format.ShowsEmptiness() {
		o.note("No resources found%s", o.scope(found))
	}
	return o.reportUnfound(found)
}

func (o *getOptions) scope(found *listing.Result) string {
	if len(o.query.Namespaces) == 1 && found.Types[0].Namespaced {
		return fmt.Sprintf(" in %s namespace.", o.query.Namespaces[0])
	}
	return ""
}
