package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	main := func() { os.Exit(Main()) }
	testscript.Main(m, map[string]func(){"cmt": main, pluginName: main, completerName: main, "renamed": main})
}

// TestScripts runs testdata/script/*.txtar. A script has a home folder of its
// own, a fixed redaction key, and the demo snapshot in $DEMO.
func TestScripts(t *testing.T) {
	demo, err := filepath.Abs("../../../fixtures/demo/snapshot.db")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("HOME", home)
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
			env.Setenv("XDG_CACHE_HOME", filepath.Join(home, "cache"))
			env.Setenv("CMT_REDACTION_KEY", "the key of the scripts")
			env.Setenv("DEMO", demo)
			// The race detector otherwise sleeps for a second at every exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "flat": flat},
	})
}

// exits is exec for a command that must end with a given status: "exits 3 cmt get ...".
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS COMMAND [ARG...]")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// flat puts the last command's output on one line with no indentation, so that
// a pattern can span several members of its JSON.
func flat(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 0 {
		ts.Fatalf("usage: flat")
	}
	var line strings.Builder
	for text := range strings.Lines(ts.ReadFile("stdout")) {
		line.WriteString(strings.TrimSpace(text))
	}
	_, err := ts.Stdout().Write([]byte(line.String() + "\n"))
	ts.Check(err)
}
