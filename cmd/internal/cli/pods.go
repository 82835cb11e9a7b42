package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/listing"
)

type podsOptions struct {
	*app
	pods  ask.PodsOptions
	print printFlags
}

func (a *app) podsCommand() *cobra.Command {
	o := podsOptions{app: a}
	cmd := &cobra.Command{
		Use:   "pods SOURCE (TYPE/NAME... | TYPE [NAME...])",
		Short: "List the pods of a workload, Service, namespace, node or policy",
		Long: `List the pods that are pending or running, and not terminating, of a Namespace,
Node, workload, Service, PodDisruptionBudget, NetworkPolicy, Pod, or custom
resource. With a type and no name, those of every object of that type.

Workloads and custom resources go by owner, at any depth. Services go by
selector, or by their endpoints if they have none.`,
		Example: `  cmt pods snapshot.db deploy/web -n shop
  cmt pods snapshot.db node/worker-3 -o wide
  cmt pods snapshot.db cronjob/backup --all
  cmt pods snapshot.db svc/web --first -o name`,
		Args: cobra.MatchAll(arguments(unlimited, "SOURCE", "TYPE"), o.print.parse),
		RunE: a.asking(o.run),
	}
	bindNamespaces(cmd, &o.pods.Namespaces)
	bindSelector(cmd.Flags(), &o.pods.Labels)
	cmd.Flags().BoolVar(&o.pods.IncludeFailed, "include-failed", false, "also pods that have failed")
	cmd.Flags().BoolVar(&o.pods.All, "all", false, "also pods that have finished or are terminating")
	cmd.Flags().BoolVar(&o.pods.First, "first", false, "only the pod of each object that kubectl logs would pick, in any phase")
	o.print.bind(cmd.Flags())
	return cmd
}

func (o *podsOptions) run(ctx context.Context, c *cluster.Cluster, args []string) error {
	o.pods.Args = args
	answer, err := ask.Pods(ctx, c, o.pods)
	return deliver(o.app, answer, err, func(found *listing.List) error {
		if err := o.printList(ctx, found, o.pods.Namespaces, o.print); err != nil {
			return err
		}
		if len(found.Items) == 0 && !o.print.Format.ShowsEmptiness() {
			o.note("No pods found")
		}
		return nil
	})
}
