package redact

import (
	"iter"
	"strings"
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
	labelChars   = charsOf(alnumChars + " ")
	paddedBase64 = charsOf(alnumChars + "+/=")
	pemBodyChars = charsOf(alnumChars + "+/= \t\r\n")
)

// findPrivateKeys removes PEM blocks, armor and all. A log may have been cut
// within one, and so lack either of its ends.
func (f *finder) findPrivateKeys() {
	f.findArmored("PRIVATE KEY")
	f.findArmored("OpenVPN Static key")
}

func (f *finder) findArmored(label string) {
	done := 0
	for i := range occurrences(f.text, label) {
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
	start = i - len(trailingRun(before(text, i, longestLabel), labelChars)) - len(armor)
	end = i + labelChars.skip(window(text, i, longestLabel), 0)
	if start < 0 || !hasAnyPrefix(text[start:], beginArmor, endArmor) || !strings.HasPrefix(text[end:], armor) {
		return i, i, false
	}
	return start, end + len(armor), strings.HasPrefix(text[start:], beginArmor)
}

// keyEnd returns the end of the key whose body starts at text[i], or i if no
// body does, as in a message that says which armor it expected.
func keyEnd(text string, i int) int {
	rest := window(text, i, maxKeyLen)
	if next := strings.Index(rest, armor); next >= 0 {
		if strings.HasPrefix(rest[next:], endArmor) {
			if body := rest[:next]; !alnums.some(body) || isSentence(strings.TrimLeft(body, ` "'`)) {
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
		} else if offset > 0 && contentStart(line) < len(line) && !strings.Contains(line, "-Type: ") && !strings.Contains(line, "-Info: ") {
			break
		}
		offset += len(line) + 1
		if byteAt(rest, offset-1) == '\\' {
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
		} else if tail := trailingRun(strings.TrimRight(line, "\r"), paddedBase64); lines == 1 && tail != "" {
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
	if start = contentStart(line); paddedBase64.all(line[start:]) {
		return start, len(line)
	}
	start = 0
	for i := paddedBase64.find(line, 0); i < len(line); i = paddedBase64.find(line, i) {
		run := i
		if i = paddedBase64.skip(line, i); i-run >= shortestKeyLine {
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
			from = spaces.skip(s[:to], from)
			return from == to || yield(from, spaces.skipBack(s, to))
		}
		done := 0
		for i := range occurrences(s, begin) {
			body := pemBodyChars.skip(s, i+len(begin))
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
