package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// Configuration has more syntaxes than rules can follow, so there a word's look
// counts too. One that is random goes unless its name says that it is an id. One
// that could be someone's password goes if its line, its section or its file
// has to do with logging in.

var bareWordEnds = ascii.SetOf(" \t\r\n\"'`=:,;()[]{}<>|\\")

// A section is a part of a file whose heading has to do with logging in: an INI
// section, or what is indented below a key.
type section struct {
	open bool
	// indent is that of the key, and negative for INI.
	indent int
}

func (f *finder) findNameless() {
	var login section
	offset, inArmor := 0, false
	for line := range strings.Lines(f.text) {
		indent, content := ascii.Blanks.Skip(line, 0), strings.TrimSpace(line)
		if login.endsAt(content, indent) {
			login = section{}
		}
		inArmor = inArmor || strings.Contains(line, beginArmor)
		if !inArmor {
			f.findNamelessIn(offset, offset+len(line), login.open)
		}
		inArmor = inArmor && !strings.Contains(line, endArmor)
		if !login.open && len(line) < len(f.text) && len(content) < maxNameLen {
			login = sectionAt(content, indent)
		}
		offset += len(line)
	}
}

func (s section) endsAt(content string, indent int) bool {
	if s.indent < 0 {
		return strings.HasPrefix(content, "[")
	}
	return content != "" && (indent < s.indent || indent == s.indent && content[0] != '-')
}

func sectionAt(heading string, indent int) section {
	if !ascii.HasSuffix(heading, ":", "{", "[", "(", "]", ">", "|", "|-") || !hintsAtLogin(heading) {
		return section{}
	}
	if heading[0] == '[' && heading[len(heading)-1] == ']' {
		indent = -1
	}
	return section{open: true, indent: indent}
}

// findNamelessIn judges the words of the line at text[i:end].
func (f *finder) findNamelessIn(i, end int, hinted bool) {
	line := f.text[:end]
	for i = bareWordEnds.Skip(line, i); i < end; i = bareWordEnds.Skip(line, i) {
		start := i
		i = bareWordEnds.Find(line, i)
		switch word := f.text[start:i]; {
		case len(word) < shortestCopy || len(word) > 2*maxNameLen || Hidden(word):
		case strings.HasPrefix(word, "//"): // the rest of a URL
			if query := strings.IndexByte(word, '?'); query >= 0 {
				i = start + query + 1
			}
		case isKeyAt(f.text, start, i):
		default:
			f.judgeWord(skipEscape(f.text, start, i), i, hinted)
		}
	}
}

// isKeyAt reports whether a word is itself the name of something.
func isKeyAt(text string, start, end int) bool {
	rest := strings.TrimLeft(ascii.Window(text, end, len(`" = x`)), `"' `)
	if strings.HasPrefix(rest, "=") { // or base64's padding
		return (ascii.Alnums[ascii.At(rest, 1)] || ascii.At(text, end) != '=') && ascii.At(text, start-1) != '='
	}
	return ascii.HasPrefix(rest, ": ", ":\n", "(") || rest == ":"
}

// judgeWord removes the word at text[start:end], or the part of it that is a credential.
func (f *finder) judgeWord(start, end int, hinted bool) {
	word := f.text[start:end]
	if ascii.At(f.text, end) == '=' {
		word, _, _ = strings.Cut(word, "&") // in a query
	}
	switch {
	case strings.HasPrefix(word, "/") &&
		(ascii.Contains(word, hookStems) || ascii.HasSuffixFold(nameBefore(f.text, start), "uri")):
		f.findSegmentTokens(start, word)
	case isToken(word) && !isWrapped(f.text, start, end):
		f.judgeToken(start, start+len(word))
	case isUUID(word):
		if shortFlags[nameBefore(f.text, start)] {
			f.addGuess(start, end)
		}
	default:
		f.judgePassword(start, start+len(word), hinted)
	}
}

func (f *finder) judgeToken(start, end int) {
	isDigest := ascii.Hex.All(f.text[start:end]) && !f.hinted &&
		ascii.Contains(strings.ToLower(lineAround(f.text, start, end)), digestStems)
	if !isDigest && !f.isDescribed(start) {
		f.addGuess(start, paddedEnd(f.text, end))
	}
}

func (f *finder) judgePassword(start, end int, hinted bool) {
	word := f.text[start:end]
	if user, _, paired := strings.Cut(word, "/"); paired && user != "" && ascii.Alnums.All(user) {
		start += len(user) + len("/") // neo4j/secret
	} else if strings.HasPrefix(word, "-p") && !ascii.Lowers[ascii.At(word, len("-p"))] {
		start += len("-p")
	}
	if word = f.text[start:end]; !isTyped(word) && !isPassphrase(word) {
		return
	}
	if ascii.Lowers.All(word) && (isListItem(f.text, start, end) || isInProse(f.text, start, end)) {
		return
	}
	if f.isDescribed(start) && !isOperand(f.text, start) {
		return
	}
	if hinted || isPolicyPassword(word) || f.isHinted(start, end) {
		f.addGuess(start, end)
	}
}

// isHinted reports whether what is around text[start:end] has to do with logging in.
func (f *finder) isHinted(start, end int) bool {
	name := nameBefore(f.text, start)
	if f.hinted || shortFlags[name] || name == "p" || f.isInLogin(start) {
		return true
	}
	if isValueKey(name) { // Its name is on a line nearby.
		return hintsAtLogin(ascii.Before(f.text, start, maxNameLen) + ascii.Window(f.text, end, maxNameLen/2))
	}
	return hintsAtLogin(lineAround(f.text, start, end))
}

// isListItem recognises a word of "a,b,c" or "a|b|c".
func isListItem(text string, start, end int) bool {
	joins := func(sign, other byte) bool {
		return (sign == ',' || sign == '|') && (ascii.Lowers[other] || other == '*')
	}
	return joins(ascii.At(text, start-1), ascii.At(text, start-2)) || joins(ascii.At(text, end), ascii.At(text, end+1))
}

func isInProse(text string, start, end int) bool {
	return ascii.At(text, start-1) == ' ' && ascii.Contains(" "+lineAround(text, start, end), articles)
}

var articles = []string{" the ", " of ", " a ", " an ", " are "}

// isOperand reports whether text[i] follows several plain words of a command, the
// last of which is then not its name.
func isOperand(text string, i int) bool {
	lead, spaced := strings.CutSuffix(strings.TrimRight(lineBefore(text, i), `"'`), " ")
	words := strings.Fields(lead)
	return spaced && len(words) >= 3 && ascii.Alnums.All(words[len(words)-1])
}

// isDescribed reports whether the name of the value at text[i] says that it is no credential.
func (f *finder) isDescribed(i int) bool {
	name := nameBefore(f.text, i)
	if lead := ascii.Before(f.text, i, maxNameLen); isValueKey(name) && strings.Contains(lead, "name") {
		lead = strings.TrimSuffix(lead[:nameGlue.SkipBack(lead, len(lead))], name) // "name: BUILD_SHA, value: x"
		name = mentionChars.Trailing(lead[:pairGlue.SkipBack(lead, len(lead))])
	}
	return i == 0 && f.described || describes(name) && !f.isPair(i) || f.user.keeps(name)
}

// isWrapped reports whether text[i:end] is one of several lines of base64.
func isWrapped(text string, i, end int) bool {
	if wrappedEnd(text, i, end) > paddedEnd(text, end) {
		return true
	}
	const shortestLine = 60
	lead := ascii.Before(text, i, 2*maxNameLen)
	previous := strings.TrimRight(lead, " \t\r\n")
	return strings.Contains(lead[len(previous):], "\n") && len(ascii.Base64.Trailing(previous)) >= shortestLine &&
		ascii.Spaces[ascii.At(previous, ascii.Base64.SkipBack(previous, len(previous))-1)]
}

var nameGlue = ascii.SetOf(" \t\"'=:>\\([-")

// nameBefore returns the word before the value at text[i], on its line.
func nameBefore(text string, i int) string {
	lead := ascii.Before(text, i, maxNameLen)
	return mentionChars.Trailing(lead[:nameGlue.SkipBack(lead, len(lead))])
}

// lineAround returns the line of text[start:end] without that, as far as it is near.
func lineAround(text string, start, end int) string {
	return lineBefore(text, start) + " " + lineFrom(text, end)
}

// isPair reports whether text[i] begins the second half of "app:secret", where
// the first is a user's name, whatever it seems to say.
func (f *finder) isPair(i int) bool {
	user := nameBefore(f.text, i)
	lead, paired := strings.CutSuffix(f.text[:i], user+":")
	isDigest := ascii.HasPrefixFold(user, "sha") || user == "h1"
	return paired && user != "" && !isDigest && !strings.ContainsAny(user, "/.") && !isFlag(user) &&
		!ascii.HasSuffix(lead, ":", "@")
}

// isInLogin recognises "user:password", and "host:6379:0:password".
func (f *finder) isInLogin(i int) bool {
	afterPort := ascii.At(f.text, i-1) == ':' && ascii.Digits[ascii.At(f.text, i-2)] &&
		ascii.At(f.text, ascii.Digits.SkipBack(f.text, i-1)-1) == ':'
	return afterPort || f.isPair(i) && !qualifiers[strings.ToLower(nameBefore(f.text, i))]
}
