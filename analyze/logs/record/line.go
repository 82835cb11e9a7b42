package record

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A line is what a program wrote, apart from what the kubelet, the container
// runtime or the journal put around it.
type line struct {
	body  string
	stamp stamp
	// parts counts the lines of the log, since a runtime splits a long one.
	parts int
}

func nextLine(log string) (l line, rest string) {
	text, rest, _ := strings.Cut(log, "\n")
	l, partial := unwrap(text)
	if !partial {
		return l, rest
	}
	whole := []byte(l.body)
	for partial && rest != "" {
		var part line
		text, rest, _ = strings.Cut(rest, "\n")
		part, partial = unwrap(text)
		whole = append(whole, part.body...)
		l.parts++
	}
	l.body = string(whole)
	return l, rest
}

func unwrap(text string) (l line, partial bool) {
	text = strings.TrimPrefix(text, "\ufeff")
	l = line{body: strings.TrimRight(text, "\r"), parts: 1}
	if strings.HasPrefix(text, `{"log":"`) && strings.Contains(text, `"stream":"std`) { // Docker's json-file
		l.stamp, _ = cutStamp(gjson.Get(text, "time").Str)
		l.body = strings.TrimRight(gjson.Get(text, "log").Str, "\r\n")
		return l, false
	}
	if s, message, found := cutTalosHeader(l.body); found {
		l.stamp, l.body = s, message
		return l, false
	}
	isRFC3339 := len(text) > len("2006-01-02T15:04:05") && text[4] == '-' && text[10] == 'T'
	isSyslog := len(text) > len("Jan _2 15:04:05") && text[3] == ' ' && text[9] == ':'
	if !isRFC3339 && !isSyslog {
		return l, false
	}
	s, rest := cutStamp(l.body)
	rest, spaced := strings.CutPrefix(rest, " ")
	if !s.valid || !spaced && rest != "" {
		return l, false
	}
	if message, found := cutSyslogTag(rest, isSyslog); found {
		l.stamp, l.body = s, message
		return l, false
	}
	if isSyslog {
		return l, false
	}
	l.stamp, l.body = s, rest
	if hasAnyPrefix(rest, "stdout F", "stderr F", "stdout P", "stderr P") && (len(rest) == 8 || rest[8] == ' ') {
		l.body = rest[min(len(rest), len("stdout F ")):]
		return l, rest[7] == 'P'
	}
	return l, false
}

// cutTalosHeader cuts "kern:     err: [TIME]: " from a line of talosctl dmesg.
func cutTalosHeader(text string) (s stamp, message string, found bool) {
	if !hasAnyPrefix(text, "kern: ", "user: ", "daemon: ") {
		return s, text, false
	}
	_, rest, _ := strings.Cut(text, ": [")
	s, rest = cutStamp(rest)
	message, found = strings.CutPrefix(rest, "]: ")
	return s, message, found && s.valid
}

// cutSyslogTag cuts "HOST PROGRAM[PID]: " from text. Unless that is expected, it
// takes a PID or the kernel to tell it from a message.
func cutSyslogTag(text string, expected bool) (message string, found bool) {
	const longest = 200
	head, _, found := strings.Cut(text[:min(len(text), longest)], ": ")
	if !found && len(text) <= longest {
		head, found = strings.CutSuffix(text, ":")
	}
	host, tag, _ := strings.Cut(head, " ")
	if !found || host == "" || tag == "" || strings.ContainsAny(host, `[{"=`) || levelNamed(host) != Unknown {
		return text, false
	}
	_, pid, _ := strings.Cut(tag, "[")
	digits := span(pid, isDigit)
	hasPID := digits > 0 && strings.HasPrefix(pid[digits:], "]")
	switch strings.Count(tag, " ") {
	case 0:
		found = expected || tag == "kernel" || hasPID && tag[0] != '['
	case 1: // A program's name may have a space.
		found = expected && hasPID
	default:
		found = false
	}
	if !found {
		return text, false
	}
	return text[min(len(text), len(head)+len(": ")):], true
}

// parse reads the line as the first of a record.
func (l line) parse() entry {
	var e entry
	e.read(withoutColors(l.body), 0)
	if l.stamp.valid && (l.stamp.zoned || !e.stamp.zoned) {
		e.stamp = l.stamp
	}
	return e
}

// withoutColors removes the escape sequences with which a program paints its levels.
func withoutColors(text string) string {
	if strings.IndexByte(text, '\x1b') < 0 {
		return text
	}
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		text = after[span(after, func(c byte) bool { return isDigit(c) || c == ';' }):]
		text = strings.TrimPrefix(text, "m")
	}
}
