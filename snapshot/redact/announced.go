package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// announcedValue reads the credential that ends a sentence about it, on the same
// line or the next: "The password for admin is: x".
func (f *finder) announcedValue(m mention) {
	if m.level < token || !ascii.Letters.All(strings.ReplaceAll(m.name, " ", "")) || m.quote != "" {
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

// announcedAt judges the last word of the sentence at text[i].
func (f *finder) announcedAt(level level, i int, sentence string) {
	space := strings.LastIndexByte(sentence, ' ')
	if space >= 0 && ascii.HasSuffix(strings.TrimRight(sentence[:space], " "), ":", " is", " to", "=") {
		f.addAnnounced(level, i+space+1)
	}
}

func (f *finder) addAnnounced(level level, i int) {
	start, end := readWord(f.text, i)
	value := strings.TrimSuffix(f.text[start:end], ".")
	isSecret := isTyped(value) || isToken(value) && (level == password || !ascii.Hex.All(value)) ||
		level == password && (isPassphrase(value) || ascii.Alnums.All(value) && isGenerated(value))
	if isSecret && endsLine(f.text, end+start-i) {
		f.add(start, start+len(value))
	}
}

// nextContent passes blank lines and the kubelet's timestamps.
func (f *finder) nextContent(i int) int {
	const mostLines = 3
	for range mostLines {
		rest := ascii.Window(f.text, i, maxNameLen)
		newline := strings.IndexByte(rest, '\n')
		if newline < 0 || strings.TrimSpace(rest[:newline]) != "" {
			break
		}
		i += newline + 1
		i += contentStart(ascii.Window(f.text, i, maxNameLen))
	}
	return i
}
