package decode

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"cmt/snapshot/bundle/internal/limit"
)

// convertMending converts YAML, or with flow set, what is nearly JSON. So that
// one bad field doesn't lose its object, a line that can't be parsed has its
// value taken as text or is left out. The first such line is returned.
func convertMending(text []byte, flow bool, opts Options) (data []byte, badLine int, err error) {
	const mostMended = 3
	data, err = convertYAML(text, opts)
	if err == nil || limit.Exceeded(err) {
		return data, 0, err
	}
	m := mender{lines: bytes.SplitAfter(text, []byte("\n")), flow: flow, opts: opts, err: err}
	badLine = m.suspect()
	if !plausible(text) || len(text) > largestObject {
		return nil, badLine, err
	}
	if line := m.expandTabs(); line > 0 {
		return m.data, line, nil
	}
	for round := range mostMended {
		line := m.mendOne()
		if line == 0 {
			break
		}
		if round == 0 {
			badLine = line
		}
		if m.err == nil {
			return m.data, badLine, nil
		}
	}
	return nil, badLine, err
}

type mender struct {
	lines [][]byte
	flow  bool
	opts  Options
	// data and err come from converting lines.
	data []byte
	err  error
}

// suspect returns the line that the last error is about.
func (m *mender) suspect() int {
	return min(errorLine(m.err, m.lines), len(m.lines))
}

func errorLine(err error, lines [][]byte) int {
	if _, rest, found := strings.Cut(err.Error(), "yaml: line "); found {
		digits, _, _ := strings.Cut(rest, ":")
		if line, err := strconv.Atoi(digits); err == nil {
			return max(line, 1)
		}
	}
	// The parser gives no line for an unknown alias, a control character, or a
	// template's {{ }}, which it takes for a map as a key.
	mapAsKey := strings.Contains(err.Error(), "map key")
	_, alias, _ := strings.Cut(err.Error(), "unknown anchor '")
	alias, _, _ = strings.Cut(alias, "'")
	return 1 + max(0, slices.IndexFunc(lines, func(line []byte) bool {
		if _, value := splitField(line); mapAsKey {
			return hasPrefix(value, "{{")
		}
		if alias != "" {
			return slices.Contains(references(line, '*'), alias)
		}
		return bytes.ContainsFunc(line, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' })
	}))
}

// expandTabs tries the usual widths for tabs in the indentation, which YAML
// forbids. If one fits, it returns the first line that has a tab.
func (m *mender) expandTabs() int {
	first := slices.IndexFunc(m.lines, func(line []byte) bool { return bytes.Contains(line[:indentOf(line)], []byte("\t")) })
	if first < 0 || m.flow {
		return 0
	}
	for _, width := range []int{4, 8, 2} {
		var text []byte
		for _, line := range m.lines {
			indent := indentOf(line)
			text = append(text, bytes.ReplaceAll(line[:indent], []byte("\t"), bytes.Repeat([]byte(" "), width))...)
			text = append(text, line[indent:]...)
		}
		if data, err := convertYAML(text, m.opts); err == nil {
			m.data = data
			return first + 1
		}
	}
	return 0
}

// mendOne changes a line near the suspect, since the parser notices a fault
// only at the next token. It prefers a change that ends all errors to one that
// just gets further, and returns the line's number, or zero if none helps.
func (m *mender) mendOne() int {
	suspect := m.suspect()
	furthest, mended := *m, 0
	for _, change := range []func([][]byte, int) [][]byte{m.quoteValue, leaveOut} {
		for _, line := range []int{suspect, suspect + 1, suspect - 1, m.unclosedQuote(suspect)} {
			if line < 1 || line > len(m.lines) {
				continue
			}
			try := *m
			if try.lines = change(slices.Clone(m.lines), line-1); try.lines == nil {
				continue
			}
			if try.data, try.err = convertYAML(bytes.Join(try.lines, nil), m.opts); try.err == nil {
				*m = try
				return line
			}
			if try.suspect() > max(furthest.suspect(), suspect+1) && mended == 0 {
				furthest, mended = try, line
			}
		}
	}
	*m = furthest
	return mended
}

// unclosedQuote returns the last line up to the given one whose value opens a
// quote and doesn't close it, or zero. The parser runs on for a long way.
func (m *mender) unclosedQuote(upTo int) int {
	for i, line := range slices.Backward(m.lines[:upTo]) {
		_, value := splitField(line)
		value = bytes.TrimSuffix(value, []byte(","))
		if len(value) > 0 && (value[0] == '"' || value[0] == '\'') && (len(value) == 1 || value[len(value)-1] != value[0]) {
			return i + 1
		}
	}
	return 0
}

// splitField cuts a line after the colon of its key. Without one, value is empty.
func splitField(line []byte) (key, value []byte) {
	from := len(line) - len(bytes.TrimLeft(line, " \t-"))
	_, n := memberName(line[from:])
	if n == 0 {
		return line, nil
	}
	return line[:from+n], bytes.TrimSpace(line[from+n:])
}

// quoteValue makes text of the value on line i, or returns nil if it has none.
func (m *mender) quoteValue(lines [][]byte, i int) [][]byte {
	key, value := splitField(lines[i])
	end := "\n"
	if m.flow {
		value, end = bytes.TrimSuffix(value, []byte(",")), ",\n"
	}
	// Fields on one line must not become one string, which redaction would miss.
	if len(value) == 0 || bytes.ContainsAny(value[:1], "{[|>") && !hasPrefix(value, "{{") || bytes.Contains(value, []byte(`":`)) {
		return nil
	}
	quoted, err := json.Marshal(string(bytes.Trim(value, `"'`)))
	if err != nil {
		return nil
	}
	lines[i] = slices.Concat(key, []byte(" "), quoted, []byte(end))
	return lines
}

// leaveOut blanks line i. It returns nil for a line with others nested in it,
// and for the first, since those are more than one field.
func leaveOut(lines [][]byte, i int) [][]byte {
	key, value := splitField(lines[i])
	opens := len(key) < len(lines[i]) && (len(value) == 0 || bytes.ContainsAny(value[len(value)-1:], "{[|"))
	if i == 0 || opens || isEntry(bytes.TrimSpace(key)) || len(bytes.TrimSpace(lines[i])) == 0 {
		return nil
	}
	lines[i] = []byte("\n")
	return lines
}
