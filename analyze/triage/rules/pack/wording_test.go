package pack

import "testing"

func TestAFixQuotesItsValues(t *testing.T) {
	values := map[string]string{"name": "it's $(x)", "pod": "web-1", "who": "container app"}
	for text, want := range map[string]string{
		"restart {pod}, which has {who}":      "restart web-1, which has container app",
		"The pod's fix: tool {name}":          `The pod's fix: tool 'it'\''s $(x)'`,
		"{pod}'s fix: tool 'a' {name}":        `web-1's fix: tool 'a' 'it'\''s $(x)'`,
		`tool -p '{"a":"{name}"}' -q '{pod}'`: `tool -p '{"a":"''it'\''s $(x)''"}' -q 'web-1'`,
		`tool "\" {name}"`:                    `tool "\" "'it'\''s $(x)'""`,
		"tool {.list[*]}":                     "tool a 'b;c'",
	} {
		parts, err := parseTemplate(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := (wording{{parts: parts}}).fill(values, []byte(`{"list":["a","b;c"]}`), forShell); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
