package cli

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// sourceVariable names the SOURCE of reading commands that are given none.
const sourceVariable = "CMT_SNAPSHOT"

// defaultSource returns the SOURCE in the environment, if any. Inside
// "cmt shell -", standard input has been read already.
func defaultSource() string {
	if source := os.Getenv(sourceVariable); source != "-" {
		return source
	}
	return ""
}

// readsOnly is the annotation of a command whose first argument is a source that it only reads.
const readsOnly = "reads-only"

// allowDefaultSource lets commands, and those below them, take their first argument from the environment.
func (a *app) allowDefaultSource(commands ...*cobra.Command) {
	for _, cmd := range commands {
		if cmd.HasSubCommands() {
			a.allowDefaultSource(cmd.Commands()...)
			continue
		}
		cmd.Annotations = map[string]string{readsOnly: "true"}
		validate, run := cmd.Args, cmd.RunE
		if validate == nil {
			validate = cobra.ArbitraryArgs
		}
		cmd.Args = func(cmd *cobra.Command, args []string) error { return a.chooseSource(cmd, args, validate) }
		cmd.RunE = func(cmd *cobra.Command, args []string) error { return run(cmd, a.withSource(args)) }
	}
}

// chooseSource decides whether args begin with their SOURCE, and validates them.
// A command line that works without the variable means the same with it.
func (a *app) chooseSource(cmd *cobra.Command, args []string, validate cobra.PositionalArgs) error {
	source := defaultSource()
	switch {
	case source == "" || len(args) > 0 && looksLikeSource(args[0]):
		return validate(cmd, args)
	case !beginsWithSource(args):
		a.impliedSource = source
		return validate(cmd, a.withSource(args))
	}
	// A file may be called "pods" by chance.
	err := validate(cmd, args)
	if errors.As(err, new(usageError)) {
		if a.impliedSource = source; validate(cmd, a.withSource(args)) == nil {
			return nil
		}
		a.impliedSource = ""
	}
	mayBeType := !filepath.IsAbs(args[0]) && !strings.Contains(args[0], ".")
	if err == nil && mayBeType && absoluteSource(args[0]) != absoluteSource(source) {
		a.note("note: %s exists here, and so is the SOURCE in place of %s", args[0], sourceVariable)
	}
	return err
}

// withSource puts the implied SOURCE, if there is one, in front of args.
func (a *app) withSource(args []string) []string {
	if a.impliedSource == "" {
		return args
	}
	return slices.Concat([]string{a.impliedSource}, args)
}

func beginsWithSource(args []string) bool {
	return len(args) > 0 && (isSource(args[0]) || looksLikeSource(args[0]))
}

// looksLikeSource holds for a database or an archive that need not exist: its
// name may be misspelt, or "check --wait" may be waiting for it.
func looksLikeSource(arg string) bool {
	matched, _ := regexp.MatchString(`^-$|\.(db|sqlite3?|zip|tgz|txz|tar(\.\w+)?)(@.*)?$`, arg) // It compiles.
	return matched
}

// absoluteSource returns a SOURCE that means the same in any folder.
func absoluteSource(source string) string {
	path := pathOf(source)
	absolute, err := filepath.Abs(path)
	if err != nil || path == "-" {
		return source
	}
	return absolute + source[len(path):]
}
