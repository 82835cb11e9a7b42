package redact

import (
	"regexp"
	"strings"
)

// valuesBelow reads what YAML has below "password:", "tokens:" or "users:": a
// value on a line of its own, a list of them, or a map.
func (f *finder) valuesBelow(a assignment) int {
	outer := len(strings.TrimSuffix(lineBefore(f.text, a.start), a.quote))
	header, body, _ := strings.Cut(window(f.text, a.value, maxNameLen), "\n")
	offset, inner := a.value+len(header)+len("\n"), -1
	if body == "" {
		return 0
	}
	for line := range strings.Lines(f.text[offset:]) {
		indent, at := blanks.skip(line, 0), offset
		offset += len(line)
		isItem := strings.HasPrefix(line[indent:], "- ")
		switch {
		case endsLine(line, indent) && (indent == len(line) || line[indent] != '\\'):
		case indent < outer || indent == outer && !isItem:
			return 0
		case inner < 0 || indent == inner:
			inner = indent
			f.valueBelow(a, at+indent, isItem)
		}
	}
	return 0
}

func (f *finder) valueBelow(a assignment, i int, isItem bool) {
	level, plural := a.level, holdsMany(a.name)
	if isItem {
		i = blanks.skip(f.text, i+len("-"))
		if !plural && level != login {
			level = suspect
		}
	}
	keyStart := i + len(quoteAt(f.text, i))
	keyEnd := userChars.skip(f.text, keyStart)
	sign := blanks.skip(f.text, keyEnd+len(quoteAt(f.text, keyEnd)))
	if c := byteAt(f.text, sign); (c == ':' || c == '=') && spaces[byteAt(f.text, sign+1)] {
		key := f.text[keyStart:keyEnd]
		if isItem || f.user.keeps(key) || levelOf(key) != innocent {
			return
		}
		level, i = level.below(plural, key), blanks.skip(f.text, sign+1)
	} else if level < token && level != login && !isItem {
		level = suspect
	}
	start, end := readWord(f.text, i)
	if start < end && endsLine(f.text, commas.skip(f.text, end+start-i)) && !isBlockHeader(f.text, i) && !hasAnySuffix(f.text[start:end], ":", "-") {
		f.addIf(level, start, end)
	}
}

// opensList tells "[a, b]" and Go's "[Basic YQ==]" from a password that begins with a bracket.
func opensList(text string, i int) bool {
	rest := window(text, i, maxHarmlessLen)
	if !strings.HasPrefix(rest, "[") {
		return false
	}
	isLong := len(rest) == maxHarmlessLen && !newlines.some(rest) && quoteAt(rest, 1) != ""
	return isLong || flowList.MatchString(rest)
}

const flowItem = `(?:[\w\-.+/=:~$*<>{} ]*|\\*"[^"]*"|'[^']*')`

var (
	commas   = charsOf(",")
	flowList = regexp.MustCompile(`^\[(?:\s|$|\{(?:["\s\\]|[a-z]+:)|(?:` + flowItem + `(?:, ?| ))*` + flowItem +
		`(?:\][\])}]*(?:$|[\s,;"'\\])|,\s*(?:$|\n)))`)
)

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
		if start >= stop || !quoted && opensExpression(f.text, start) {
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
