package redact

import (
	"regexp"
	"strings"
	"sync"

	"cmt/snapshot/redact/internal/ascii"
)

// What follows finds lines, words and quoted strings in text of unknown syntax,
// which may itself be a quoted string with its newlines and quotes escaped.

// maxQuotedLen bounds the search for a closing quote or tag.
const maxQuotedLen = 8 << 10

// quoteAt returns the quote at text[i] with the backslashes before it, or "".
func quoteAt(text string, i int) string {
	const mostBackslashes = 7 // three levels of escaping
	rest := ascii.Window(text, i, mostBackslashes+1)
	n := len(rest) - len(strings.TrimLeft(rest, `\`))
	if c := ascii.At(rest, n); c == '"' || c == '\'' {
		return rest[:n+1]
	}
	return ""
}

// readQuoted returns the bounds of the content of the quoted string at text[i].
// The start is right even if the string is not closed on its line.
func readQuoted(text string, i int) (start, end int, ok bool) {
	quote := quoteAt(text, i)
	if triple := ascii.Window(text, i, 3); triple == `"""` || triple == "'''" {
		content, _, closed := strings.Cut(ascii.Window(text, i+len(triple), maxQuotedLen), triple)
		if closed {
			return i + len(triple), i + len(triple) + len(content), true
		}
	}
	start = i + len(quote)
	if quote == "" {
		return start, start, false
	}
	mark, depth := quote[len(quote)-1], len(quote)-1
	rest, backslashes := ascii.Window(text, start, maxQuotedLen), 0
	for j := 0; j < len(rest) && rest[j] != '\n'; j++ {
		// Each level of escaping doubles the backslashes, and adds one to a quote's.
		if rest[j] == mark && backslashes%(2*depth+2) == depth {
			if mark != '\'' || ascii.At(rest, j+1) != mark {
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
	lead := ascii.Before(text, i, maxNameLen)
	return lead[strings.LastIndexByte(lead, '\n')+1:]
}

// lineFrom returns the line from text[i] on, as far as it is near.
func lineFrom(text string, i int) string {
	rest := ascii.Window(text, i, 2*maxNameLen)
	return rest[:newlines.Find(rest, 0)]
}

// lineEnd returns the index of the first line break, real or escaped, from text[i] on.
func lineEnd(text string, i int) int {
	for i = lineBreaks.Find(text, i); i < len(text); i = lineBreaks.Find(text, i+1) {
		if text[i] != '\\' || strings.ContainsRune(`nr"`, rune(ascii.At(text, i+1))) {
			break
		}
	}
	return i
}

var lineBreaks = ascii.SetOf("\r\n\\")

func endsLine(text string, i int) bool {
	rest := strings.TrimLeft(ascii.Window(text, i, maxNameLen), " \t;")
	return rest == "" || ascii.HasPrefix(rest, "\n", "\r", `\n`, "#")
}

// leadsLine reports whether text[i] comes first on its line, not counting
// indentation, a list's dash, a comment sign, "export" or the kubelet's timestamp.
func leadsLine(text string, i int) bool {
	lead := ascii.Before(text, i, maxNameLen)
	whole := len(lead) == i
	lead = strings.TrimRight(lead, " \t-#")
	lead = strings.TrimRight(strings.TrimSuffix(lead, "export"), " \t")
	if stamp := timestampChars.Trailing(lead); len(stamp) >= len("2006-01-02T15:04:05Z") {
		lead = lead[:len(lead)-len(stamp)]
	}
	return lead == "" && whole || ascii.HasSuffix(lead, "\n", `\n`)
}

var timestampChars = ascii.SetOf(ascii.DigitChars + "-:.+TZ")

// isBlockHeader reports whether the "|" or ">" of a YAML block is at text[i].
func isBlockHeader(text string, i int) bool {
	c := ascii.At(text, i)
	end := blockModifiers.Skip(text, i+1)
	return (c == '|' || c == '>') && ascii.At(text, end) != '#' && endsLine(text, end)
}

var blockModifiers = ascii.SetOf("+-" + ascii.DigitChars)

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
			end = max(start, i+ascii.Spaces.SkipBack(line, len(line)))
		}
		i += len(line)
	}
	return start, end
}

// contentStart returns the index of a line's first character after the
// kubelet's timestamp and any indentation.
func contentStart(line string) int {
	i := timestampChars.Skip(line, 0)
	if i < len("2006-01-02T15:04:05Z") {
		i = 0
	}
	return ascii.Blanks.Skip(line, i)
}

// lazyRegexp spares the commands that redact nothing a tenth of their start-up.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
