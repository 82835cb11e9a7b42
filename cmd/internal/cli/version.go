package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"cmt/report/term"
)

// release is set by the Makefile, to the tag or commit that is built.
var release string

// version falls back on what the go command recorded of the checkout.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version)
	}
	return release
}

func (a *app) versionCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print cmt's version",
		Example: "  cmt version",
		Args:    arguments(0),
		RunE: func(*cobra.Command, []string) error {
			build := struct {
				Version   string `json:"version"`
				GoVersion string `json:"goVersion"`
				Platform  string `json:"platform"`
			}{version(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
			if format == formatJSON {
				return term.JSON(a.out, build)
			}
			fmt.Fprintln(a.out, "cmt", build.Version, build.GoVersion, build.Platform)
			return nil
		},
	}
	bindOutput(cmd.Flags(), &format)
	return cmd
}
