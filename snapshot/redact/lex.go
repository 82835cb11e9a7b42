package redact

import "strings"

// What follows finds lines, words and quoted strings in text of unknown syntax,
// which may itself be a quoted string with its newlines and quotes escaped.

// maxQuotedLen bounds the search for a closing quote or tag.
const maxQuotedLen = 8 << 10

// quoteAt returns the quote at text[i] with the backslashes before it, or "".
func quoteAt(text string, i int) string {
	const mostBackslashes = 7 // three levels of escaping
	rest := window(text, i, mostBackslashes+1)
	n := len(rest) - len(strings.TrimLeft(rest, `\`))
	if c := byteAt(rest, n); c == '"' || c == '\'' {
		return rest[:n+1]
	}
	return ""
}

// readQuoted returns the bounds of the content of the quoted string at text[i].
// The start is right even if the string is not closed on its line.
func readQuoted(text string, i int) (start, end int, ok bool) {
	quote := quoteAt(text, i)
	if triple := window(text, i, 3); triple == `"""` || triple == "'''" {
		content, _, closed := strings.Cut(window(text, i+len(triple), maxQuotedLen), triple)
		if closed {
			return i + len(triple), i + len(triple) + len(content), true
		}
	}
	start = i + len(quote)
	if quote == "" {
		return start, start, false
	}
	mark, depth := quote[len(quote)-1], len(quote)-1
	rest, backslashes := window(text, start, maxQuotedLen), 0
	for j := 0; j < len(rest) && rest[j] != '\n'; j++ {
		// Each level of escaping doubles the backslashes, and adds one to a quote's.
		if rest[j] == mark && backslashes%(2*depth+2) == depth {
			if mark != '\'' || byteAt(rest, j+1) != mark {
				return start, start + j - depth, true
			}
			j++ // SQL and YAML double a quote to escape it
		}
		if backslashes++; rest[j] != '\\' {
			backslashes = 0
		}
	}
	return start, start, false
}

// readWord returns the bounds of the word or quoted string at text[i].
func readWord(text string, i int) (start, end int) {
	if opensExpression(text, i) {
		return i, i
	}
	return readValue(text, i)
}

// lineBefore returns the line up to text[i], as far as it is near.
func lineBefore(text string, i int) string {
	lead := before(text, i, maxNameLen)
	return lead[strings.LastIndexByte(lead, '\n')+1:]
}

// lineFrom returns the line from text[i] on, as far as it is near.
func lineFrom(text string, i int) string {
	rest := window(text, i, 2*maxNameLen)
	return rest[:newlines.find(rest, 0)]
}

// lineEnd returns the index of the first line break, real or escaped, from text[i] on.
func lineEnd(text string, i int) int {
	for i = lineBreaks.find(text, i); i < len(text); i = lineBreaks.find(text, i+1) {
		if text[i] != '\\' || strings.ContainsRune(`nr"`, rune(byteAt(text, i+1))) {
			break
		}
	}
	return i
}

var lineBreaks = charsOf("\r\n\\")

func endsLine(text string, i int) bool {
	rest := strings.TrimLeft(window(text, i, maxNameLen), " \t;")
	return rest == "" || hasAnyPrefix(rest, "\n", "\r", `\n`, "#")
}

// leadsLine reports whether text[i] comes first on its line, not counting
// indentation, a list's dash, a comment sign, "export" or the kubelet's timestamp.
func leadsLine(text string, i int) bool {
	lead := before(text, i, maxNameLen)
	whole := len(lead) == i
	lead = strings.TrimRight(lead, " \t-#")
	lead = strings.TrimRight(strings.TrimSuffix(lead, "export"), " \t")
	if stamp := trailingRun(lead, timestampChars); len(stamp) >= len("2006-01-02T15:04:05Z") {
		lead = lead[:len(lead)-len(stamp)]
	}
	return lead == "" && whole || hasAnySuffix(lead, "\n", `\n`)
}

var timestampChars = charsOf(digitChars + "-:.+TZ")

// isBlockHeader reports whether the "|" or ">" of a YAML block is at text[i].
func isBlockHeader(text string, i int) bool {
	c := byteAt(text, i)
	end := blockModifiers.skip(text, i+1)
	return (c == '|' || c == '>') && byteAt(text, end) != '#' && endsLine(text, end)
}

var blockModifiers = charsOf("+-" + digitChars)

// readBlock returns the bounds of the YAML block whose key and header are at
// the given indexes.
func readBlock(text string, key, header int) (start, end int) {
	indent := len(lineBefore(text, key))
	_, rest, _ := strings.Cut(text[header:min(len(text), header+maxNameLen)], "\n")
	i := min(len(text), header+maxNameLen) - len(rest)
	start, end = i, i
	for line := range strings.Lines(text[i:]) {
		if content := strings.TrimSpace(line); content != "" {
			depth := contentStart(line)
			if depth <= indent {
				break
			}
			if start == end {
				start = i + depth
			}
			end = max(start, i+spaces.skipBack(line, len(line)))
		}
		i += len(line)
	}
	return start, end
}

// contentStart returns the index of a line's first character after the
// kubelet's timestamp and any indentation.
func contentStart(line string) int {
	i := timestampChars.skip(line, 0)
	if i < len("2006-01-02T15:04:05Z") {
		i = 0
	}
	return blanks.skip(line, i)
}
