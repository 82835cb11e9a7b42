package cli

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestPlacementsAreRemoved has a made-up credential in each place where popular
// software keeps one.
func TestPlacementsAreRemoved(t *testing.T) {
	var planted map[string]string
	list, err := os.ReadFile("testdata/leaks/placements.json")
	check(t, err)
	check(t, json.Unmarshal(list, &planted))

	t.Setenv("CMT_REDACTION_KEY", "the key of the placements")
	left := func(flags ...string) (names []string) {
		database, tarball := filepath.Join(t.TempDir(), "a.db"), filepath.Join(t.TempDir(), "a.tar")
		mustRun(t, append(flags, "import", "testdata/leaks/placements.yaml", database)...)
		mustRun(t, append(flags, "export", database, tarball)...)
		exported, err := os.ReadFile(tarball)
		check(t, err)
		text := withBase64Decoded(string(exported))
		for name, value := range planted {
			if strings.Contains(text, value) {
				names = append(names, name)
			}
		}
		return names
	}
	if names := left(); len(names) > 0 {
		t.Errorf("these are left: %v", names)
	}
	if names := left("--no-redact"); len(names) != len(planted) {
		t.Errorf("without redaction, the search finds only %d of %d", len(names), len(planted))
	}
}

func withBase64Decoded(text string) string {
	var all strings.Builder
	all.WriteString(text)
	for _, run := range regexp.MustCompile(`[A-Za-z0-9+/]{16,}=*`).FindAllString(text, -1) {
		decoded, _ := base64.StdEncoding.DecodeString(run) // What is no base64 adds nothing.
		all.Write(decoded)
	}
	return all.String()
}

func TestRedactionChangesNoFindingOrVerdict(t *testing.T) {
	t.Setenv("CMT_REDACTION_KEY", "the key of the bundles")
	var sources []string
	for _, pattern := range []string{"*.tar.*", "*.zip", "cluster-dump.txt", "lists"} {
		public, _ := filepath.Glob("../../../../shared/bundles/*/" + pattern) // The patterns are valid.
		sources = append(sources, public...)
	}
	if len(sources) == 0 {
		t.Skip("the public bundles are not here")
	}
	for _, source := range sources {
		var answers [2]string
		for i, flag := range []string{"--no-redact", "--no-cache"} {
			database := filepath.Join(t.TempDir(), "a.db")
			mustRun(t, "import", flag, source, database)
			answers[i] = mustRun(t, "analyze", database, "--all", "-o", "json") + mustRun(t, "health", database, "-A", "-o", "json")
			answers[i] = strings.ReplaceAll(answers[i], database, "")
		}
		if diff := cmp.Diff(answers[0], answers[1]); diff != "" {
			t.Errorf("redacting %s changes:\n%s", source, diff)
		}
	}
}

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	result := (&tour{t: t, midway: func() {}}).cmt(args...)
	if result.status != exitDone {
		t.Fatalf("cmt %v exits with %d: %s", args, result.status, result.stderr)
	}
	return result.stdout
}
