package decode

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"cmt/snapshot/bundle/internal/limit"
	"cmt/snapshot/bundle/internal/plainyaml"
)

// maskGuard goes in front of troubleshoot.sh's masks while YAML is parsed, for
// they are written unquoted and their star would begin an alias.
const maskGuard = "\ue000"

var masks = []string{"***HIDDEN***", "***TOKEN_"}

// convertYAML converts as kubectl does, except where that would change what is
// plainly text.
func convertYAML(text []byte, opts Options) ([]byte, error) {
	if data, ok := plainyaml.ToJSON(text); ok {
		return data, nil
	}
	// A huge file of something else must not cost the bundle.
	if err := opts.Limits.CheckValues(text); err != nil && opts.Incidental {
		return nil, &SyntaxError{Message: err.Error()}
	} else if err != nil {
		return nil, err
	}
	text = guardMasks(text)
	if hasAmbiguousScalar(text) || len(references(text, '*')) > 0 {
		var err error
		if text, err = review(text, opts); err != nil {
			return nil, err
		}
	}
	data, err := yaml.YAMLToJSON(text)
	if err != nil && strings.Contains(err.Error(), "exceeded max depth") {
		return nil, opts.Limits.TooDeep()
	}
	return bytes.ReplaceAll(data, []byte(maskGuard+"***"), []byte("***")), err
}

func guardMasks(text []byte) []byte {
	for _, mask := range masks {
		if bytes.Contains(text, []byte(mask)) {
			text = bytes.ReplaceAll(text, []byte(mask), []byte(maskGuard+mask))
		}
	}
	return text
}

// review refuses aliases that expand past the limits, and quotes the scalars
// that must stay text. kubectl writes neither, so its output is parsed once.
func review(text []byte, opts Options) ([]byte, error) {
	root, err := parseTree(text, opts.Limits)
	switch {
	case limit.Exceeded(err):
		return nil, err
	case err == nil && quoteText(root, opts.YAML12, opts.YAML12):
		return yamlnode.Marshal(root)
	}
	return text, nil // The conversion fails in the same way.
}

// parseTree parses YAML that is within the limits, also with its aliases expanded.
func parseTree(text []byte, limits limit.Set) (*yamlnode.Node, error) {
	if err := limits.CheckValues(text); err != nil {
		return nil, err
	}
	var root yamlnode.Node
	if err := yamlnode.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	size := expandedSize(&root, map[*yamlnode.Node]treeSize{}, limits.ObjectBytes)
	return &root, limits.CheckExpansion(int64(len(text)), size.bytes, size.values)
}

type treeSize struct{ bytes, values int64 }

// expandedSize stops counting a little past most bytes.
func expandedSize(n *yamlnode.Node, anchored map[*yamlnode.Node]treeSize, most int64) treeSize {
	if n.Kind == yamlnode.AliasNode {
		return anchored[n.Alias]
	}
	size := treeSize{bytes: int64(len(n.Value)) + 1, values: 1}
	for _, child := range n.Content {
		more := expandedSize(child, anchored, most)
		size = treeSize{size.bytes + more.bytes, size.values + more.values}
		if size.bytes > most {
			break
		}
	}
	if n.Anchor != "" {
		anchored[n] = size
	}
	return size
}

// textFields hold text, or maps or lists of it, wherever Kubernetes has them.
var textFields = []string{
	"annotations", "args", "command", "data", "labels", "matchLabels", "name", "namespace",
	"nodeSelector", "selector", "stringData", "value", "values",
}

// quoteText quotes the ambiguous scalars that are keys or that lie in a text
// field, and reports whether there were any.
func quoteText(n *yamlnode.Node, isText, allText bool) (changed bool) {
	n.HeadComment, n.LineComment, n.FootComment = "", "", ""
	if n.Kind == yamlnode.ScalarNode {
		changed = n.Style == 0 && (isText && isAmbiguous(n.Value) || isNotFinite(n.Value))
		// Double quotes are the one style that is sure to be written back unchanged.
		if changed || n.Style != 0 && n.Tag == "!!str" {
			n.Style, n.Tag = yamlnode.DoubleQuotedStyle, "!!str"
		}
		return changed
	}
	for i, child := range n.Content {
		childIsText := allText || isText && child.Kind == yamlnode.ScalarNode
		if n.Kind == yamlnode.MappingNode {
			childIsText = childIsText || i%2 == 0 || slices.Contains(textFields, n.Content[i-1].Value)
		}
		changed = quoteText(child, childIsText, allText) || changed
	}
	return changed
}

// isAmbiguous reports whether YAML 1.1 takes a bare word for a boolean or a
// number that is then spelled otherwise: yes, 1.10, 007, 12e4.
func isAmbiguous(word string) bool {
	if len(word) == 0 {
		return false
	}
	if first := word[0]; first != '+' && (first < '0' || first > '9') {
		return len(word) <= 3 && slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(word))
	}
	digits := strings.ReplaceAll(word, "_", "")
	if n, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return strconv.FormatInt(n, 10) != word
	}
	f, err := strconv.ParseFloat(digits, 64)
	return err == nil && strconv.FormatFloat(f, 'g', -1, 64) != word && strconv.FormatFloat(f, 'f', -1, 64) != word
}

// isNotFinite recognises the numbers that JSON has no way to write.
func isNotFinite(word string) bool {
	word = strings.TrimLeft(word, "+-")
	return strings.EqualFold(word, ".inf") || strings.EqualFold(word, ".nan")
}

// hasAmbiguousScalar is a quick test that may say yes too often.
func hasAmbiguousScalar(text []byte) bool {
	const longest = 48
	from := 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && !endsScalar(text, i) {
			continue
		}
		word := bytes.TrimRight(bytes.TrimLeft(text[from:i], " -"), " \r")
		if len(word) <= longest && (isAmbiguous(string(word)) || isNotFinite(string(word))) {
			return true
		}
		from = i + 1
	}
	return false
}

func endsScalar(text []byte, i int) bool {
	switch text[i] {
	case '\n', ',', '[', ']', '{', '}', '#':
		return true
	case ':':
		return i+1 == len(text) || text[i+1] == ' ' || text[i+1] == '\n'
	}
	return false
}
