package term

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v2"
)

// YAML encodes decoded JSON as kubectl does, but with no character that could
// drive a terminal. It uses the encoder behind sigs.k8s.io/yaml directly, which
// would first parse the JSON as YAML: that is slow, and refuses some JSON.
func YAML(value any) ([]byte, error) {
	data, err := yaml.Marshal(value)
	if err != nil || len(SafeJSON(data)) == len(data) {
		return data, err
	}
	// The encoder lets through the characters that reorder text. They can be escaped
	// only in double quotes, which it gives to strings with a noncharacter.
	data, err = yaml.Marshal(markUnsafe(value))
	return bytes.ReplaceAll(SafeJSON(data), []byte(escapedMark), nil), err
}

const mark, escapedMark = "\ufffe\uffff", `\uFFFE\uFFFF`

func markUnsafe(value any) any {
	switch value := value.(type) {
	case string:
		if strings.ContainsFunc(value, isControl) {
			return value + mark
		}
	case []any:
		marked := make([]any, len(value))
		for i, item := range value {
			marked[i] = markUnsafe(item)
		}
		return marked
	case map[string]any:
		marked := make(map[any]any, len(value))
		for key, item := range value {
			marked[markUnsafe(key)] = markUnsafe(item)
		}
		return marked
	}
	return value
}
