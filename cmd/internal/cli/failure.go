package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cmt/analyze/ask"
)

// A failure is the JSON of a command that has no result.
type failure struct {
	Error      string      `json:"error"`
	ExitStatus int         `json:"exitStatus"`
	Caveats    ask.Caveats `json:"caveats,omitempty"`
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

// A watchedWriter knows whether it has been written to.
type watchedWriter struct {
	io.Writer
	written bool
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	w.written = w.written || len(data) > 0
	return w.Writer.Write(data)
}
