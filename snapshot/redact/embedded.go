package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// findSecretManifests removes the values of the Secrets that a text spells out,
// as a bootstrap script, a rendered chart or a logged request does.
func (f *finder) findSecretManifests() {
	var inYAML, inJSON bool
	for i := range ascii.Occurrences(f.text, "Secret") {
		lead := strings.TrimRight(ascii.Before(f.text, i, len(`kind\\\": \\\"`)), ` "'\`)
		if !ascii.Alnums[ascii.At(f.text, i+len("Secret"))] && strings.HasSuffix(lead, ":") {
			inYAML = inYAML || strings.HasSuffix(lead, "kind:")
			inJSON = inJSON || strings.HasSuffix(strings.TrimRight(lead, `:"\`), "kind")
		}
	}
	if inYAML {
		f.findYAMLSecrets()
	}
	if inJSON {
		f.findFlowSecrets()
	}
}

// A mapping is an open YAML mapping. Its kind may come after its data.
type mapping struct {
	indent   int
	isSecret bool
	// key is the last of its keys that was seen.
	key    string
	values []secretValue
	// flowMaps are the ends of its data keys, whose values may be in braces.
	flowMaps []int
}

type secretValue struct {
	start, end int
	encoded    bool
}

// An outline follows YAML by its indentation alone, since the YAML may be a
// template, or part of a script or a log.
type outline struct {
	finder // a copy, which keeps the finder of every other string off the heap
	open   []mapping
}

func (f *finder) findYAMLSecrets() {
	o := outline{finder: *f}
	offset, valueEnd := 0, 0
	for line := range strings.Lines(f.text) {
		if offset >= valueEnd {
			valueEnd = o.readLine(line, offset)
		}
		offset += len(line)
	}
	o.closeBeyond(-1)
	f.edits = o.edits
}

// readLine returns the end of a data value that begins on the line, if any.
func (o *outline) readLine(line string, offset int) int {
	indent := contentStart(line)
	if strings.HasPrefix(line[indent:], "- ") {
		indent = ascii.Blanks.Skip(line, indent+1)
		o.closeBeyond(indent - 1)
	} else if strings.HasPrefix(line[indent:], "---") {
		o.closeBeyond(indent - 1)
	}
	key, value, ok := strings.Cut(line[indent:], ":")
	if !ok || strings.HasPrefix(key, "#") {
		return 0
	}
	o.closeBeyond(indent)
	if len(o.open) == 0 || o.open[len(o.open)-1].indent < indent {
		o.open = append(o.open, mapping{indent: indent})
	}
	m := &o.open[len(o.open)-1]
	m.key = key
	m.isSecret = m.isSecret || key == "kind" && strings.Trim(value, " \"'\r\n") == "Secret"
	if isDataKey(key) {
		m.flowMaps = append(m.flowMaps, offset+indent+len(key))
	}
	if len(o.open) < 2 || !isDataKey(o.open[len(o.open)-2].key) {
		return 0
	}
	parent := &o.open[len(o.open)-2]
	v := o.yamlValue(offset+indent, ascii.Blanks.Skip(o.text, offset+len(line)-len(value)))
	v.encoded = parent.key == "data"
	parent.values = append(parent.values, v)
	if !parent.isSecret && strings.Contains(o.text[v.start:v.end], "kind:") {
		return 0 // a ConfigMap's file may hold a Secret in turn
	}
	return v.end
}

// closeBeyond ends the mappings that are indented further than indent.
func (o *outline) closeBeyond(indent int) {
	for len(o.open) > 0 && o.open[len(o.open)-1].indent > indent {
		m := o.open[len(o.open)-1]
		o.open = o.open[:len(o.open)-1]
		if m.isSecret {
			o.addSecretValues(m.values)
			for _, i := range m.flowMaps {
				o.readFlowMap(i, strings.HasSuffix(o.text[:i], "data"))
			}
		}
	}
}

func isDataKey(key string) bool { return key == "data" || key == "stringData" }

func (f *finder) yamlValue(key, value int) secretValue {
	if isBlockHeader(f.text, value) {
		start, end := readBlock(f.text, key, value)
		return secretValue{start: start, end: end}
	}
	if start, end, ok := readQuoted(f.text, value); ok {
		return secretValue{start: start, end: end}
	}
	line, _, _ := strings.Cut(f.text[value:], "\n")
	return secretValue{start: value, end: value + len(strings.TrimRight(line, " \t\r"))}
}

// findFlowSecrets handles JSON and YAML's flow style. Braces are not matched:
// in a text that has a Secret, every flat "data" map on a line with one is its.
func (f *finder) findFlowSecrets() {
	offset := 0
	multiline := strings.Contains(f.text, "\"Secret\",\n")
	for line := range strings.Lines(f.text) {
		if multiline || strings.Contains(line, "Secret") && strings.Contains(line, "kind") {
			done := 0
			for i := range ascii.Occurrences(line, "ata") {
				name := ascii.Letters.Trailing(ascii.Before(line, i+len("ata"), len("stringData")+1))
				if isDataKey(name) && offset+i >= done {
					done = f.readFlowMap(offset+i+len("ata"), name == "data")
				}
			}
		}
		offset += len(line)
	}
}

// readFlowMap removes the values of the map whose key ends at text[i], and
// returns how far it read.
func (f *finder) readFlowMap(i int, encoded bool) int {
	expect := func(signs string) bool {
		i = ascii.Spaces.Skip(f.text, i+len(quoteAt(f.text, i)))
		if i == len(f.text) || !strings.ContainsRune(signs, rune(f.text[i])) {
			return false
		}
		i = ascii.Spaces.Skip(f.text, i+1)
		return true
	}
	for more := expect(":") && expect("{"); more; more = expect(",") {
		if i = ascii.Name.Skip(f.text, i+len(quoteAt(f.text, i))); !expect(":") {
			break
		}
		start, end := readWord(f.text, i)
		if start == i && f.text[start:end] == "null" {
			start = end
		}
		f.addSecretValues([]secretValue{{start, end, encoded}})
		i = end
	}
	return i
}

func (f *finder) addSecretValues(values []secretValue) {
	counted := f.markers // with the text as a whole
	for _, v := range values {
		value := f.text[v.start:v.end]
		if isGone(value) || isReference(value) || strings.HasPrefix(value, "{{") {
			continue
		}
		clean := f.stringValue(value, scope{traits: traits{order: removeAll, secretData: true, encoded: v.encoded}})
		if clean != value {
			f.edits = append(f.edits, ascii.Edit{Start: v.start, End: v.end, With: clean})
		}
	}
	f.markers = counted
}
