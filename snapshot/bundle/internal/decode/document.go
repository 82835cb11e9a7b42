package decode

import "bytes"

// Document converts a small file that holds one JSON or YAML value, such as a
// collector's notes about itself.
func Document(data []byte, opts Options) ([]byte, error) {
	text := bytes.Trim(data, blanks)
	item := Item{Line: 1, Text: text, Syntax: yamlMapping}
	if hasPrefix(text, "{") || hasPrefix(text, "[") {
		item.Syntax = nearlyJSON
	}
	return item.JSON(opts)
}
