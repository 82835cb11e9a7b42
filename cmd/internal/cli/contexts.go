package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot/capture"
)

type contextsOptions struct {
	*app
	kubeconfig capture.Kubeconfig
	ping       bool
	timeout    time.Duration
	format     string
}

func (a *app) contextsCommand() *cobra.Command {
	o := contextsOptions{app: a, timeout: 5 * time.Second}
	cmd := &cobra.Command{
		Use:     "contexts",
		Short:   "List the kubeconfig's contexts",
		Long:    "List the contexts that 'cmt capture --context' can use. Without --ping, no server is contacted.",
		Example: "  cmt contexts\n  cmt contexts --ping",
		Args:    arguments(0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context()) },
	}
	cmd.Flags().StringVar(&o.kubeconfig.Path, "kubeconfig", "", "kubeconfig `file` to use")
	cmd.Flags().BoolVar(&o.ping, "ping", false, "ask each server for its version")
	bindTimeout(cmd.Flags(), &o.timeout)
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *contextsOptions) run(ctx context.Context) error {
	silenceClientLogs()
	contexts, err := o.kubeconfig.Contexts()
	if err != nil {
		return err
	}
	if o.ping {
		o.kubeconfig.Ping(ctx, contexts, o.timeout)
	}
	switch {
	case o.format == formatJSON:
		return term.JSON(o.out, map[string][]capture.Context{"contexts": contexts})
	case len(contexts) == 0:
		o.note("No contexts found; set KUBECONFIG or pass --kubeconfig")
	default:
		view.Contexts(o.out, contexts)
	}
	return ctx.Err()
}
