package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"cmt/report/apiserver"
	"cmt/report/term"
	"cmt/snapshot/words"
	"cmt/store"
)

const anyLoopbackPort = "127.0.0.1:0"

type serveOptions struct {
	*app
	address    string
	kubeconfig string
	format     string
}

func (a *app) serveCommand() *cobra.Command {
	o := serveOptions{app: a}
	cmd := &cobra.Command{
		Use:   "serve SOURCE",
		Short: "Answer as a read-only Kubernetes API server",
		Long: `Answer as a read-only Kubernetes API server until interrupted, so that kubectl,
k9s and stern work on the snapshot. Only those who can read the kubeconfig get
in. It appears once the server is ready, and is removed at the end.`,
		Example: `  cmt serve snapshot.db --kubeconfig-out snapshot.kubeconfig &
  kubectl --kubeconfig snapshot.kubeconfig get pods -A`,
		Args: arguments(0, "SOURCE"),
		RunE: a.reading(o.run),
	}
	cmd.Flags().StringVar(&o.address, "address", anyLoopbackPort, "`host:port` to listen on; port 0 is any free one")
	cmd.Flags().StringVar(&o.kubeconfig, "kubeconfig-out", "", "`file` to write the kubeconfig to (default a temporary one)")
	bindOutput(cmd.Flags(), &o.format)
	return cmd
}

func (o *serveOptions) run(ctx context.Context, s *store.Snapshot, _ []string) error {
	if err := o.warnIfPlaintext(ctx, s); err != nil {
		return err
	}
	ctx, stop := untilHangup(ctx)
	defer stop()
	return serving(ctx, s, o.address, o.kubeconfig, func(endpoint *apiserver.Endpoint, kubeconfig string) error {
		if !endpoint.Loopback {
			o.warn("other machines can reach %s; only the token in the kubeconfig keeps them out", o.address)
		}
		if o.format == formatJSON {
			if err := term.JSON(o.out, map[string]string{"server": endpoint.URL, "kubeconfig": kubeconfig}); err != nil {
				return err
			}
		} else {
			fmt.Fprintln(o.out, "export KUBECONFIG="+term.Command(kubeconfig))
		}
		o.note("Serving the snapshot of %s at %s, read-only. Ctrl-C ends it.", words.Time(s.Manifest().CapturedAt), endpoint.URL)
		return endpoint.Wait(ctx)
	})
}

// serving runs use while s is served. With no path, the kubeconfig lies in a
// private folder, which is removed with all that is in it.
func serving(ctx context.Context, s *store.Snapshot, address, path string, use func(e *apiserver.Endpoint, kubeconfig string) error) error {
	server, err := apiserver.New(ctx, s)
	if err != nil {
		return err
	}
	endpoint, err := server.Listen(ctx, address)
	if err != nil {
		return err
	}
	defer endpoint.Close()
	var dir string
	if path == "" {
		if dir, err = os.MkdirTemp("", "cmt-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	if path, err = filepath.Abs(cmp.Or(path, filepath.Join(dir, "kubeconfig"))); err != nil {
		return err
	}
	if err := endpoint.WriteKubeconfig(path); err != nil {
		return err
	}
	defer endpoint.RemoveKubeconfig(path)
	return use(endpoint, path)
}

// untilHangup lets a command clean up when its terminal closes, unless it runs under nohup.
func untilHangup(ctx context.Context) (context.Context, context.CancelFunc) {
	if signal.Ignored(syscall.SIGHUP) {
		return context.WithCancel(ctx)
	}
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}
