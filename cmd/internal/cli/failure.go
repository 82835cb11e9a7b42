package cli

import (
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cmt/analyze/ask"
	"cmt/report/term"
)

// A failure is the JSON of an error.
type failure struct {
	Error      string      `json:"error"`
	ExitStatus int         `json:"exitStatus"`
	Caveats    ask.Caveats `json:"caveats,omitempty"`
}

// reportAsJSON ends standard error with one line. On standard output, a program
// could take it for a result with nothing in it.
func (a *app) reportAsJSON(err error) {
	line, _ := json.Marshal(failure{a.program.inProse(err.Error()), exitStatus(err), a.caveats},
		jsontext.AllowInvalidUTF8(true)) // Strings and numbers can't fail.
	a.status.println(term.Plain, string(term.SafeJSON(line)))
}

// wantsJSON reports whether a command line has -o json, even if cmd could not parse it that far.
func wantsJSON(cmd *cobra.Command, args []string) bool {
	if flag := cmd.Flags().Lookup("output"); flag != nil && flag.Changed {
		return flag.Value.String() == formatJSON
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	format := flags.StringP("output", "o", "", "")
	_ = flags.Parse(args) // The mistake is being reported.
	return strings.EqualFold(*format, formatJSON)
}
