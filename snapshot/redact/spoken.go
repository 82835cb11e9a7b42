package redact

import (
	"regexp"
	"strings"
)

// spokenValue reads a value that only a space parts from its name: a directive
// ("requirepass x"), SQL ("PASSWORD 'x'") or a sentence ("the password is x1").
func (f *finder) spokenValue(m mention) int {
	after := m.end + len(m.quote)
	i := blanks.skip(f.text, after)
	if strings.HasPrefix(f.text[after:], "('") || f.configuration && strings.HasPrefix(f.text[after:], `("`) && m.level == password {
		i++
	}
	if i == after || strings.Contains(m.name, "/") && !f.configuration || usages[m.name] != nil {
		return 0
	}
	if rest := f.text[i:]; hasAnyPrefix(rest, "is ", "is: ") {
		i += strings.IndexByte(rest, ' ') + 1
	}
	start, end := readWord(f.text, i)
	if start == end || hasAnyPrefix(f.text[i:], ":'") && nameChars.all(strings.Trim(f.text[i+1:end], "';")) { // psql's variable
		return 0
	}
	if run := end + spaces.find(window(f.text, end, 2), 0); m.leads && start == i && run-end == 1 && f.text[end] != ';' {
		end = run // a last "," or "&"
	}
	w := spokenWord{mention: m, value: f.text[start:end], last: endsStatement(f.text, end+start-i)}
	if start > i {
		w.valueQuote = f.text[start-1]
	}
	if !f.isDirective(w) && !f.isTold(w) {
		return 0
	}
	return f.addIf(m.level, start, end)
}

// A spokenWord is what follows a name and a space.
type spokenWord struct {
	mention
	value      string
	valueQuote byte
	// last is set if nothing follows it in its statement.
	last bool
}

func endsStatement(text string, i int) bool {
	rest := strings.TrimLeft(window(text, i, maxNameLen), " \t")
	return endsLine(text, i) || hasAnyPrefix(rest, ";", "&& ", "|| ", `"`, "'", "}")
}

// isDirective reports whether a name and a word are a setting and its value.
func (f *finder) isDirective(w spokenWord) bool {
	// A plain word such as "password" or "token" is also English.
	plain := letters.all(w.name) && len(splitWords(nil, w.name)) == 1 && len(w.name) <= len("passwords") && !passwordWords[w.name]
	lead := before(f.text, w.start, maxNameLen)
	lead = strings.TrimSpace(lead[strings.LastIndexByte(lead, '\n')+1:])
	switch {
	case strings.HasSuffix(lead, "ENV"): // in a Dockerfile
		return w.level >= token
	case strings.HasSuffix(lead, "export"), w.quote != "" && w.valueQuote == 0, w.valueQuote == 0 && isFlag(w.value) && isWord(w.value):
		return false
	case w.valueQuote == 0 && (proseWords[strings.ToLower(w.value)] || levelOf(w.value) >= token && nameChars.all(w.value) &&
		!w.leads && !digits.some(w.value)):
		return false
	case !f.configuration:
		return w.leads && w.last && w.level == password && (w.valueQuote != 0 || !plain && w.name != "pass" || !isWord(w.value))
	case w.leads && !strings.HasPrefix(lead, "#"):
		isTitle := plain && uppers[w.name[0]] && len(w.name)+len(" ")+len(w.value) == len(f.text) && isWord(w.value)
		return w.last && !isTitle && (w.level >= token || looksSecret(w.value) || w.valueQuote != 0 || strings.Contains(w.value, ":")) ||
			w.valueQuote != 0 && !plain
	case w.level < token || strings.Contains(w.name, "/"):
		return false
	case plain:
		return w.level == password && (strings.Contains(lead, "login ") || w.valueQuote != 0 && w.last && !isSentence(w.value))
	}
	// Further along a line, as in "set $token x;" or "config set auth.password x".
	return w.last && !strings.HasPrefix(lead, "#") && !isVariableName(w.value) && !spaces.some(w.value) &&
		(w.valueQuote != 0 || !strings.Contains(w.name, "-") && containsAny(strings.ToLower(lead), setters))
}

// setters are in the commands and directives that take a name and then its value.
var setters = strings.Fields("set config param header env define option global put")

func isVariableName(s string) bool { return variableChars.all(s) && strings.Contains(s, "_") }

// isTold reports whether a sentence or a statement gives a credential away.
func (f *finder) isTold(w spokenWord) bool {
	bare := strings.EqualFold(w.name, "password") || w.name == "insecure-password" // HAProxy's
	switch {
	case w.level < token || w.quote != "" || strings.Contains(w.name, "/"):
		return false
	case w.level == token:
		return alnums[w.value[0]] && (isGenerated(w.value) || isTyped(w.value)) && !isUUID(w.value) // logs give a token's id
	case columnType.MatchString(w.value):
		return false
	case w.valueQuote == '\'' && bare, looksSecret(w.value) && !spaces.some(w.value) && !isIdentifierWithPath(w.value):
		return true
	case w.name == "insecure-password":
		return f.configuration
	}
	return bare && !isWord(w.value) && alnums[w.value[0]] && !isAmount(w.value) && !strings.Contains(w.value, "=")
}

var columnType = regexp.MustCompile(`^(?i:n?(?:var)?(?:char|binary)2?)\(`)

func isIdentifierWithPath(v string) bool { return isIdentifier(v) && strings.ContainsAny(v, "/.:") }

// announcedValue reads the credential that ends a sentence about it, on the same
// line or the next: "The password for admin is: x".
func (f *finder) announcedValue(m mention) {
	if m.level < token || !letters.all(strings.ReplaceAll(m.name, " ", "")) || m.quote != "" {
		return
	}
	line := lineFrom(f.text, m.end)
	sentence := strings.TrimRight(line, " .")
	f.announcedAt(m.level, m.end, sentence)
	if next := f.nextContent(m.end + len(line)); strings.HasSuffix(sentence, ":") {
		f.addAnnounced(m.level, next)
	} else if m.level == password && strings.HasSuffix(line, ".") {
		f.announcedAt(m.level, next, lineFrom(f.text, next))
	}
}

func lineFrom(text string, i int) string {
	rest := window(text, i, 2*maxNameLen)
	return rest[:newlines.find(rest, 0)]
}

// announcedAt judges the last word of the sentence at text[i].
func (f *finder) announcedAt(level level, i int, sentence string) {
	space := strings.LastIndexByte(sentence, ' ')
	if space >= 0 && hasAnySuffix(strings.TrimRight(sentence[:space], " "), ":", " is", " to", "=") {
		f.addAnnounced(level, i+space+1)
	}
}

func (f *finder) addAnnounced(level level, i int) {
	start, end := readWord(f.text, i)
	value := strings.TrimSuffix(f.text[start:end], ".")
	isSecret := isTyped(value) || isToken(value) && (level == password || !hexDigits.all(value)) ||
		level == password && (isPassphrase(value) || alnums.all(value) && isGenerated(value))
	if isSecret && endsLine(f.text, end+start-i) {
		f.add(start, start+len(value))
	}
}

// nextContent passes blank lines and the kubelet's timestamps.
func (f *finder) nextContent(i int) int {
	const mostLines = 3
	for range mostLines {
		rest := window(f.text, i, maxNameLen)
		newline := strings.IndexByte(rest, '\n')
		if newline < 0 || strings.TrimSpace(rest[:newline]) != "" {
			break
		}
		i += newline + 1
		i += contentStart(window(f.text, i, maxNameLen))
	}
	return i
}
