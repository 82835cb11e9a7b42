package redact

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// useHome moves the config folder under home, and returns the key's path.
func useHome(t *testing.T, home string) string {
	t.Helper()
	t.Setenv(keyVariable, "")
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(variable, home)
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "cmt", "redaction.key")
}

func TestFirstRunsAgreeOnOnePrivateKey(t *testing.T) {
	path := useHome(t, t.TempDir())
	warn := func(message string) { t.Error(message) }
	keys := make([]Key, 8)
	var runs sync.WaitGroup
	for i := range keys {
		runs.Go(func() { keys[i] = LoadKey(warn) })
	}
	runs.Wait()
	for _, key := range keys {
		checkEqual(t, "key", key.id(), LoadKey(warn).id())
	}

	files, err := os.ReadDir(filepath.Dir(path))
	if err != nil || len(files) != 1 {
		t.Fatalf("the folder holds %v (%v), want only the key", files, err)
	}
	if info, err := files[0].Info(); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the key is %v (%v), want mode 0600", info, err)
	}

	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	useHome(t, t.TempDir())
	if LoadKey(warn) == keys[0] {
		t.Error("two users have the same key")
	}
	t.Setenv(keyVariable, string(text))
	checkEqual(t, "key from the file's text in the variable", LoadKey(warn).id(), keys[0].id())
}

func TestKeyFromVariableTouchesNoFile(t *testing.T) {
	path := useHome(t, t.TempDir())
	t.Setenv(keyVariable, "for tests")
	checkEqual(t, "key", LoadKey(nil).id(), testKey.id())
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Error("the config folder was created")
	}
}

// A Secret that was filled from an empty file must not give a key that anybody can guess.
func TestBlankVariableIsNoKey(t *testing.T) {
	useHome(t, t.TempDir())
	warn := func(message string) { t.Error(message) }
	saved := LoadKey(warn)
	t.Setenv(keyVariable, " \n")
	checkEqual(t, "key", LoadKey(warn).id(), saved.id())
}

func TestThrowawayKey(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	useHome(t, file)
	var warnings []string
	warn := func(message string) { warnings = append(warnings, message) }
	if first, second := LoadKey(warn), LoadKey(warn); first == second {
		t.Error("a throwaway key came twice")
	}
	if len(warnings) != 2 || !strings.Contains(warnings[0], file) || !strings.Contains(warnings[0], keyVariable) {
		t.Errorf("warnings: %q", warnings)
	}
}

// Markers are compared across versions of cmt. The digests here come from
// Python's hmac module.
func TestMarkerFormat(t *testing.T) {
	checkEqual(t, "marker", testKey.marker("hunter2"), "REDACTED-31a55a27-c680c096e417f12c")
}
