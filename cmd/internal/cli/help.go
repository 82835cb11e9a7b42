package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// addHelpCommand adds cobra's, which by itself has no examples and takes a
// misspelt command for a success.
func addHelpCommand(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // It has just been added.
	help.Use, help.Short, help.Long = "help [COMMAND]", "Show the help of a command", ""
	help.Example = "  cmt help analyze\n  cmt help rollout undo"
	help.Args = func(_ *cobra.Command, args []string) error {
		_, _, err := root.Find(args)
		return err
	}
}

func (a *app) completionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:   "completion (" + strings.Join(shells, " | ") + ")",
		Short: "Print the script that gives a shell completion",
		Long: `Print a script for your shell to read at its start. Once SOURCE is typed, Tab
then offers the types, namespaces and names in it, and after @ its snapshots.
For bash, the package bash-completion must be installed.

The kubectl plugin needs no script, but a link named ` + completerName + `.`,
		Example: `  cmt completion bash > cmt.bash
  cmt completion zsh > _cmt`,
		Args:      arguments(0, "the shell"),
		ValidArgs: shells,
		RunE: func(_ *cobra.Command, args []string) error {
			if a.program == asPlugin {
				return fmt.Errorf("kubectl completes its plugins itself; beside %s, make a link to it named %s", pluginName, completerName)
			}
			// A script needs only the name: it asks the program for all else.
			named := &cobra.Command{Use: filepath.Base(string(a.program))}
			switch args[0] {
			case "bash":
				return named.GenBashCompletionV2(a.out, true)
			case "zsh":
				return named.GenZshCompletion(a.out)
			case "fish":
				return named.GenFishCompletion(a.out, true)
			case "powershell":
				return named.GenPowerShellCompletionWithDesc(a.out)
			}
			return usage("unknown shell %q: choose from %s", args[0], strings.Join(shells, ", "))
		},
	}
}
