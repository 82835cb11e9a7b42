// Package cli holds cmt's commands: flags, streams and exit statuses. What an answer
// may claim is for package ask to say. Each command is an options struct, a
// constructor that binds its flags, and a run method.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/report/term"
)

// An app is what all commands share.
type app struct {
	program program
	stdin   io.Reader
	// out takes results. It is buffered, and a failed write is reported once,
	// when the command has ended.
	out    term.Screen
	buffer *bufio.Writer
	// status takes everything else.
	status *statusLine
	source sourceFlags
	config config
	// impliedSource is the SOURCE that the environment has supplied, if the command line has none.
	impliedSource string
	// caveats are those that the user has been told.
	caveats ask.Caveats
	// opened holds the sources, which are closed when the command has ended.
	opened []io.Closer
}

// Main runs the command in os.Args and returns its exit status.
func Main() int {
	collectLater()
	a := &app{stdin: os.Stdin, out: screenOf(os.Stdout), status: newStatusLine(screenOf(os.Stderr))}
	a.buffer = bufio.NewWriterSize(os.Stdout, 1<<16)
	a.out.Writer = a.buffer

	ctx, stop := interruptible()
	defer stop()
	return a.execute(ctx, os.Args)
}

func (a *app) execute(ctx context.Context, commandLine []string) int {
	var args []string
	a.program, args = parseCommandLine(commandLine)
	defer a.closeSources()
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if flushErr := a.buffer.Flush(); isClosedPipe(flushErr) {
		return exitClosedPipe
	} else if flushErr != nil {
		err = fmt.Errorf("writing the result: %w", flushErr)
	}
	if err != nil && ctx.Err() != nil {
		err = errInterrupted
	}
	switch {
	case err == nil:
		return exitDone
	case err.Error() != "" && wantsJSON(cmd, args):
		a.reportAsJSON(err)
	default:
		a.report(cmd, err)
	}
	return exitStatus(err)
}

// interruptible returns a context that Ctrl-C cancels. A command then has a
// moment to remove its temporary files; one stuck in a read is ended anyway.
func interruptible() (context.Context, context.CancelFunc) {
	const grace = 3 * time.Second
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	cancelExit := context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(grace)
		os.Exit(exitInterrupted)
	})
	return ctx, func() {
		cancelExit()
		stop()
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "cmt",
		Short: "Capture a Kubernetes cluster into one file, and analyze it with no cluster",
		Long: `cmt captures a Kubernetes cluster into one file, and answers questions about it
with no cluster at hand.

SOURCE is a cmt database or tarball, another tool's support bundle, a file or
folder of kubectl output, or - for standard input. SOURCE@3, @-1, @NAME and
@2026-12-25T10:00Z pick one snapshot of a database; without that, the latest.
With CMT_SNAPSHOT set, as it is in 'cmt shell', commands that only read need no
SOURCE.

Exit status: 0 done, 1 the answer is no, 2 error, 3 incomplete.`,
		Example: `  cmt capture
  cmt analyze snapshot.db
  cmt get snapshot.db pods -n shop`,
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: string(a.program)},
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.out)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	a.source.bind(root.PersistentFlags())
	a.config.bind(root.PersistentFlags())

	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) []*cobra.Command {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
		return commands
	}
	snapshots, verify := a.snapshotsCommand(), a.verifyCommand()
	group("Take and move snapshots",
		a.captureCommand(),
		a.importCommand(),
		a.exportCommand(),
		snapshots,
		a.pruneCommand(),
		verify,
		a.contextsCommand(),
	)
	questions := group("Ask a snapshot",
		a.analyzeCommand(),
		a.whyCommand(),
		a.timelineCommand(),
		a.diffCommand(),
		a.historyCommand(),
		a.healthCommand(),
		a.checkCommand(),
		a.infoCommand(),
		a.installedCommand(),
		a.filesCommand(),
		a.getCommand(),
		a.describeCommand(),
		a.podsCommand(),
		a.inspectCommand(),
		a.resourcesCommand(),
		a.logsCommand(),
		a.eventsCommand(),
		a.rolloutCommand(),
		a.treeCommand(),
		a.graphCommand(),
		a.reachCommand(),
		a.canICommand(),
		a.whoCanCommand(),
		a.whatifCommand(),
		a.validateCommand(),
		a.findCommand(),
		a.sqlCommand(),
	)
	servers := group("Use kubectl and other tools on a snapshot",
		a.shellCommand(),
		a.serveCommand(),
		a.mcpCommand(),
	)
	a.allowDefaultSource(slices.Concat(questions, servers, []*cobra.Command{snapshots, verify})...)
	root.AddCommand(a.rulesCommand(), a.cacheCommand(), a.completionCommand(), a.versionCommand())
	addHelpCommand(root)
	a.addCompletions(root)
	a.program.inHelp(root)
	return root
}

// note tells the user something on standard error, after the results so far.
func (a *app) note(format string, args ...any) { a.tell(term.Plain, fmt.Sprintf(format, args...)) }

// warn is note for something that may make the result wrong.
func (a *app) warn(format string, args ...any) {
	a.tell(term.Yellow, "warning: "+fmt.Sprintf(format, args...))
}

func (a *app) tell(c term.Color, message string) {
	_ = a.buffer.Flush() // Main sees the error again.
	a.status.paragraph(c, a.program.inProse(message))
}

// exitStatus is the one place where errors become exit statuses.
func exitStatus(err error) int {
	if outcome, ok := errors.AsType[outcomeError](err); ok {
		return outcome.status
	}
	if ask.IsIncomplete(err) {
		return exitIncomplete
	}
	return exitError
}

func (a *app) report(cmd *cobra.Command, err error) {
	if err.Error() != "" {
		a.status.println(term.Red, "cmt: "+term.SafeLines(a.program.inProse(err.Error())))
	}
	if errors.As(err, new(usageError)) || errors.As(err, new(ask.UsageError)) {
		a.explainUsage(cmd)
	} else if !cmd.HasParent() || cmd.Name() == "help" {
		a.note("'cmt --help' lists the commands.")
	}
}

func (a *app) explainUsage(cmd *cobra.Command) {
	switch first := cmd.Flags().Arg(0); {
	case a.impliedSource != "":
		a.note("SOURCE is %s, from %s.", a.impliedSource, sourceVariable)
	case first != "" && strings.HasPrefix(cmd.Use, cmd.Name()+" SOURCE") && !isSource(first):
		// Those who know kubectl forget it, and are then told of other mistakes.
		a.note("SOURCE comes first, and %q is no file or folder.", first)
	}
	a.note("Usage: %s", cmd.UseLine())
	a.note("See '%s --help'.", cmd.CommandPath())
}
