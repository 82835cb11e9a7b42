package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// A spokenWord is what follows a name and a space.
type spokenWord struct {
	mention
	value string
	// quoted is the quote around the value, if any.
	quoted byte
	// last is set if nothing follows it in its statement.
	last bool
	// lead is what its line has before the name.
	lead string
}

// spokenValue reads a value that only a space parts from its name: a directive
// ("requirepass x"), SQL ("PASSWORD 'x'") or a sentence ("the password is x1").
func (f *finder) spokenValue(m mention) int {
	i, ok := f.spokenStart(m)
	if !ok {
		return 0
	}
	start, end := readWord(f.text, i)
	if m.leads && start == i && strings.ContainsRune(`,&\`, rune(ascii.At(f.text, end))) && endsLine(f.text, end+1) {
		end++ // a directive has no use for these
	}
	if start == end || notLiteral().MatchString(ascii.Window(f.text, i, maxNameLen)) {
		return 0
	}
	w := spokenWord{
		mention: m, value: f.text[start:end],
		last: endsStatement(f.text, end+start-i), lead: strings.TrimSpace(lineBefore(f.text, m.start)),
	}
	if start > i {
		w.quoted = f.text[start-1]
	}
	if f.configuration && m.leads && !w.isEnglish() {
		w.level = f.levelFor(assignment{mention: m}, w.value)
	}
	if f.isDirective(w) || w.isTold() {
		return f.addIf(w.level, start, end)
	}
	return 0
}

// notLiteral is what else follows "password" in SQL: a column's type, or psql's variable.
var notLiteral = lazyRegexp(`^(?:(?i:n?(?:var)?(?:char|binary)2?)\(|:'\w+')`)

func (f *finder) spokenStart(m mention) (i int, ok bool) {
	after := m.end + len(m.quote)
	rest := f.text[after:]
	if strings.HasPrefix(rest, "('") || strings.HasPrefix(rest, `("`) && f.configuration && m.level == password {
		return after + len("("), true
	}
	i = ascii.Blanks.Skip(f.text, after)
	if i == after || usages[m.name] != nil {
		return 0, false
	}
	if ascii.HasPrefix(f.text[i:], "is ", "is: ") {
		i += strings.IndexByte(f.text[i:], ' ') + 1
	}
	return i, true
}

func endsStatement(text string, i int) bool {
	rest := strings.TrimLeft(ascii.Window(text, i, maxNameLen), " \t")
	return endsLine(text, i) || ascii.HasPrefix(rest, ";", "&& ", "|| ", `"`, "'", "}")
}

// isDirective reports whether a name and a word are a setting and its value.
func (f *finder) isDirective(w spokenWord) bool {
	switch {
	case strings.HasSuffix(w.lead, "ENV"): // in a Dockerfile
		return w.level >= token
	case strings.HasSuffix(w.lead, "export"), !w.mayBeValue():
		return false
	case !f.configuration:
		isDirective := w.leads && w.last && w.level == password && !strings.Contains(w.name, "/")
		return isDirective && (w.quoted != 0 || !w.isEnglish() || !isWord(w.value))
	case strings.HasPrefix(w.lead, "#"):
		return w.leads && w.last && w.level == password && !w.isEnglish()
	case !w.leads:
		return w.isSetAlongTheLine()
	case w.quoted != 0:
		return w.last || !w.isEnglish()
	case w.isEnglish() && ascii.Uppers[w.name[0]] && isWord(w.value) && f.text == w.name+" "+w.value:
		return false // a title
	}
	return w.last && (w.level >= token || looksSecret(w.value) || strings.Contains(w.value, ":"))
}

// isEnglish reports whether the name is a word that sentences have too.
func (w spokenWord) isEnglish() bool {
	return len(w.name) <= len("passwords") && ascii.Letters.All(w.name) && len(ascii.SplitName(nil, w.name)) == 1 &&
		(!isPasswordWord(w.name) || w.name == "pass")
}

// mayBeValue rules out a flag, the next word of a sentence, and another name.
func (w spokenWord) mayBeValue() bool {
	if w.quoted != 0 {
		return true
	}
	isName := !w.leads && levelOf(w.value) >= token && ascii.Name.All(w.value) && !ascii.Digits.Some(w.value)
	return w.quote == "" && !isName && !proseWords[strings.ToLower(w.value)] && (!isFlag(w.value) || !isWord(w.value))
}

// isSetAlongTheLine recognises "set $token x;", "config set auth.password x" and
// netrc's "login app password x".
func (w spokenWord) isSetAlongTheLine() bool {
	switch {
	case w.level < token || strings.Contains(w.name, "/"):
		return false
	case w.name == "insecure-password": // HAProxy's
		return true
	case w.isEnglish():
		isLiteral := w.last && (w.quoted != 0 && !isSentence(w.value) || !isWord(w.value) && !isAmount(w.value))
		return w.level == password && (isLiteral || strings.Contains(w.lead, "login "))
	case !w.last || isVariableName(w.value) || ascii.Spaces.Some(w.value):
		return false
	}
	// A name with dashes is more often a Secret's or a file's, unless it is a header's.
	lead := strings.ToLower(w.lead)
	return w.quoted != 0 || strings.Contains(lead, "header") ||
		!strings.Contains(w.name, "-") && ascii.Contains(lead, setters)
}

// setters are in the commands and directives that take a name and then its value.
var setters = strings.Fields("set config param env define option global put")

func isVariableName(s string) bool { return variableChars.All(s) && strings.Contains(s, "_") }

// isTold reports whether a sentence or a statement gives a credential away.
func (w spokenWord) isTold() bool {
	switch {
	case w.level < token || w.quote != "" || strings.Contains(w.name, "/"):
		return false
	case w.level == token: // Logs give a token's id as a UUID.
		return ascii.Alnums[w.value[0]] && (isGenerated(w.value) || isTyped(w.value)) && !isUUID(w.value)
	case looksSecret(w.value) && !ascii.Spaces.Some(w.value) && !isIdentifierWithPath(w.value):
		return true
	case !strings.EqualFold(w.name, "password"):
		return false
	}
	return w.quoted == '\'' ||
		!isWord(w.value) && ascii.Alnums[w.value[0]] && !isAmount(w.value) && !strings.Contains(w.value, "=")
}
