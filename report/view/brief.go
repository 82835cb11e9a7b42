package view

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Results hold what controllers and programs said at full length. This file cuts it down for reading.

// brief is a message as a row of a list has it, on one line.
func brief(message string) string {
	const longest = 400
	return abridged(strings.Join(strings.Fields(message), " "), longest)
}

// quoted is a message where it is the subject, and has more room.
func quoted(message string) string {
	const longest = 800
	return abridged(message, longest)
}

// quotedUnder quotes the messages that follow one which has been printed.
func quotedUnder(above string, messages []string) []string {
	lines := make([]string, len(messages))
	for i, message := range messages {
		lines[i] = quoted(unrepeated(message, above))
	}
	return lines
}

// unrepeated leaves out the long error with which both a line and the message above it end.
// Controllers pass one on from object to object, each adding a reason in front.
func unrepeated(line, message string) string {
	const shortest = 160
	for rest, found := line, true; found && len(rest) >= shortest; _, rest, found = strings.Cut(rest, ": ") {
		if strings.HasSuffix(message, rest) {
			return strings.TrimSuffix(line, rest) + "(as above)"
		}
	}
	return line
}

// abridged keeps both ends, since a wrapped error has its cause last.
func abridged(message string, longest int) string {
	message = WithoutBase64(message)
	if len(message) <= longest {
		return message
	}
	letters := []rune(message)
	if len(letters) <= longest {
		return message
	}
	tail := longest * 2 / 5
	return string(letters[:longest-tail]) + " ... " + string(letters[len(letters)-tail:])
}

// shortestBase64 is longer than a digest.
const shortestBase64 = 80

var base64Run = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(`[A-Za-z0-9+/]{%d,}={0,2}`, shortestBase64))
})

// WithoutBase64 leaves out encoded data, such as a certificate.
func WithoutBase64(message string) string {
	if len(message) < shortestBase64 {
		return message
	}
	return base64Run().ReplaceAllStringFunc(message, func(run string) string {
		// A path or a number in hex has few capitals, and base64 about two in five.
		capitals := 0
		for _, letter := range run {
			if letter >= 'A' && letter <= 'Z' {
				capitals++
			}
		}
		if capitals < len(run)/4 || !strings.ContainsAny(run, "ghijklmnopqrstuvwxyz") {
			return run
		}
		return "<base64>"
	})
}
