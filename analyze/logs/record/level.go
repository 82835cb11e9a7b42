package record

import (
	"fmt"
	"strings"
)

// A Level is how serious a record is.
type Level int8

// The levels, in rising order.
const (
	Debug Level = iota - 1
	Unknown
	Info
	Warning
	Error
	Fatal
)

func (l Level) String() string {
	return [...]string{"debug", "unknown", "info", "warning", "error", "fatal"}[l-Debug]
}

// MarshalText gives the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// atLeast reports whether l is as serious as least. Unknown counts as Info, and as
// least, lets all pass.
func (l Level) atLeast(least Level) bool {
	return l >= least || least == Unknown || l == Unknown && least == Info
}

// ParseLevel reads a level in any of its usual spellings.
func ParseLevel(name string) (Level, error) {
	if level := levelNamed(name); level != Unknown {
		return level, nil
	}
	return Unknown, fmt.Errorf("%q is no level; choose from debug, info, warning, error and fatal", name)
}

func levelNamed(name string) Level {
	var buffer [16]byte
	switch string(lower(&buffer, name)) {
	case "trace", "trce", "trc", "debug", "dbug", "dbg", "debu", "verbose", "vrb", "fine", "finer", "finest":
		return Debug
	case "info", "inf", "information", "informational", "notice", "note", "log", "system":
		return Info
	case "warn", "warning", "wrn":
		return Warning
	case "error", "err", "erro", "eror", "fail", "severe":
		return Error
	case "fatal", "fata", "ftl", "panic", "dpanic", "crit", "critical", "alert", "emerg", "emergency":
		return Fatal
	}
	return Unknown
}

// lower puts a word in lower case without allocating. One that is too long becomes empty.
func lower(buffer *[16]byte, word string) []byte {
	if len(word) > len(buffer) {
		return nil
	}
	for i := range len(word) {
		buffer[i] = word[i] | ('a' - 'A')
	}
	return buffer[:len(word)]
}

// levelOfLetter reads the one letter of klog, capnslog, MongoDB and others.
func levelOfLetter(letter byte) Level {
	switch letter {
	case 'D', 'V', 'T':
		return Debug
	case 'I', 'N':
		return Info
	case 'W':
		return Warning
	case 'E':
		return Error
	case 'F', 'C':
		return Fatal
	}
	return Unknown
}

// levelOfNumber reads the levels of pino and bunyan. Smaller numbers mean
// something else to each library.
func levelOfNumber(n string) Level { return numberedLevels[n] }

var numberedLevels = map[string]Level{"10": Debug, "20": Debug, "30": Info, "40": Warning, "50": Error, "60": Fatal}

// levelOfPriority reads syslog's priority. The journal gives 6 to all that a service
// prints, so that tells nothing.
func levelOfPriority(n string) Level { return priorities[n] }

var priorities = map[string]Level{"0": Fatal, "1": Fatal, "2": Fatal, "3": Error, "4": Warning, "7": Debug}

// guessLevel is for a record that states no level.
func (r *Record) guessLevel() {
	const searched = 400
	text := r.Message[:min(len(r.Message), searched)]
	switch status := statusOfRequest(text); {
	case r.Trace || r.Error != "":
		r.Level = Error
	case status == "":
		r.Level = levelOfWords(text)
	case isServerError(status):
		r.Level, r.Error = Error, "status "+status
	default:
		r.Level = Info
	}
}

func levelOfWords(text string) Level {
	level, before := Unknown, ""
	for text != "" {
		length := span(text, isInName)
		word := text[:length]
		text = text[length:]
		// "0 errors", "failed=0" and "error: <nil>" are good news, and -XX:+ExitOnOutOfMemoryError is a flag.
		if said := levelOfWord(before, word); said > level && before != "0" && before != "no" && before != "-XX" &&
			!hasAnyPrefix(text, "=", `":`, ": 0,", ": 0 ", ": <nil>", ": null") && text != ": 0" {
			level = said
		}
		if level == Warning && levelNamed(word) == Warning { // It may go on to name an error.
			break
		}
		before = word
		text = text[span(text, func(c byte) bool { return !isInName(c) }):]
	}
	return level
}

// isInName keeps a path or a flag together, so that "/error.html" is no error.
func isInName(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '/' || c == '_' || c == '-'
}

func levelOfWord(before, word string) Level {
	var buffer [16]byte
	switch string(lower(&buffer, word)) {
	case "error", "exception", "fatal", "panic", "failed", "failure", "cannot", "unable", "refused", "denied",
		"segfault", "oom-kill", "oom-killer", "econnrefused":
		return Error
	case "warning", "warn", "deprecated", "timed", "unreachable":
		return Warning
	case "not":
		if strings.EqualFold(before, "could") {
			return Error
		}
	case "memory":
		if before == "of" {
			return Error
		}
	}
	if isException(word) {
		return Error
	}
	return Unknown
}

// statusOfRequest returns the status in a line of an access log, `"GET / HTTP/1.1" 502`, or "".
func statusOfRequest(text string) string {
	_, protocol, _ := strings.Cut(text, " HTTP/")
	version, rest, _ := strings.Cut(protocol, `" `)
	if status := rest[:span(rest, isDigit)]; len(version) <= len("1.1") && len(status) == len("200") {
		return status
	}
	return ""
}

func isServerError(status string) bool { return len(status) == len("500") && status[0] == '5' }
