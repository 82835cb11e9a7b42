package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// The names under which kubectl looks for its plugin "cmt", and for the
// plugin's completions.
const (
	pluginName    = "kubectl-cmt"
	completerName = "kubectl_complete-cmt"
)

// setArgs gives root the command line, whose program name may make it a plugin.
func setArgs(root *cobra.Command, commandLine []string) {
	args := commandLine[1:]
	switch strings.TrimSuffix(filepath.Base(commandLine[0]), ".exe") {
	case pluginName:
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl cmt"}
		prefixExamples(root)
	case completerName:
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	root.SetArgs(args)
}

func prefixExamples(cmd *cobra.Command) {
	cmd.Example = strings.NewReplacer("  cmt ", "  kubectl cmt ", "| cmt ", "| kubectl cmt ").Replace(cmd.Example)
	for _, sub := range cmd.Commands() {
		prefixExamples(sub)
	}
}
