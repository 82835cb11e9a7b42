package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/listing"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/store"
)

type podsOptions struct {
	*app
	query                     listing.Query
	includeFailed, all, first bool
	print                     printFlags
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
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.query.Namespaces)
	bindSelector(cmd.Flags(), &o.query.Labels)
	cmd.Flags().BoolVar(&o.includeFailed, "include-failed", false, "also pods that have failed")
	cmd.Flags().BoolVar(&o.all, "all", false, "also pods that have finished or are terminating")
	cmd.Flags().BoolVar(&o.first, "first", false, "only the pod of each object that kubectl logs would pick, in any phase")
	o.print.bind(cmd.Flags())
	return cmd
}

func (o *podsOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	targets, err := o.findPodTargets(ctx, s, args, o.query)
	if err != nil {
		return err
	}
	find := pods.Of
	if o.first {
		find = pods.FirstOfEach
	}
	found, err := find(ctx, s, targets...)
	if err != nil {
		return err
	}
	namespaces := pods.Namespaces(targets)
	if len(namespaces) == 0 {
		namespaces = o.query.Namespaces
		found = slices.DeleteFunc(found, func(p snapshot.Pod) bool { return len(namespaces) > 0 && !slices.Contains(namespaces, p.Namespace) })
	}
	if err := o.checkCoverage(ctx, s, "pods", snapshot.Query{Kind: snapshot.PodKind, Namespaces: namespaces}, len(found) == 0); err != nil {
		return err
	}

	total := len(found)
	found = slices.DeleteFunc(found, func(p snapshot.Pod) bool { return !o.shows(p) })
	if err := o.printList(ctx, listing.OfPods(s, found), o.query.Namespaces, o.print); err != nil {
		return err
	}
	if len(found) == 0 && !o.print.Format.ShowsEmptiness() {
		o.note("No pods found")
	}
	if hidden := total - len(found); hidden > 0 {
		o.note("note: %s finished or terminating; --all shows every pod", words.Count(hidden, "pod"))
	}
	return nil
}

func (o *podsOptions) shows(p snapshot.Pod) bool {
	return o.all || o.first || pods.Active(p) || o.includeFailed && p.Phase == corev1.PodFailed
}
