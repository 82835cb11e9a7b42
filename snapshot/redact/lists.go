package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// valuesBelow reads what YAML has below "password:", "tokens:" or "users:": a
// value on a line of its own, a list of them, or a map.
func (f *finder) valuesBelow(a assignment) int {
	outer := len(strings.TrimSuffix(lineBefore(f.text, a.start), a.quote))
	header, body, _ := strings.Cut(ascii.Window(f.text, a.value, maxNameLen), "\n")
	offset, inner := a.value+len(header)+len("\n"), -1
	if body == "" {
		return 0
	}
	for line := range strings.Lines(f.text[offset:]) {
		indent, at := ascii.Blanks.Skip(line, 0), offset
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
		i = ascii.Blanks.Skip(f.text, i+len("-"))
		if !plural && level != login {
			level = suspect
		}
	}
	keyStart := i + len(quoteAt(f.text, i))
	keyEnd := userChars.Skip(f.text, keyStart)
	sign := ascii.Blanks.Skip(f.text, keyEnd+len(quoteAt(f.text, keyEnd)))
	if c := ascii.At(f.text, sign); (c == ':' || c == '=') && ascii.Spaces[ascii.At(f.text, sign+1)] {
		key := f.text[keyStart:keyEnd]
		if isItem || f.user.keeps(key) || levelOf(key) != innocent {
			return
		}
		level, i = level.below(plural, key), ascii.Blanks.Skip(f.text, sign+1)
	} else if level < token && level != login && !isItem {
		level = suspect
	}
	start, end := readWord(f.text, i)
	if start < end && endsLine(f.text, commas.Skip(f.text, end+start-i)) && !isBlockHeader(f.text, i) &&
		!ascii.HasSuffix(f.text[start:end], ":", "-") {
		f.addIf(level, start, end)
	}
}

// opensList tells "[a, b]" and Go's "[Basic YQ==]" from a password that begins with a bracket.
func opensList(text string, i int) bool {
	rest := ascii.Window(text, i, maxHarmlessLen)
	if !strings.HasPrefix(rest, "[") {
		return false
	}
	isLong := len(rest) == maxHarmlessLen && !newlines.Some(rest) && quoteAt(rest, 1) != ""
	return isLong || flowList().MatchString(rest)
}

const flowItem = `(?:[\w\-.+/=:~$*<>{} ]*|\\*"[^"]*"|'[^']*')`

var (
	commas   = ascii.SetOf(",")
	flowList = lazyRegexp(`^\[(?:\s|$|\{(?:["\s\\]|[a-z]+:)|(?:` + flowItem + `(?:, ?| ))*` + flowItem +
		`(?:\][\])}]*(?:$|[\s,;"'\\])|,\s*(?:$|\n)))`)
)

// flowListValues reads a list in brackets, which is also how Go prints a header.
func (f *finder) flowListValues(a assignment) int {
	end := 0
	for i := a.value; i == a.value || ascii.At(f.text, i) == ','; {
		i = ascii.Blanks.Skip(f.text, i+1)
		start, stop, quoted := readQuoted(f.text, i)
		start += a.level.schemeLen(ascii.Window(f.text, start, maxNameLen))
		if !quoted {
			stop = listItemEnds.Find(f.text, start)
		}
		if start >= stop || !quoted && opensExpression(f.text, start) {
			break
		}
		if end = stop; !maskWords[strings.ToLower(ascii.Window(f.text[:stop], start, maxNameLen))] {
			f.addIf(a.level, start, stop)
		}
		i = stop + len(quoteAt(f.text, stop))
	}
	return end
}

var listItemEnds = ascii.SetOf(" \t\r\n,[]{}\"'\\")
