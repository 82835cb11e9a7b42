package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/listing"
	"cmt/analyze/whatif"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/store"
)

type whatifOptions struct {
	*app
	namespaces []string
	selector   labels.Selector
	exitCode   bool
	format     string
}

func (a *app) whatifCommand() *cobra.Command {
	o := whatifOptions{app: a}
	cmd := &cobra.Command{
		Use:        "whatif SOURCE (drain NODE... | scale TYPE/NAME N | delete TYPE/NAME)",
		Short:      "Say what a drain, a scaling or a deletion would do",
		SuggestFor: []string{"drain", "scale", "delete"},
		Long: `Say what a change would do to the cluster of a snapshot. Nothing is changed.

drain    which pods move where, which find no node, which budgets block, what is lost
scale    whether there is room and quota, and whether an autoscaler would undo it
delete   what goes with the object, what comes back, and what breaks`,
		Example: `  cmt whatif snapshot.db drain worker-1
  cmt whatif snapshot.db drain -l topology.kubernetes.io/zone=eu-west-a
  cmt whatif snapshot.db scale deploy/web 20 -n shop
  cmt whatif snapshot.db delete namespace/shop`,
		Args: cobra.MatchAll(arguments(unlimited, "SOURCE", "drain, scale or delete"), o.checkArguments),
		RunE: a.reading(o.run),
	}
	bindNamespaces(cmd, &o.namespaces)
	cmd.Flags().VarP(selectorFlag{&o.selector}, "selector", "l", "drain the nodes whose labels match")
	cmd.Flags().BoolVar(&o.exitCode, "exit-code", false, "exit with 1 if the change would fail or do harm, or 3 if that is unknown")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *whatifOptions) checkArguments(cmd *cobra.Command, args []string) error {
	change, args := args[1], args[2:]
	switch {
	case change != "drain" && change != "scale" && change != "delete":
		return usage("unknown change %q: choose from drain, scale, delete", change)
	case change != "drain" && o.selector != nil:
		return usage("-l chooses nodes to drain, and does not go with %s", change)
	case change == "scale":
		return arguments(1, "TYPE/NAME", "N")(cmd, args)
	case change == "delete":
		return arguments(1, "TYPE/NAME")(cmd, args)
	case (len(args) > 0) == (o.selector != nil):
		return usage("name the nodes to drain, or else choose them with -l")
	case len(o.namespaces) > 0:
		return usage("-n does not go with drain, which evicts the pods of all namespaces")
	}
	return nil
}

func (o *whatifOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	switch change, args := args[0], args[1:]; change {
	case "drain":
		return o.drain(ctx, s, args)
	case "scale":
		return o.scale(ctx, s, args[:len(args)-1], args[len(args)-1])
	default:
		return o.delete(ctx, s, args)
	}
}

func (o *whatifOptions) drain(ctx context.Context, s *store.Snapshot, names []string) error {
	args := []string{"nodes"}
	for _, name := range names {
		// As with kubectl, "node/NAME" does too.
		args = append(args, name[strings.LastIndexByte(name, '/')+1:])
	}
	nodes, err := o.findTargets(ctx, s, args, listing.Query{Labels: o.selector})
	if err != nil {
		return err
	}
	if len(nodes) == 0 {
		return fmt.Errorf("no node matches %s", o.selector)
	}
	if s.Manifest().Count(snapshot.PodKind) == 0 {
		if err := o.checkCoverage(ctx, s, "pods", snapshot.Query{Kind: snapshot.PodKind}, true); err != nil {
			return err
		}
	}
	names = make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.Name
	}
	drainage, err := whatif.Drain(ctx, s, names)
	if err != nil {
		return err
	}
	return answer(o, drainage, drainage.Verdict, view.Drainage)
}

func (o *whatifOptions) scale(ctx context.Context, s *store.Snapshot, args []string, count string) error {
	replicas, err := strconv.ParseUint(count, 10, 31)
	if err != nil {
		return usage("%q is not a number of replicas", count)
	}
	target, err := o.findTarget(ctx, s, args, o.namespaces)
	if err != nil {
		return err
	}
	scaling, err := whatif.Scale(ctx, s, target, int(replicas))
	if err != nil {
		return err
	}
	return answer(o, scaling, scaling.Verdict, view.Scaling)
}

func (o *whatifOptions) delete(ctx context.Context, s *store.Snapshot, args []string) error {
	target, err := o.findTarget(ctx, s, args, o.namespaces)
	if err != nil {
		return err
	}
	deletion, err := whatif.Delete(ctx, s, target)
	if err != nil {
		return err
	}
	return answer(o, deletion, deletion.Verdict, view.Deletion)
}

// answer prints a result, and returns the exit status that was asked for.
func answer[T any](o *whatifOptions, result T, verdict whatif.Verdict, show func(term.Screen, T)) error {
	if o.format != formatJSON {
		show(o.out, result)
	} else if err := term.JSON(o.out, result); err != nil {
		return err
	}
	switch {
	case o.exitCode && !verdict.Safe:
		return errAnswerIsNo
	case o.exitCode && len(verdict.Unknown) > 0:
		return errIncomplete
	}
	return nil
}
