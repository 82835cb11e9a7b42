package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// A mention is a credential-like name in a text.
type mention struct {
	name       string
	start, end int // of the name
	level      level
	// quote is what closes the name, with any backslashes.
	quote string
	// leads is set if the name is the first thing on its line, as in a config file.
	leads bool
}

var (
	mentionChars = ascii.SetOf(ascii.AlnumChars + "_-./")
	// pairGlue is what lies between a name and the word "value" in YAML, JSON,
	// XML and Go's own printing.
	pairGlue = ascii.SetOf(" \t\r\n\"',:{\\")
	// argumentGlue is what lies between two items of a list.
	argumentGlue = ascii.SetOf(" \t\r\n\"',\\")
)

// findNamed looks for the value of the name around text[at].
func (f *finder) findNamed(at int) int {
	m := mention{start: at - len(mentionChars.Trailing(ascii.Before(f.text, at, maxNameLen)))}
	m.end = at + mentionChars.Skip(ascii.Window(f.text, at, maxNameLen), 0)
	m.start = skipEscape(f.text, m.start, at)
	m.name = f.text[m.start:m.end]
	if !nameEnders[ascii.At(f.text, m.end)] {
		return 0
	}
	if strings.EqualFold(m.name, "key") {
		m.start = phraseStart(f.text, m.start)
		m.name = f.text[m.start:m.end]
		if number := ascii.Digits.Skip(f.text, m.end+1); number > m.end+1 && ascii.At(f.text, number) == ':' {
			m.end = number // "Unseal Key 1:"
		}
	}
	m.end += colorLen(f.text[m.end:])
	if m.level = f.user.levelOf(m.name); m.level == innocent {
		return 0
	}
	m = f.locate(m)
	if end := f.findValue(m); end > 0 {
		return end
	}
	f.announcedValue(m)
	return 0
}

var nameEnders = ascii.SetOf(" \t\r\n\"',:=>]\\<(\x1b`")

// phraseStart extends the "key" at text[i] to "API key" or the like. The
// kubelet's "non-existent secret key" is the name of one.
func phraseStart(text string, i int) int {
	lead := ascii.Before(text, i, len("non-existent secret "))
	for _, word := range []string{"api ", "access ", "secret ", "license ", "unseal ", "recovery "} {
		if ascii.HasSuffixFold(lead, word) && lead != "non-existent secret " {
			return i - len(word)
		}
	}
	return i
}

// colorLen returns the length of the terminal color code that s begins with.
func colorLen(s string) int {
	if code, _, ok := strings.Cut(ascii.Window(s, 0, len("\x1b[0;00m")), "m"); ok && strings.HasPrefix(code, "\x1b[") {
		return len(code) + len("m")
	}
	return 0
}

// locate fills in what the text around a name says of it.
func (f *finder) locate(m mention) mention {
	m.quote = quoteAt(f.text, m.end)
	opening := m.start
	if strings.HasSuffix(f.text[:m.start], m.quote) {
		opening -= len(m.quote)
	}
	m.leads = leadsLine(f.text, opening)
	return m
}

// skipEscape moves the start of a word past the tail of a "\n", a "\u0026" or a color code.
func skipEscape(text string, start, limit int) int {
	switch {
	case ascii.At(text, start-2) == '\x1b':
		return min(start-2+max(2, colorLen(text[start-2:])), limit)
	case ascii.At(text, start-1) != '\\':
	case strings.HasPrefix(text[start:limit], "u00"):
		return min(start+len("u0026"), limit)
	case strings.ContainsRune("nrt", rune(text[start])):
		return min(start+1, limit)
	}
	return start
}

func (f *finder) findValue(m mention) int {
	if end, ok := f.pairedValue(m); ok {
		return end
	}
	i := m.end + len(m.quote)
	if ascii.At(f.text, i) == ']' { // config["password"] = x
		i++
	}
	if ascii.At(f.text, i) == '>' && (m.quote != "" || strings.ContainsRune("<:", rune(ascii.At(f.text, m.start-1)))) {
		return f.elementValue(m.level, i+1)
	}
	if end, ok := f.assignedValue(m, i); ok {
		return end
	}
	switch {
	case m.leads && holdsMany(m.name) && strings.HasPrefix(f.text[i:], " {") && endsLine(f.text, i+len(" {")):
		return f.valuesBelow(assignment{mention: m, value: i + len(" {")})
	case m.level == login && ascii.At(f.text, m.start-1) == '[' && f.configuration:
		return f.sectionValues(m)
	case m.level <= suspect:
		return 0
	case m.name[0] == '-':
		return f.flagValue(m)
	case ascii.At(f.text, i) == ',' && (m.quote != "" || ascii.At(f.text, m.start-1) == '{'):
		return f.secondArgument(m, i)
	}
	return f.spokenValue(m)
}

// pairedValue reads `name: DB_PASSWORD, value: x` and its like.
func (f *finder) pairedValue(m mention) (end int, ok bool) {
	const farthest = 200
	rest := ascii.Window(f.text, m.end, farthest)
	if ascii.HasPrefix(rest, "</name>", "</key>") {
		_, rest, _ = strings.Cut(rest, ">")
	}
	i := m.end + len(ascii.Window(f.text, m.end, farthest)) - len(rest) + skipGlue(rest, pairGlue)
	if ascii.At(f.text, i) == '>' {
		i = ascii.Spaces.Skip(f.text, i+1)
	}
	if ascii.HasPrefix(f.text[i:], "<value>", "<string>") {
		return f.elementValue(m.level, i+strings.IndexByte(f.text[i:], '>')+1), true
	}
	if strings.HasPrefix(rest, `" {`) { // Terraform's variable
		if lead := upToDefault().FindString(rest); lead != "" {
			start, end := readWord(f.text, m.end+len(lead))
			return f.addIf(m.level, start, end), true
		}
	}
	if !ascii.HasPrefixFold(f.text[i:], "value") {
		return 0, false
	}
	m.start, m.end = i, i+len("value")
	m = f.locate(m)
	return f.assignedValue(m, m.end+len(m.quote))
}

var upToDefault = lazyRegexp(`^" \{[^{}]*\bdefault *= *`)

// skipGlue returns the length of the glue, escaped newlines included, that s begins with.
func skipGlue(s string, glue *ascii.Set) int {
	i := glue.Skip(s, 0)
	for ascii.At(s, i-1) == '\\' && ascii.At(s, i) == 'n' {
		i = glue.Skip(s, i+1)
	}
	return i
}

// elementValue reads the text of an XML element.
func (f *finder) elementValue(level level, i int) int {
	i = ascii.Spaces.Skip(f.text, i)
	closer := "</"
	if strings.HasPrefix(f.text[i:], "<![CDATA[") {
		i, closer = i+len("<![CDATA["), "]]>"
	}
	value, _, closed := strings.Cut(ascii.Window(f.text, i, maxQuotedLen), closer[:1])
	if !closed || !strings.HasPrefix(f.text[i+len(value):], closer) {
		return 0
	}
	return f.addIf(level, i, ascii.Spaces.SkipBack(value, len(value))+i)
}

// assignedValue reads what follows the "=" or ":" at or after text[i], if there is one.
func (f *finder) assignedValue(m mention, i int) (end int, ok bool) {
	sign := ascii.Blanks.Skip(f.text, i)
	var after int
	switch rest := f.text[sign:]; {
	case strings.HasPrefix(rest, "=") && sign == i && !ascii.HasPrefix(rest, "== ", "=== ", "=> ", `=="`, `=>"`, "=>'"):
		after = sign + 1
	case sign > i && strings.HasPrefix(rest, ":'"), // psql's variable
		sign > i && ascii.HasPrefix(rest, "==", "!=", ":") && !afterSigns[ascii.At(rest, comparisons.Skip(rest, 1))]:
		return 0, false // the sign begins the value: "requirepass :x"
	case ascii.HasPrefix(rest, "==", "!="):
		return f.comparedValue(m, ascii.Blanks.Skip(f.text, comparisons.Skip(f.text, sign))), true
	case ascii.HasPrefix(rest, "::", "://", ":?", ":+") && sign == i:
		return 0, true
	case ascii.HasPrefix(rest, "=>", ":=", ":-") && (rest[1] != '-' || ascii.At(f.text, m.start-1) == '{'):
		after = sign + 2
	case ascii.HasPrefix(rest, "=", ":"):
		after = sign + 1
	default:
		return 0, false
	}
	a := assignment{mention: m, colon: f.text[sign:after] == ":", value: ascii.Blanks.Skip(f.text, after)}
	a.spaced = a.value > after
	if !a.colon && a.spaced && sign == i && !m.leads {
		return 0, true // "password= user=app"
	}
	return f.readAssignment(a), true
}

var (
	comparisons = ascii.SetOf("!=")
	afterSigns  = ascii.SetOf(" \t\r\n\"'\x00")
)

// comparedValue reads the literal of `if ($http_x_api_key != "x")`.
func (f *finder) comparedValue(m mention, i int) int {
	if start, end, ok := readQuoted(f.text, i); ok && f.configuration {
		return f.addIf(m.level, start, end)
	}
	return 0
}

// flagValue reads "--password x", on one line or as two items of a list.
func (f *finder) flagValue(m mention) int {
	if isSwitch(m.name) {
		return 0
	}
	i := ascii.Blanks.Skip(f.text, m.end)
	if m.quote != "" || ascii.HasPrefix(f.text[i:], "\r", "\n", "\\\n", `\n `, `\n-`) {
		glue := ascii.Window(f.text, m.end, maxNameLen)
		glue = glue[:skipGlue(glue, argumentGlue)]
		i = m.end + len(glue)
		if strings.HasPrefix(f.text[i:], "- ") {
			i += len("- ")
		} else if !strings.Contains(glue, ",") && !strings.Contains(glue, "\\\n") {
			return 0
		} else if quoted := strings.TrimRight(glue, `"'\`); len(quoted) > len(m.quote) {
			i = m.end + len(quoted)
		}
	}
	start, end := readWord(f.text, i)
	if start == end || isFlag(f.text[start:end]) || proseWords[strings.ToLower(f.text[start:end])] {
		return 0
	}
	return f.addIf(m.level, start, end)
}

var erlangGlue = ascii.SetOf(" \t<")

// secondArgument reads PHP's define('DB_PASSWORD', 'x') and Erlang's {default_pass, <<"x">>}.
func (f *finder) secondArgument(m mention, i int) int {
	call := strings.TrimRight(ascii.Before(f.text, m.start, maxNameLen), ` "'\`)
	isTuple := m.quote == "" && f.configuration
	if !strings.HasSuffix(call, "(") && !isTuple || m.level < token {
		return 0
	}
	if start, end, ok := readQuoted(f.text, erlangGlue.Skip(f.text, i+1)); ok {
		return f.addIf(m.level, start, end)
	}
	return 0
}

// findIdentifiedBy reads SQL's IDENTIFIED [WITH plugin] BY 'x'.
func (f *finder) findIdentifiedBy(at int) int {
	clause := ascii.Window(f.text, at, len("identified with caching_sha2_password by '")+8)
	by := strings.Index(strings.ToLower(strings.ToValidUTF8(clause, "?")), " by ")
	if by < 0 || by+len(" by ") > len(clause) {
		return 0
	}
	i := at + by + len(" by ")
	start, end := readWord(f.text, i)
	// Without quotes or capitals, it is the English phrase.
	if start == i && f.text[at+1] != 'D' || strings.EqualFold(f.text[start:end], "password") ||
		ascii.At(f.text, start-1) == '"' && f.text[at+1] != 'D' {
		return 0
	}
	return f.addIf(password, start, end)
}
