package cli

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"cmt/snapshot"
	"cmt/store"
)

// startMCP runs cmt mcp as a client would, with its home in the folder.
func startMCP(t *testing.T, home string, args ...string) *mcp.ClientSession {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "cmt", append([]string{"mcp"}, args...)...)
	cmd.Env = []string{"HOME=" + home, "TMPDIR=" + home, "GORACE=atexit_sleep_ms=0"}
	cmd.Stderr = t.Output()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	check(t, err)
	return session
}

// TestMCPNeitherLeaksNorWrites calls every tool on a database of plaintext snapshots, and
// on a dump that is large enough to be cached.
func TestMCPNeitherLeaksNorWrites(t *testing.T) {
	home := t.TempDir()
	db, dump := filepath.Join(home, "raw.db"), filepath.Join(home, "dump.yaml")
	log := snapshot.Log{Namespace: "shop", Pod: "web", Container: "app"}
	const pod = `
{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}, stringData: {password: CANARY-secret-%[1]d}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec: {containers: [{name: app, image: "web:%[1]d", env: [{name: DB_PASSWORD, value: CANARY-env-%[1]d}]}]}
status:
  phase: Running
  containerStatuses:
  - name: app
    restartCount: 9
    state: {waiting: {reason: CrashLoopBackOff}}
    lastState: {terminated: {exitCode: 1, message: "password=CANARY-status-%[1]d"}}
---
apiVersion: v1
kind: Event
metadata: {name: e, namespace: shop}
involvedObject: {apiVersion: v1, kind: Pod, namespace: shop, name: web}
type: Warning
lastTimestamp: 2026-01-0%[1]dT10:00:00Z
message: "login as postgres://app:CANARY-event-%[1]d@db failed"
`
	for version := 1; version <= 2; version++ {
		check(t, os.WriteFile(dump, fmt.Appendf(nil, pod, version), 0o600))
		c := readContent(t, dump)
		c.files = []snapshot.File{{Name: log.FileName(), Data: []byte("error: password=CANARY-log refused\n")}}
		_, err := store.Save(t.Context(), db, c.source)
		check(t, err)
	}
	check(t, os.WriteFile(dump, fmt.Appendf(nil, pod+"# %s\n", 2, strings.Repeat(".", 2<<20)), 0o600))
	before := filesBelow(t, home)

	session := startMCP(t, home, db, dump)
	var called []string
	for _, c := range []struct {
		tool string
		args object
		want string
	}{
		{"analyze", object{"output": "json"}, `"name": "web"`},
		{"why", object{"target": "pod/web"}, "refused"},
		{"get", object{"target": "pods,secrets", "output": "yaml"}, "web:2"},
		{"get", object{"target": "pods,secrets", "output": "yaml", "source": "@1"}, "web:1"},
		{"get", object{"target": "pods,secrets", "output": "yaml", "source": "dump.yaml"}, "web:2"},
		{"describe", object{"target": "pod/web"}, "DB_PASSWORD"},
		{"logs", object{"target": "web", "source": "raw.db@-1"}, "refused"},
		{"files", object{"pattern": log.FileName()}, "refused"},
		{"timeline", object{"output": "json"}, "image went from 1 to 2"},
		{"installed", nil, "raw.db"},
		{"analyze", object{"target_version": "1.35"}, "1.35"},
		{"events", nil, "login as"},
		{"find", object{"text": "canary"}, "occurs nowhere"},
		{"diff", object{"all": true, "verbose": true}, "web:1"},
		{"diff", object{"before": "@1", "after": "dump.yaml", "output": "json"}, "web:1"},
		{"reach", object{"from": "pod/web", "to": "192.0.2.1:443"}, "192.0.2.1"},
		{"can-i", object{"as": "ann", "verb": "get", "target": "secrets"}, "ann"},
		{"sql", object{"query": "SELECT json FROM objects UNION ALL SELECT text FROM logs"}, "refused"},
		{"sql", object{"query": "SELECT group_concat(id) FROM snapshots"}, "1,2"},
		{"sql", object{"query": "SELECT evidence FROM findings", "source": "@1"}, "refused"},
		{"sql", object{"query": "ATTACH '" + db + "' AS raw"}, "not allowed"},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: c.args})
		check(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		refused := c.want == "not allowed"
		if !strings.Contains(text, c.want) || findCanary([]byte(text)) != "" || result.IsError != refused {
			t.Errorf("%s %v: want %q and no credential in\n%s", c.tool, c.args, c.want, text)
		}
		called = append(called, c.tool)
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		check(t, err)
		if !slices.Contains(called, tool.Name) {
			t.Errorf("add a call of %s", tool.Name)
		}
		if _, _, err := new(app).rootCommand().Find([]string{tool.Name}); err != nil || !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not named as a command, or not marked read-only", tool.Name)
		}
	}
	check(t, session.Close())
	if after := filesBelow(t, home); !maps.Equal(before, after) {
		t.Errorf("the files were\n%v\nand are\n%v", before, after)
	}
}

func TestMCPKnowsTheUsersRulesAndTheIDsOfFindings(t *testing.T) {
	home := t.TempDir()
	pack := filepath.Join(home, "acme.yaml")
	check(t, os.WriteFile(pack, []byte(`rules:
- name: acme-schema-skipped
  description: The schema migration did not run.
  kind: pods
  when: [{log: 'cannot open the (?P<what>\w+)'}]
  severity: critical
  message: 'KB-12: the {what} was never created'
  fix: Run the migration Job.
  link: https://kb.example.com/12
`), 0o600))
	session := startMCP(t, home, demoSnapshot, "--rules", pack)
	defer session.Close()
	call := func(tool string, args object) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
		check(t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}
	id := strings.Fields(call("sql", object{"query": "SELECT id FROM findings WHERE rule = 'acme-schema-skipped'"}))
	for _, text := range []string{call("analyze", nil), call("why", object{"target": id[len(id)-1]})} {
		if !strings.Contains(text, "KB-12: the ledger was never created") || !strings.Contains(text, "kb.example.com/12") {
			t.Errorf("the rule's finding is not in\n%s", text)
		}
	}
}

// filesBelow gives the time at which each file and folder was last written.
func filesBelow(t *testing.T, dir string) map[string]int64 {
	t.Helper()
	files := map[string]int64{}
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != dir {
			files[path] = info.ModTime().UnixNano()
		}
		return err
	}))
	return files
}
