package decode

import (
	"bytes"
	"slices"
	"strings"
)

// This file tells, from a line alone, what part it plays in a text.

// isMarker reports whether line begins with "---" or "..." as a word.
func isMarker(line []byte, marker string) bool {
	return hasPrefix(line, marker) && (len(line) == len(marker) || strings.IndexByte(blanks, line[len(marker)]) >= 0)
}

// isContent reports whether a line of YAML is neither blank nor a comment.
func isContent(line []byte) bool {
	text := line[indentOf(line):]
	return len(text) > 0 && text[0] != '#'
}

func isEntry(text []byte) bool { return isMarker(text, "-") }

// yamlKey returns the key with which line begins, if any.
func yamlKey(line []byte) string {
	name, n := memberName(line)
	if n == 0 || n < len(line) && strings.IndexByte(blanks, line[n]) < 0 {
		return ""
	}
	return name
}

// beginsYAML reports whether text can be the first line of a document. A
// capitalised word and a colon in front of more words begin a remark, and a
// prompt can end in a colon too.
func beginsYAML(text []byte) bool {
	if isEntry(text) {
		return true
	}
	key := yamlKey(text)
	if key == "" || isKubectlMessage(text) {
		return false
	}
	value := valueOn(text)
	if text[0] == '"' && (bytes.HasSuffix(value, []byte(",")) || len(value) == 1) {
		return false // from the middle of a JSON document
	}
	return len(value) == 0 || (key[0] < 'A' || key[0] > 'Z') && !bytes.Contains(value, []byte(" get "))
}

// isKubectlMessage recognises what kubectl writes to standard error, some of
// which would pass for YAML.
func isKubectlMessage(line []byte) bool {
	if len(line) > 6 && strings.IndexByte("IWEF", line[0]) >= 0 && len(bytes.Trim(line[1:5], "0123456789")) == 0 &&
		line[5] == ' ' {
		return true // klog's "W1225 10:00:00.000000"
	}
	return slices.ContainsFunc([]string{"Warning: ", "warning: ", "WARNING: ", "error: ", "Error: ",
		"Error from server"},
		func(prefix string) bool { return hasPrefix(line, prefix) })
}

// valueOn returns what follows the key on a line, if it has one.
func valueOn(line []byte) []byte {
	_, n := memberName(line)
	if n == 0 {
		return nil
	}
	return bytes.TrimSpace(line[n:])
}

// isDecorated recognises an object's first key as jq -C or a web page spoil it.
func isDecorated(line []byte) bool {
	_, after, found := bytes.Cut(line, []byte("apiVersion"))
	return found && (hasPrefix(line, "\u00a0") || hasPrefix(after, "\x1b[") || hasPrefix(after, "\"\x1b["))
}
