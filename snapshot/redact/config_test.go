package redact

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cmt/snapshot/skim"
)

func loadConfig(t *testing.T, content string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadConfig(path)
}

func mustLoadConfig(t *testing.T, content string) Config {
	t.Helper()
	config, err := loadConfig(t, content)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestBadConfig(t *testing.T) {
	for content, cause := range map[string]string{
		"remove: {patern: [a]}":                  `line 1: unknown key "patern"`,
		"remove: {paths: [{kinds: A, path: b}]}": `unknown key "kinds"`,
		"remove: {patterns: ['(']}":              "remove.patterns: error parsing regexp: missing closing )",
		"remove: {patterns: {a: b}}":             "patterns: want a single value",
		"remove: {paths: ['a[0]']}":              `remove.paths: "a[0]": a rule holds for all items`,
		"keep: {paths: [a..b]}":                  `keep.paths: "a..b": bad JSONPath at column 2`,
		`keep: {paths: ["a['b"]}`:                "never closed",
		"keep: {paths: [{kind: A}]}":             "expected a path",
		"keep: {paths: ['[*]']}":                 "names no field",
		"- a":                                    "the keys keep, remove",
		"keep: [":                                "line 1",
		"keep: {}\nkeep: {}":                     "already defined",
		"keep: {}\n---\nremove: {path: [a]}":     `line 3: unknown key "path"`,
		"keep: {names: [caf\xe9]}":               "not text in UTF-8",
	} {
		_, err := loadConfig(t, content)
		if err == nil || !strings.Contains(err.Error(), "rules.yaml") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want the file's name and %q", content, err, cause)
		}
	}
}

func TestUserRules(t *testing.T) {
	config := mustLoadConfig(t, `
remove:
  paths:
    - metadata.annotations.example\.com/owner
    - {kind: widget.example.com, path: "spec.users[*].pin"}
    - {kind: Gadget, path: .metadata}
    - {kind: Gadget, path: spec.*.code}
    - {kind: ConfigMap, path: "data['app.json'].pin"}
    - {kind: Secret, path: "data['ca.crt']"}
    - {kind: CertificateSigningRequest, path: spec.request}
  patterns: ['ACME-\d+', 'licence (\w+)', '[0-9a-f]{16}']
keep:
  names: [cache_token, --seed-password, username]
  paths:
    - {kind: Gadget, path: spec}
`)
	_, certificate := keyPair(t)
	widget := `{"apiVersion":"example.com/v1","kind":"Widget","spec":{"users":[{"pin":"«a»","name":"b"},{"pin":{"x":["«c»"],"y":true}}]}}`
	for _, template := range []string{
		widget,
		strings.NewReplacer("example.com", "example.org", "«", "", "»", "").Replace(widget),
		`{"metadata":{"annotations":{"example.com/owner":"«me»","applied":` + skim.Quote(widget) + `}}}`,
		`{"kind":"Gadget","metadata":{"name":"ACME-1","namespace":"a","uid":"b","labels":{"a":"«b»"}},"spec":{"password":"a","x":{"code":"«b»"}}}`,
		`{"kind":"ConfigMap","data":{"app.json":"{\"pin\":\"«a»\"}"},"binaryData":{"a":"‹«ACME-1»›"}}`,
		`{"kind":"Secret","data":{"username":"‹app›","password":"‹«a»›","ca.crt":"‹«` + certificate + `»›"}}`,
		`{"kind":"CertificateSigningRequest","spec":{"request":"‹«a»›"}}`,
		`{"labels":{"a":"«ACME-1»"},"args":["--seed-password","a","licence «abc»"]}`,
		env("CACHE_TOKEN", "abc"),
	} {
		checkObject(t, config, template)
	}
	checkText(t, config, "CACHE_TOKEN=abc order «ACME-12», licence «abc» password=«abc»")
}

func TestEveryDocumentCounts(t *testing.T) {
	config := mustLoadConfig(t, "remove: {paths: ['{.spec.a}']}\n---\nremove: {paths: [/spec/b], patterns: ['id (.) ']}")
	checkObject(t, config, `{"spec":{"a":"«x»","b":"«y»","c":"id «1» id 23"}}`)
}

func TestFingerprint(t *testing.T) {
	seen := map[string]bool{newRedactor(t, otherKey, Config{}).Fingerprint(): true}
	for _, content := range []string{
		"", "keep: {names: [a]}", "keep: {names: [a, b]}", "keep: {names: [a b]}", "keep: {paths: [a]}",
		"remove: {paths: [a]}", "remove: {paths: [{kind: A, path: a}]}", "remove: {patterns: [a]}",
	} {
		fingerprint := newRedactor(t, testKey, mustLoadConfig(t, content)).Fingerprint()
		checkEqual(t, "second fingerprint", newRedactor(t, testKey, mustLoadConfig(t, content)).Fingerprint(), fingerprint)
		if seen[fingerprint] {
			t.Errorf("%q has the fingerprint of other settings", content)
		}
		seen[fingerprint] = true
	}
}

func TestExampleInManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/redaction.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	config := mustLoadConfig(t, example)
	checkObject(t, config, `{"apiVersion":"example.com/v1","kind":"Widget","spec":{"users":[{"pin":"«1234»"}]}}`)
	checkText(t, config, "«ACME-123456» customer=«c1» CACHE_TOKEN=abc")
}
