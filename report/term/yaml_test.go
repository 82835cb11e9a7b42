package term

import (
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestYAMLEscapesWithoutChangingValues(t *testing.T) {
	want := map[string]any{"a\u202eb": []any{"plain\u2066", "two\nlines\u202e\n", strings.Repeat("long \u202e", 40), "other\nlines\n"}}
	data, err := YAML(want)
	var got map[string]any
	if err != nil || yaml.Unmarshal(data, &got) != nil || !reflect.DeepEqual(got, want) || SafeLines(string(data)) != string(data) {
		t.Errorf("%q: %v", data, err)
	}
}
