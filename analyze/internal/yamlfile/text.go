package yamlfile

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// normalize returns UTF-8 with no byte order mark, however an editor saved it.
func normalize(data []byte) ([]byte, error) {
	fallback := unicode.UTF8.NewDecoder()
	if !utf8.Valid(data) {
		fallback = charmap.Windows1252.NewDecoder()
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(fallback), data)
	data = bytes.TrimRight(data, "\x1a")
	if json.Valid(data) {
		data = withoutJSONEscapes(data)
	}
	return data, err
}

// withoutJSONEscapes respells the strings of valid JSON, since YAML lacks the
// surrogate pairs in which JSON writes an emoji. Lines stay where they are.
func withoutJSONEscapes(data []byte) []byte {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`).ReplaceAllFunc(data, func(quoted []byte) []byte {
		var text string
		_ = json.Unmarshal(quoted, &text) // It is valid.
		return strconv.AppendQuote(nil, text)
	})
}
