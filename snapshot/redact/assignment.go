package redact

import (
	"slices"
	"strings"
)

// An assignment is a name, "=" or ":", and a value whose end is yet to be found.
type assignment struct {
	mention
	colon bool
	// spaced is set if a blank follows the sign.
	spaced bool
	value  int
}

// proseWords begin what a message says after "token: ", and end no sentence
// that gives a password.
var proseWords = setOf("a an the this that it is was are be been has have not no and or to for from in of on with if " +
	"must should can cannot can't could couldn't unable failed failure error invalid missing required wrong incorrect " +
	"unknown unexpected unsupported unauthorized forbidden denied expired too bad connection permission context " +
	"timeout dial open read get post flag option argument instead changed updated mismatch eof")

func (f *finder) readAssignment(a assignment) int {
	if a.level == suspect && !a.leads && a.quote == "" && !f.inQuery(a.start) && hasSuffixFold(a.name, "key") {
		return 0 // logs are full of keys to caches and queues
	}
	if a.colon && !f.isKey(a) || f.isLabelled(a) {
		return 0
	}
	if a.colon {
		a.value = skipTag(f.text, a.value)
	}
	if a.leads && a.colon && a.level >= token && endsLine(f.text, a.value) {
		return f.nextLineValues(a)
	}
	if byteAt(f.text, a.value) == '[' {
		return f.flowListValues(a)
	}
	if quoteAt(f.text, a.value) != "" {
		return f.quotedValue(a)
	}
	if a.leads && a.colon && isBlockHeader(f.text, a.value) {
		start, end := readBlock(f.text, a.start, a.value)
		return f.addIf(a.level, start, end)
	}
	return f.bareValue(a)
}

var yamlTags = setOf("str binary int float bool null timestamp seq map set")

// skipTag passes a YAML tag at i: any word after "!!" that a value follows, or
// one of YAML's own at the end of a line. Anything else is itself the value.
func skipTag(text string, i int) int {
	if !strings.HasPrefix(text[i:], "!!") {
		return i
	}
	start := i + len("!!")
	end := letters.skip(text, start)
	value := blanks.skip(text, end)
	isTag := value > end || quoteAt(text, value) != ""
	if endsLine(text, value) {
		isTag = yamlTags[text[start:end]]
	}
	if !isTag {
		return i
	}
	return value
}

func (f *finder) inQuery(i int) bool {
	return hasAnySuffix(before(f.text, i, len(`\u0026`)), "?", "&", "&amp;", `\u0026`)
}

// isKey tells "password: x" from other uses of a colon: "open /run/token: no
// such file", "system:token:reader", "image token:v2".
func (f *finder) isKey(a assignment) bool {
	quotedValue := quoteAt(f.text, a.value) != ""
	if a.quote != "" && (quotedValue || !a.spaced) {
		return true
	}
	if strings.Contains(a.name, "/") && (!a.leads || !a.spaced || !letters[a.name[0]]) {
		return false
	}
	if strings.EqualFold(a.name, "pass") && a.spaced && !quotedValue { // or a test's verdict
		return a.leads && endsLine(f.text, wordEnd(f.text, a.value, true))
	}
	if a.spaced || quotedValue {
		return true
	}
	if a.level < token || strings.ContainsRune(":@", rune(byteAt(f.text, a.start-1))) {
		return false
	}
	value := window(f.text, a.value, maxNameLen)
	value = strings.TrimPrefix(value[:wordEnd(value, 0, false)], "v")
	isVersion := digits[byteAt(value, 0)] && (strings.Contains(value, ".") || len(value) <= len("65535"))
	return !isVersion && value != "latest"
}

// isLabelled reports whether the word before a name says that it is a label, a
// taint or an image, as in "untolerated taint {token: gpu}".
func (f *finder) isLabelled(a assignment) bool {
	lead := strings.TrimRight(before(f.text, a.start, len(`selector: \"`)+1), ` :={"\`)
	word := strings.ToLower(trailingRun(lead, letters))
	return !a.leads && a.quote == "" && hasAnySuffix(word, "image", "taint", "label", "selector")
}

func (f *finder) quotedValue(a assignment) int {
	start, end, closed := readQuoted(f.text, a.value)
	if hasAnyPrefix(f.text[start:], "$(", "${", "{{") {
		return 0
	}
	if multiline := start-a.value == len(`"""`) && f.text[a.value] != '\\'; multiline && closed {
		start = min(spaces.skip(f.text, start), end)
		return f.addIf(a.level, start, max(start, spaces.skipBack(f.text, end)))
	}
	if a.quote == "" && strings.ContainsRune(" ,;)+\n\x00", rune(byteAt(f.text, start))) {
		return 0 // the quote ends a string around the name: print("password: ", x)
	}
	if !closed {
		end = lineEnd(f.text, start)
	}
	start += a.level.schemeLen(f.text[start:end])
	if a.colon && !a.leads && a.quote == "" && isSentence(f.text[start:end]) {
		return 0
	}
	return f.addIf(f.levelFor(a, f.text[start:end]), start, end)
}

// levelFor raises the level of "secret = word" in a config file, which holds
// the secret itself more often than the one-word name of a Secret.
func (f *finder) levelFor(a assignment, value string) level {
	if a.level == nameOrValue && a.leads && a.quote == "" && hasSuffixFold(a.name, "secret") && alnums.all(value) {
		return token
	}
	return a.level
}

func (f *finder) bareValue(a assignment) int {
	start := a.value + a.level.schemeLen(window(f.text, a.value, maxNameLen))
	hasScheme := start > a.value
	if opensExpression(window(f.text, start, maxNameLen)) {
		return 0
	}
	end := wordEnd(f.text, start, a.leads && a.quote == "" && a.name[0] != '-')
	if start == end {
		return 0
	}
	switch isCookie := a.colon && hasSuffixFold(a.name, "cookie") && strings.Contains(f.text[start:end], "="); {
	case isCookie:
		return f.add(start, cookieEnds.find(f.text, start))
	case hasScheme:
		if proseWords[strings.ToLower(f.text[start:end])] || !a.leads && isWord(f.text[start:end]) && a.level < token {
			return 0
		}
	case a.quote != "" && a.colon && digits.all(strings.TrimRight(strings.TrimPrefix(f.text[start:end], "-"), ",}")):
		return f.jsonNumber(a, start)
	case a.leads:
		if end = f.settingEnd(a, end); end == 0 {
			return 0
		}
	case a.colon && a.spaced && !f.isStated(a, end):
		return 0
	}
	return f.addIf(f.levelFor(a, f.text[start:end]), start, end)
}

var cookieEnds = charsOf("\r\n\"'\\]")

// jsonNumber puts quotes around the marker for a number, which keeps a line of
// JSON valid.
func (f *finder) jsonNumber(a assignment, start int) int {
	number := f.text[start:digits.skip(f.text, start+1)]
	if a.level == password && a.level.removes(number) && !isNumberMarker(number) {
		f.edits = append(f.edits, edit{start, start + len(number), a.quote + f.key().marker(number) + a.quote})
	}
	return start + len(number)
}

// settingEnd finds the end of a value that may be several words, as in YAML and
// INI files. It returns zero if the line is a message instead.
func (f *finder) settingEnd(a assignment, firstWordEnd int) int {
	first := f.text[a.value:firstWordEnd]
	if a.colon && a.level < password && (proseWords[strings.ToLower(first)] || isAddress(first)) {
		return 0
	}
	if !blanks[byteAt(f.text, firstWordEnd)] {
		return firstWordEnd
	}
	rest := window(f.text, firstWordEnd, maxHarmlessLen)
	rest, _, _ = strings.Cut(rest[:lineEnd(rest, 0)], " #")
	rest = strings.TrimRight(rest, " \t")
	switch {
	case rest == "" || isGone(first):
		return firstWordEnd
	case a.colon && (proseWords[strings.ToLower(first)] || strings.HasSuffix(first, ":")),
		a.colon && isWord(first) && (a.level < password || strings.HasPrefix(rest, ` "`)):
		return 0
	case a.level < password, !a.spaced && !lowers.some(a.name), !a.colon && strings.ContainsAny(rest, `=$|&/\-`):
		return firstWordEnd // a command or further settings follow
	}
	return firstWordEnd + len(rest)
}

// isStated reports whether the word after "password: " within a line is the
// password, rather than the start of what is said about it.
func (f *finder) isStated(a assignment, end int) bool {
	value := f.text[a.value:end]
	if !isWord(value) {
		// Another "name:" begins a chain of errors: "get token: oauth2: cannot fetch".
		return !strings.HasSuffix(value, ":") && (a.level == password || !isAddress(value) && !strings.HasPrefix(value, "HTTP/"))
	}
	if lead := strings.TrimRight(before(f.text, a.start, maxNameLen), " "); hasAnySuffix(lead, "{", ",") &&
		strings.ContainsRune(",}", rune(byteAt(f.text, blanks.skip(f.text, end)))) {
		return true // YAML's flow style
	}
	if a.level < password || !endsLine(f.text, end) || proseWords[strings.ToLower(value)] {
		return false
	}
	lead := before(f.text, a.start, maxNameLen)
	lead = strings.ToLower(lead[strings.LastIndexByte(lead, '\n')+1:])
	return !slices.ContainsFunc([]string{"fail", "err", "unable", "not ", "invalid"}, func(sign string) bool {
		return strings.Contains(lead, sign)
	})
}

func isAddress(s string) bool { return addressChars.all(s) && strings.Contains(s, ".") }

var addressChars = charsOf(digitChars + ".:")

func isSentence(s string) bool {
	first, _, several := strings.Cut(s, " ")
	return several && proseWords[strings.ToLower(first)]
}

// opensExpression reports whether a value begins with code or structure rather
// than a literal: a variable, a template, a call, a nested map or a comment.
func opensExpression(s string) bool {
	if hasAnyPrefix(s, "$(", "${", "{{", "{%", "<%", "`", "# ", "&{", "map[", "!secret ", "!Ref ", "!vault ") {
		return true
	}
	name := s[:nameChars.skip(s, min(1, len(s)))]
	switch next := s[len(name):]; {
	case name == "{" || name == "(":
		return true
	case name == "":
		return false
	case name[0] == '{':
		return !strings.HasPrefix(next, "}") || !alnums[byteAt(next, 1)] && !digits.some(name) // not {SSHA}x
	case name[0] == '<':
		return !isGenerated(name) && hasAnyPrefix(next, ">", " ", "(")
	case digits.some(strings.ReplaceAll(name, "v1.", "")) && !strings.Contains(name, "64"):
		return false
	default:
		return hasAnyPrefix(next, "()", `("`, "('", `["`, "['", "{") ||
			strings.ContainsAny(name, "._") && hasAnyPrefix(next, "(", "[")
	}
}
