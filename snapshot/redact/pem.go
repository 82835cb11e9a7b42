package redact

import (
	"iter"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

const (
	armor      = "-----"
	beginArmor = armor + "BEGIN "
	endArmor   = armor + "END "
	// maxKeyLen is room for the largest key, with a log's prefix on every line.
	maxKeyLen = 64 << 10
	// shortestKeyLine is less than any full line of a key, and more than a word.
	shortestKeyLine = 40
)

var (
	labelChars   = ascii.SetOf(ascii.AlnumChars + " ")
	paddedBase64 = ascii.SetOf(ascii.AlnumChars + "+/=")
	pemBodyChars = ascii.SetOf(ascii.AlnumChars + "+/= \t\r\n")
)

// findPrivateKeys removes PEM blocks, armor and all. A log may have been cut
// within one, and so lack either of its ends.
func (f *finder) findPrivateKeys() {
	f.findArmored("PRIVATE KEY")
	f.findArmored("OpenVPN Static key")
}

func (f *finder) findArmored(label string) {
	done := 0
	for i := range ascii.Occurrences(f.text, label) {
		start, end, begins := armorAround(f.text, i)
		switch {
		case i < done || start == end:
		case begins:
			if done = keyEnd(f.text, end); done > end {
				f.add(start, done)
			}
		default:
			done = min(done, start) // two lines of armor may share their dashes
			if body := done + keyStart(f.text[done:start]); body < start {
				f.add(body, end)
			}
			done = end
		}
	}
}

// armorAround returns the bounds of the BEGIN or END line around text[i], which
// are equal if there is none.
func armorAround(text string, i int) (start, end int, begins bool) {
	const longestLabel = 32
	start = i - len(labelChars.Trailing(ascii.Before(text, i, longestLabel))) - len(armor)
	end = i + labelChars.Skip(ascii.Window(text, i, longestLabel), 0)
	if start < 0 || !ascii.HasPrefix(text[start:], beginArmor, endArmor) || !strings.HasPrefix(text[end:], armor) {
		return i, i, false
	}
	return start, end + len(armor), strings.HasPrefix(text[start:], beginArmor)
}

// keyEnd returns the end of the key whose body starts at text[i], or i if no
// body does, as in a message that says which armor it expected.
func keyEnd(text string, i int) int {
	rest := ascii.Window(text, i, maxKeyLen)
	if next := strings.Index(rest, armor); next >= 0 {
		if strings.HasPrefix(rest[next:], endArmor) {
			if body := rest[:next]; !ascii.Alnums.Some(body) || isSentence(strings.TrimLeft(body, ` "'`)) {
				return i
			}
			_, end, _ := armorAround(text, i+next+len(endArmor))
			return max(end, i+next)
		}
		rest = rest[:next]
	}
	end := i
	for offset := 0; offset < len(rest); {
		line := rest[offset:lineEnd(rest, offset)]
		start, stop := keyLine(line)
		if start < stop {
			end = i + offset + stop
		} else if offset > 0 && contentStart(line) < len(line) && !strings.Contains(line, "-Type: ") &&
			!strings.Contains(line, "-Info: ") {
			break
		}
		offset += len(line) + 1
		if ascii.At(rest, offset-1) == '\\' {
			offset++
		}
	}
	return end
}

// keyStart returns where the lines of base64 begin that text ends with, not
// counting its last line if that is only the prefix of an END line.
func keyStart(text string) int {
	first := len(text)
	for end, lines := len(text), 0; end > 0; lines++ {
		begin := strings.LastIndexByte(text[:end], '\n') + 1
		line := text[begin:end]
		if start, stop := keyLine(line); start < stop {
			first = begin + start
		} else if tail := paddedBase64.Trailing(strings.TrimRight(line, "\r")); lines == 1 && tail != "" {
			first = begin + strings.LastIndex(line, tail) // the last line may be short
		} else if lines > 0 {
			break
		}
		end = begin - 1
	}
	return first
}

// keyLine returns the bounds of the part of a line that may be of a key: all of
// it, or after a log's prefix, from its first long run of base64 to its last.
func keyLine(line string) (start, end int) {
	line = strings.TrimRight(line, " \r")
	if start = contentStart(line); paddedBase64.All(line[start:]) {
		return start, len(line)
	}
	start = 0
	for i := paddedBase64.Find(line, 0); i < len(line); i = paddedBase64.Find(line, i) {
		run := i
		if i = paddedBase64.Skip(line, i); i-run >= shortestKeyLine {
			if end == 0 {
				start = run
			}
			end = i
		}
	}
	return start, end
}

// isPEMFile reports whether s holds a certificate, and is a file of PEM blocks
// rather than a config file that embeds one.
func isPEMFile(s string) bool {
	const begin = beginArmor + "CERTIFICATE" + armor
	return strings.HasPrefix(strings.TrimSpace(s), begin) || strings.Contains(s, "\n"+begin)
}

// outsideCertificates yields the bounds of each stretch of s that is neither a
// certificate nor white space.
func outsideCertificates(s string) iter.Seq2[int, int] {
	const begin, end = beginArmor + "CERTIFICATE" + armor, endArmor + "CERTIFICATE" + armor
	return func(yield func(int, int) bool) {
		gap := func(from, to int) bool {
			from = ascii.Spaces.Skip(s[:to], from)
			return from == to || yield(from, ascii.Spaces.SkipBack(s, to))
		}
		done := 0
		for i := range ascii.Occurrences(s, begin) {
			body := pemBodyChars.Skip(s, i+len(begin))
			if i < done || !strings.HasPrefix(s[body:], end) {
				continue
			}
			if !gap(done, i) {
				return
			}
			done = body + len(end)
		}
		gap(done, len(s))
	}
}

// isOnlyCertificates reports whether s, in plain or in base64, is all public.
func isOnlyCertificates(s string) bool {
	if strings.HasPrefix(s, "LS0tLS1CRUdJTiBDRVJU") { // "-----BEGIN CERT"
		s, _ = decodeBase64(s)
	}
	if !isPEMFile(s) {
		return false
	}
	for start, end := range outsideCertificates(s) {
		if !isGone(s[start:end]) {
			return false
		}
	}
	return true
}
