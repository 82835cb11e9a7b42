package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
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
var proseWords = ascii.Words(`a an the this that it is was are be been has have not no and or to for from in of
	on with if must should can cannot can't could couldn't unable failed failure error invalid missing required
	wrong incorrect unknown unexpected unsupported unauthorized forbidden denied expired too bad connection
	permission context timeout dial open read get post flag option argument instead changed updated mismatch eof`)

func (f *finder) readAssignment(a assignment) int {
	if a.level == suspect && !a.leads && a.quote == "" && !f.inQuery(a.start) && ascii.HasSuffixFold(a.name, "key") {
		return 0 // logs are full of keys to caches and queues
	}
	if a.colon && !f.isKey(a) || f.isLabelled(a) {
		return 0
	}
	if (a.name == "PWD" || a.name == "OLDPWD") && isWorkingDirectory(f.text, a.value) {
		return 0
	}
	tag := a.value
	if a.colon {
		a.value = skipTag(f.text, a.value)
	}
	if isTag := a.value > tag; isTag && !yamlTags[strings.TrimSpace(f.text[tag+len("!!"):a.value])] {
		return f.taggedValue(a, tag)
	}
	switch {
	case a.leads && holdsMany(a.name) && ascii.At(f.text, a.value) == '{' && endsLine(f.text, a.value+1):
		a.value++
		return f.valuesBelow(a)
	case a.leads && a.colon && endsLine(f.text, a.value) && !startsWithHash(f.text, a.value):
		return f.valuesBelow(a)
	case opensList(f.text, a.value):
		return f.flowListValues(a)
	case quoteAt(f.text, a.value) != "":
		return f.quotedValue(a)
	case a.leads && a.colon && isBlockHeader(f.text, a.value):
		return f.blockValue(a)
	}
	return f.bareValue(a)
}

// isWorkingDirectory tells the shell's PWD from ODBC's.
func isWorkingDirectory(text string, i int) bool {
	start, end := readWord(text, i)
	path := text[start:end]
	isPath := path != "" && (path[0] == '/' && pathChars.All(path) || isLocation(path))
	return isPath && surroundOf(text, i).separator != ';'
}

// startsWithHash tells "#4x!", which its author took for a value, from a comment.
func startsWithHash(text string, i int) bool {
	return strings.ContainsRune("#;", rune(ascii.At(text, i))) && !afterSigns[ascii.At(text, i+1)] ||
		ascii.HasPrefix(text[i:], `#"`, "#'")
}

func (f *finder) blockValue(a assignment) int {
	start, end := readBlock(f.text, a.start, a.value)
	if removed := f.addIf(a.level, start, end); removed > 0 {
		return removed
	}
	f.findLoginLines(a.level, a.name, start, end)
	return 0
}

var yamlTags = ascii.Words("str binary int float bool null timestamp seq map set")

// skipTag passes a YAML tag at i: any word after "!!" that a value follows, or
// one of YAML's own at the end of a line. Anything else is itself the value.
func skipTag(text string, i int) int {
	if !strings.HasPrefix(text[i:], "!!") {
		return i
	}
	start := i + len("!!")
	end := ascii.Letters.Skip(text, start)
	value := ascii.Blanks.Skip(text, end)
	isTag := value > end
	if endsLine(text, value) {
		isTag = yamlTags[text[start:end]]
	}
	if !isTag {
		return i
	}
	return value
}

// taggedValue removes "!!abc def" whole: it may be a tag and a value, or one
// password of two words.
func (f *finder) taggedValue(a assignment, tag int) int {
	start, end := readWord(f.text, a.value)
	switch {
	case a.leads && isBlockHeader(f.text, a.value):
		_, end = readBlock(f.text, a.start, a.value)
	case start > a.value:
		end += start - a.value
	case a.leads:
		end += len(restOfSetting(f.text, end))
	}
	if a.level < token {
		return f.addIf(a.level, start, max(start, end))
	}
	return f.add(tag, max(end, a.value))
}

func (f *finder) inQuery(i int) bool {
	return ascii.HasSuffix(ascii.Before(f.text, i, len(`\u0026`)), "?", "&", "&amp;", `\u0026`)
}

// isKey tells "password: x" from other uses of a colon: "open /run/token: no
// such file", "system:token:reader", "image token:v2".
func (f *finder) isKey(a assignment) bool {
	quotedValue := quoteAt(f.text, a.value) != ""
	if a.quote != "" && ascii.At(f.text, a.end+len(a.quote)) == ']' {
		return false // what is said of a list's last item: ["tls.crt,tls.key"]: "name"
	}
	if a.quote != "" && (quotedValue || !a.spaced) {
		return true
	}
	if strings.Contains(a.name, "/") && (!a.leads || !a.spaced || !ascii.Letters[a.name[0]]) {
		return false
	}
	if strings.EqualFold(a.name, "pass") && a.spaced && !quotedValue { // or a test's verdict
		return a.leads && endsLine(f.text, wordEnd(f.text, a.value))
	}
	if a.spaced || quotedValue || a.leads && endsLine(f.text, a.value) {
		return true
	}
	if a.level < token || strings.ContainsRune(":@", rune(ascii.At(f.text, a.start-1))) {
		return false
	}
	value := ascii.Window(f.text, a.value, maxNameLen)
	value = strings.TrimPrefix(value[:argumentEnds.Find(value, 0)], "v")
	isVersion := ascii.Digits[ascii.At(value, 0)] && (strings.Contains(value, ".") || len(value) <= len("65535"))
	return !isVersion && value != "latest"
}

var argumentEnds = ascii.SetOf(" \t\r\n,;)]\"'\\")

// isLabelled reports whether the word before a name says that it is a label, a
// taint or an image, as in "untolerated taint {token: gpu}".
func (f *finder) isLabelled(a assignment) bool {
	lead := strings.TrimRight(ascii.Before(f.text, a.start, len(`selector: \"`)+1), ` :={"\`)
	word := strings.ToLower(ascii.Letters.Trailing(lead))
	return !a.leads && a.quote == "" && ascii.HasSuffix(word, "image", "taint", "label", "selector")
}

func (f *finder) quotedValue(a assignment) int {
	start, end, closed := readQuoted(f.text, a.value)
	if ascii.HasPrefix(f.text[start:], "$(", "${", "{{") && opensExpression(f.text, start) {
		return 0
	}
	if multiline := start-a.value == len(`"""`) && f.text[a.value] != '\\'; multiline && closed {
		start = min(ascii.Spaces.Skip(f.text, start), end)
		return f.addIf(a.level, start, max(start, ascii.Spaces.SkipBack(f.text, end)))
	}
	if a.quote == "" && strings.ContainsRune(" ,;)+\n\x00", rune(ascii.At(f.text, start))) &&
		surroundOf(f.text, a.start).escaped {
		return 0 // the quote ends a string around the name: print("password: ", x)
	}
	if !closed {
		end = unclosedEnd(f.text, a.start, start)
	} else {
		start, end = readValue(f.text, a.value)
	}
	start += a.level.schemeLen(f.text[start:end])
	if a.colon && !a.leads && a.quote == "" && isSentence(f.text[start:end]) {
		return 0
	}
	return f.addIf(f.levelFor(a, f.text[start:end]), start, end)
}

// unclosedEnd finds the end of a value whose quote is not closed.
func unclosedEnd(text string, name, start int) int {
	if surroundOf(text, name).escaped {
		return lineEnd(text, start)
	}
	return newlines.Find(text, start)
}

var newlines = ascii.SetOf("\r\n")

// levelFor raises the level of "secret = word" in a config file, which holds
// the secret itself more often than the one-word name of a Secret.
func (f *finder) levelFor(a assignment, value string) level {
	mayHoldIt := a.level == nameOrValue || a.level == suspect && !a.colon && ascii.HasSuffixFold(a.name, "auth-secret")
	if mayHoldIt && a.leads && a.quote == "" && ascii.HasSuffixFold(a.name, "secret") && ascii.Alnums.All(value) {
		return token
	}
	return a.level
}

func (f *finder) bareValue(a assignment) int {
	start := a.value + a.level.schemeLen(ascii.Window(f.text, a.value, maxNameLen))
	hasScheme := start > a.value
	if opensExpression(f.text, start) {
		return 0
	}
	end := wordEnd(f.text, start)
	if !a.leads && end > start && f.text[end-1] == '.' {
		end-- // of a sentence
	}
	if start == end {
		return 0
	}
	switch isCookie := a.colon && ascii.HasSuffixFold(a.name, "cookie") && strings.Contains(f.text[start:end], "="); {
	case isCookie:
		return f.add(start, cookieEnds.Find(f.text, start))
	case hasScheme:
		if proseWords[strings.ToLower(f.text[start:end])] || !a.leads && isWord(f.text[start:end]) && a.level < token {
			return 0
		}
	case a.quote != "" && a.colon && isJSONNumber(f.text[start:end]):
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

var cookieEnds = ascii.SetOf("\r\n\"'\\]")

func isJSONNumber(s string) bool {
	return ascii.Digits.All(strings.TrimRight(strings.TrimPrefix(s, "-"), ",}"))
}

// jsonNumber puts quotes around the marker for a number, which keeps a line of
// JSON valid.
func (f *finder) jsonNumber(a assignment, start int) int {
	number := f.text[start:ascii.Digits.Skip(f.text, start+1)]
	if a.level == password && a.level.removes(number) && !isNumberMarker(number) {
		marker := a.quote + f.key().marker(number) + a.quote
		f.edits = append(f.edits, ascii.Edit{Start: start, End: start + len(number), With: marker})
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
	if !ascii.Blanks[ascii.At(f.text, firstWordEnd)] {
		return firstWordEnd
	}
	rest := restOfSetting(f.text, firstWordEnd)
	switch {
	case rest == "" || isGone(first):
		return firstWordEnd
	case a.colon && (proseWords[strings.ToLower(first)] || strings.HasSuffix(first, ":")),
		a.colon && isWord(first) && (a.level < password || strings.HasPrefix(rest, ` "`)):
		return 0
	case a.level < password, !a.spaced && !ascii.Lowers.Some(a.name), !a.colon && strings.ContainsAny(rest, `=$|&/\-`):
		return firstWordEnd // a command or further settings follow
	}
	return firstWordEnd + len(rest)
}

// restOfSetting returns the line from text[i] on, less any comment.
func restOfSetting(text string, i int) string {
	rest := ascii.Window(text, i, maxHarmlessLen)
	rest, _, _ = strings.Cut(rest[:lineEnd(rest, 0)], " #")
	return strings.TrimRight(rest, " \t")
}

// isStated reports whether the word after "password: " within a line is the
// password, rather than the start of what is said about it.
func (f *finder) isStated(a assignment, end int) bool {
	value := f.text[a.value:end]
	if !isWord(value) || isPassphrase(value) {
		// Another "name:" begins a chain of errors: "get token: oauth2: cannot fetch".
		return !strings.HasSuffix(value, ":") &&
			(a.level == password || !isAddress(value) && !strings.HasPrefix(value, "HTTP/"))
	}
	if lead := strings.TrimRight(ascii.Before(f.text, a.start, maxNameLen), " "); ascii.HasSuffix(lead, "{", ",") &&
		strings.ContainsRune(",}", rune(ascii.At(f.text, ascii.Blanks.Skip(f.text, end)))) {
		return true // YAML's flow style
	}
	if a.level < password || !endsLine(f.text, end) || proseWords[strings.ToLower(value)] {
		return false
	}
	return !ascii.Contains(strings.ToLower(lineBefore(f.text, a.start)), failureSigns)
}

var failureSigns = []string{"fail", "err", "unable", "not ", "invalid"}

func isAddress(s string) bool { return addressChars.All(s) && strings.Contains(s, ".") }

var addressChars = ascii.SetOf(ascii.DigitChars + ".:")

func isSentence(s string) bool {
	first, _, several := strings.Cut(s, " ")
	return several && proseWords[strings.ToLower(first)]
}
