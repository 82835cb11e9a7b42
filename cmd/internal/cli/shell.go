package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	xterm "golang.org/x/term"

	"cmt/report/apiserver"
	"cmt/snapshot/words"
	"cmt/store"
)

func (a *app) shellCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "shell SOURCE [-- COMMAND [ARG...]]",
		Short: "Run a shell or a command whose kubectl sees the snapshot",
		Long: `Serve the snapshot as 'cmt serve' does, and run your shell or one command with
KUBECONFIG set to it. CMT_SNAPSHOT holds SOURCE, so that commands that only read
need none there. The exit status is the command's.`,
		Example: `  cmt shell snapshot.db
  cmt shell snapshot.db -- kubectl top nodes
  cmt shell must-gather.tar.gz -- k9s`,
		Args: cobra.MatchAll(arguments(unlimited, "SOURCE"), a.sourceBeforeDash),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.reading(func(ctx context.Context, s *store.Snapshot, command []string) error {
				return a.runShell(ctx, s, args[0], command)
			})(cmd, args)
		},
	}
}

func (a *app) sourceBeforeDash(cmd *cobra.Command, _ []string) error {
	if cmd.ArgsLenAtDash() == 0 && a.impliedSource == "" {
		return usage("missing SOURCE before --")
	}
	return nil
}

func (a *app) runShell(ctx context.Context, s *store.Snapshot, source string, command []string) error {
	if err := a.warnIfPlaintext(ctx, s); err != nil {
		return err
	}
	ctx, stop := untilHangup(ctx)
	defer stop()
	return serving(ctx, s, anyLoopbackPort, "", func(endpoint *apiserver.Endpoint, kubeconfig string) error {
		endSignal := syscall.SIGTERM
		if len(command) == 0 {
			// An interactive shell ignores SIGTERM.
			command, endSignal = []string{cmp.Or(os.Getenv("SHELL"), os.Getenv("COMSPEC"), "/bin/sh")}, syscall.SIGHUP
			a.note("In this shell, kubectl has the context %s: the snapshot of %s, read-only.", endpoint.Context(), words.Time(s.Manifest().CapturedAt))
			a.note("Start-up files that set KUBECONFIG undo that. Leave with exit.")
		}
		child := exec.CommandContext(ctx, command[0], command[1:]...)
		child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
		// kubectl caches discovery by port, which another snapshot may have had.
		child.Env = append(os.Environ(),
			"KUBECONFIG="+kubeconfig, "KUBECACHEDIR="+filepath.Join(filepath.Dir(kubeconfig), "cache"),
			sourceVariable+"="+absoluteSource(source))
		child.Cancel = func() error { return child.Process.Signal(endSignal) }
		child.WaitDelay = 2 * time.Second
		return runInForeground(child)
	})
}

// runInForeground leaves Ctrl-C to the child, and passes on its exit status.
func runInForeground(child *exec.Cmd) error {
	interrupts := make(chan os.Signal, 1)
	signal.Reset(os.Interrupt)
	signal.Notify(interrupts, os.Interrupt)
	defer close(interrupts)
	defer signal.Stop(interrupts)
	if err := child.Start(); err != nil {
		return err
	}
	go func() {
		for interrupt := range interrupts {
			// A terminal has sent it to the child already.
			if !xterm.IsTerminal(int(os.Stdin.Fd())) {
				_ = child.Process.Signal(interrupt)
			}
		}
	}()
	err := child.Wait()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		const signalBase = 128
		return outcomeError{status: signalBase + int(status.Signal())}
	}
	return outcomeError{status: exit.ExitCode()}
}
