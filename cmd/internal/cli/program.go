package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cmt/analyze/triage"
	"cmt/report/term"
)

// The names under which kubectl looks for its plugin "cmt", and for the
// plugin's completions.
const (
	pluginName    = "kubectl-cmt"
	completerName = "kubectl_complete-cmt"
)

// A program is what the user types to run cmt. Where that is not "cmt", the
// word may well run another program, so help and hints must not suggest it.
type program string

const asPlugin program = "kubectl cmt"

// parseCommandLine returns how cmt was started, and the arguments for its root command.
func parseCommandLine(commandLine []string) (program, []string) {
	path, args := commandLine[0], commandLine[1:]
	switch name := strings.TrimSuffix(filepath.Base(path), ".exe"); {
	case name == pluginName:
		return asPlugin, args
	case name == completerName:
		return asPlugin, append([]string{cobra.ShellCompRequestCmd}, args...)
	case !filepath.IsAbs(path) && term.Command(path) == path:
		return program(path), args // As in bin/cmt, which is on no PATH.
	case term.Command(name) == name:
		return program(name), args
	}
	return "cmt", args
}

// command returns a line that can be pasted into a shell.
func (p program) command(args ...string) string {
	return string(p) + " " + term.Safe(term.Command(args...))
}

// inProse renames the commands that text mentions, as in "see 'cmt info'".
func (p program) inProse(text string) string {
	return strings.ReplaceAll(text, "'cmt ", "'"+string(p)+" ")
}

// inFixes is inProse for findings that a terminal shows. JSON, Markdown and HTML
// are for other readers, and are the same however cmt was started.
func (p program) inFixes(findings []triage.Finding) {
	for i := range findings {
		findings[i].Fix = p.inProse(findings[i].Fix)
	}
}

// inHelp renames the commands in the help of cmd and of those below it.
func (p program) inHelp(cmd *cobra.Command) {
	inExamples := strings.NewReplacer("  cmt ", "  "+string(p)+" ", "| cmt ", "| "+string(p)+" ", "(cmt ", "("+string(p)+" ")
	cmd.Short, cmd.Long, cmd.Example = p.inProse(cmd.Short), p.inProse(cmd.Long), inExamples.Replace(cmd.Example)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Usage = p.inProse(flag.Usage) })
	for _, sub := range cmd.Commands() {
		p.inHelp(sub)
	}
}
