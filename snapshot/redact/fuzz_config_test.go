package redact

import (
	"strings"
	"testing"

	"cmt/snapshot"
)

func FuzzConfig(f *testing.F) {
	f.Add(`remove:
  paths: ["metadata.annotations['a/b']", {kind: Widget.example.com, path: "spec.users[*].pin"}, "*"]
  patterns: ['ACME-[0-9]{6}', 'customer=(\w+)']
keep: {names: [TOKEN], paths: [spec.password]}`)
	const widget = `{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"w","annotations":{"a/b":"{\"c\":1}"}},` +
		`"spec":{"users":[{"pin":1234}],"note":"customer=é ACME-123456"}}`
	f.Fuzz(func(t *testing.T, text string) {
		config, err := readConfig(strings.NewReader(text))
		if err != nil {
			return
		}
		clean := snapshot.Object{JSON: newRedactor(t, testKey, config).object(snapshot.Object{JSON: []byte(widget)}).data}
		if !isJSONDocument(string(clean.JSON)) || clean.Get("kind").Str != "Widget" || clean.Get("metadata.name").Str != "w" {
			t.Errorf("the object became %s", clean.JSON)
		}
	})
}
