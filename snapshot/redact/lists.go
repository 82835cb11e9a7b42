package redact

import "strings"

// nextLineValues reads what YAML has below "password:" or "passwords:", if that
// is one word or a list of them.
func (f *finder) nextLineValues(a assignment) int {
	indentOf := func(i int) int { return len(trailingRun(before(f.text, i, maxNameLen), blanks)) }
	end := 0
	for i := spaces.skip(f.text, a.value); byteAt(f.text, i-indentOf(i)-1) == '\n'; i = spaces.skip(f.text, i) {
		if strings.HasPrefix(f.text[i:], "- ") && strings.HasSuffix(a.name, "s") {
			i = blanks.skip(f.text, i+len("-"))
		} else if end > 0 || indentOf(i) <= indentOf(a.start) {
			break
		}
		start, stop := readWord(f.text, i)
		i = stop + len(quoteAt(f.text, stop))
		if start == stop || !endsLine(f.text, i) || hasAnySuffix(f.text[start:stop], ":", "#", "-") {
			break
		}
		f.addIf(a.level, start, stop)
		end = stop
	}
	return end
}

// flowListValues reads a list in brackets, which is also how Go prints a header.
func (f *finder) flowListValues(a assignment) int {
	end := 0
	for i := a.value; i == a.value || byteAt(f.text, i) == ','; {
		i = blanks.skip(f.text, i+1)
		start, stop, quoted := readQuoted(f.text, i)
		start += a.level.schemeLen(window(f.text, start, maxNameLen))
		if !quoted {
			stop = listItemEnds.find(f.text, start)
		}
		if start >= stop || !quoted && opensExpression(window(f.text, start, maxNameLen)) {
			break
		}
		if end = stop; !maskWords[strings.ToLower(window(f.text[:stop], start, maxNameLen))] {
			f.addIf(a.level, start, stop)
		}
		i = stop + len(quoteAt(f.text, stop))
	}
	return end
}

var listItemEnds = charsOf(" \t\r\n,[]{}\"'\\")
