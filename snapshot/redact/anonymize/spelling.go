package anonymize

import (
	"iter"
	"strconv"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// A name has many spellings: shop.acme.com, SHOP_ACME_COM, shop\.acme\.com,
// dc=shop,dc=acme,dc=com. All have the same words, and differ only in what joins
// them. So names are learnt and found by their words, and joints stay as they are.

var (
	hexChars        = ascii.SetOf(ascii.DigitChars + "abcdefABCDEF")
	colorParameters = ascii.SetOf(ascii.DigitChars + ";")
	jointChars      = ascii.SetOf(".-_")
	classMembers    = ascii.SetOf(`.-_:\`)
)

// speltChar reads the character at text[i] through the escapes of URLs, JSON and
// regular expressions: a dot may be %2E, \u002e, \\. or [.]. The escapes that
// only part words, such as \n, \b and a terminal's colours, read as a line break.
func speltChar(text string, i int) (c byte, end int) {
	const mostBackslashes = 8
	c, end = percentChar(text, i)
	if c == '[' {
		return bracketChar(text, end)
	}
	for n := 0; c == '\\' && n < mostBackslashes; n++ {
		switch next := ascii.At(text, end); {
		case next == 'u' && isHexAt(text, end+1, len("002e")):
			return hexChar(text, end+1, len("002e"))
		case next == 'x' && isHexAt(text, end+1, len("2e")):
			return hexChar(text, end+1, len("2e"))
		case strings.IndexByte("nrtbsdwAQ", next) >= 0:
			return '\n', end + 1
		case ascii.Alnums[next] || next == 0:
			return c, end
		}
		c, end = percentChar(text, end)
	}
	return c, end
}

func percentChar(text string, i int) (c byte, end int) {
	if c = ascii.At(text, i); c != '%' {
		return c, i + 1
	}
	switch next := ascii.At(text, i+1); {
	case next == '.' || next == '-': // in Lua's patterns
		return next, i + len("%.")
	case strings.HasPrefix(text[i:], "%25") && ascii.Digits[ascii.At(text, i+3)] && hexChars[ascii.At(text, i+4)]:
		return hexChar(text, i+len("%25"), len("2e"))
	case ascii.Digits[next] && hexChars[ascii.At(text, i+2)]:
		return hexChar(text, i+1, len("2e"))
	}
	return c, i + 1
}

// bracketChar reads on from an opening bracket, which ends at text[i].
func bracketChar(text string, i int) (c byte, end int) {
	const longest = len("38;2;255;255;255;48;2;255;255;255m")
	rest := ascii.Window(text, i, longest)
	if n := colorParameters.Skip(rest, 0); n > 0 && ascii.At(rest, n) == 'm' {
		return '\n', i + n + 1
	}
	n := classMembers.Skip(rest, 0)
	if members := strings.Trim(rest[:n], `\`); members != "" && ascii.At(rest, n) == ']' {
		return members[0], i + n + 1
	}
	return '[', i
}

func isHexAt(text string, i, n int) bool { return i+n <= len(text) && hexChars.All(text[i:i+n]) }

func hexChar(text string, i, n int) (c byte, end int) {
	code, err := strconv.ParseUint(text[i:i+n], 16, 8)
	if err != nil {
		return '?', i + n
	}
	return byte(code), i + n
}

// skipSpelt returns the end of want, in any spelling and letter case, if it is at text[i].
func skipSpelt(text string, i int, want string) (end int, ok bool) {
	for j := range len(want) {
		c, next := speltChar(text, i)
		if lowerChar(c) != want[j] {
			return i, false
		}
		i = next
	}
	return i, true
}

func lowerChar(c byte) byte {
	if ascii.Uppers[c] {
		return c + 'a' - 'A'
	}
	return c
}

// scanWords calls read where each word of a text starts. It returns the end of
// what it has read there, or start for nothing.
func scanWords(text string, read func(start int) (end int)) {
	for i := 0; i < len(text); {
		if !ascii.Alnums[text[i]] {
			_, i = speltChar(text, i)
		} else if end := read(i); end > i {
			i = end
		} else {
			i = ascii.Alnums.Skip(text, i)
		}
	}
}

// A nameWord is one run of letters and digits in a name.
type nameWord struct {
	start, end int
	// joint is the dot, dash or underscore before the word, however that is spelt.
	joint byte
	// replaced says that the word has a stand-in already.
	replaced bool
}

// A speltName is a run of joined words in a text.
type speltName struct {
	text  string
	words []nameWord
}

// read makes n the name at n.text[start], and returns its end.
func (n *speltName) read(start int) (end int) {
	n.words = n.words[:0]
	inDirectory := n.followsDC(start)
	for joint := byte(0); ascii.Alnums[ascii.At(n.text, start)]; {
		end = ascii.Alnums.Skip(n.text, start)
		n.words = append(n.words, nameWord{start: start, end: end, joint: joint})
		if joint, start = jointAt(n.text, end, inDirectory); joint == 0 {
			break
		}
	}
	return end
}

// followsDC reports whether text[i] starts a domain component of an LDAP name.
func (n *speltName) followsDC(i int) bool {
	return ascii.HasSuffixFold(n.text[:i], "dc=") || ascii.HasSuffixFold(n.text[:i], "dc%3D")
}

// jointAt reads what joins a word to the next, or returns zero.
func jointAt(text string, i int, inDirectory bool) (joint byte, end int) {
	joint, end = speltChar(text, i)
	switch {
	case joint == ',' && inDirectory:
		end, _ = skipSpelt(text, end, " ")
		if end, ok := skipSpelt(text, end, "dc="); ok {
			return '.', end
		}
	case joint == '.':
		return joint, end
	case jointChars[joint]:
		if ascii.At(text, end) == joint { // xn--bcher-kva
			end++
		}
		return joint, end
	}
	return 0, i
}

// plain spells words[from:to] as DNS does.
func (n *speltName) plain(from, to int) string {
	var name strings.Builder
	for i, w := range n.words[from:to] {
		switch {
		case i == 0:
		case w.joint == '.':
			name.WriteByte('.')
		case strings.HasSuffix(n.text[:w.start], "--"):
			name.WriteString("--")
		default:
			name.WriteByte('-')
		}
		name.WriteString(n.text[w.start:w.end])
	}
	return strings.ToLower(name.String())
}

func (n *speltName) String() string { return n.plain(0, len(n.words)) }

// raw returns words[from:to] as the text has them.
func (n *speltName) raw(from, to int) string { return n.text[n.words[from].start:n.words[to-1].end] }

// has reports whether a joint lies between any two of words[from:to].
func (n *speltName) has(joint byte, from, to int) bool {
	for _, w := range n.words[from+1 : to] {
		if w.joint == joint {
			return true
		}
	}
	return false
}

// labelStart returns the first word, from floor on, of the label that ends before words[to].
func (n *speltName) labelStart(floor, to int) int {
	from := to - 1
	for from > floor && n.words[from].joint == '-' {
		from--
	}
	return from
}

// respell writes a stand-in in the manner of words[from:to].
func (n *speltName) respell(standIn string, from, to int) string {
	if n.has('_', from, to) {
		standIn = strings.ReplaceAll(standIn, "-", "_")
	}
	switch raw := n.raw(from, to); {
	case !ascii.Uppers.Some(raw):
		return standIn
	case ascii.Lowers.Some(raw):
		return strings.ToUpper(standIn[:1]) + standIn[1:]
	}
	return strings.ToUpper(standIn)
}

// wordsOfName yields the runs of letters and digits in a plain name.
func wordsOfName(name string) iter.Seq[string] {
	return strings.FieldsFuncSeq(name, func(r rune) bool { return r > 'z' || !ascii.Alnums[r] })
}

// A phrase is a learnt name, to be found by its words.
type phrase struct {
	// labels holds how many words each label has.
	labels []int
	// reversed says that the top level comes first: com.acme.
	reversed bool
	// dottedOnly marks a name that would be an everyday one with dashes: api.internal.
	dottedOnly bool
}

// A phraseBook is a trie. Its keys are words in lower case, each with a dash
// after it, and it holds nil for those that only begin a phrase.
type phraseBook map[string]*phrase

// add keeps the first of two phrases that have the same words.
func (b phraseBook) add(labels []string, p phrase) {
	var key strings.Builder
	for _, label := range labels {
		count := 0
		for word := range wordsOfName(label) {
			key.WriteString(word + "-")
			count++
			if _, ok := b[key.String()]; !ok {
				b[key.String()] = nil
			}
		}
		if count == 0 {
			return
		}
		p.labels = append(p.labels, count)
	}
	if b[key.String()] == nil {
		b[key.String()] = &p
	}
}

// longest finds the longest phrase that starts at a word of a name.
func (b phraseBook) longest(n *speltName, from int) (found *phrase, to int) {
	key := make([]byte, 0, 64)
	for i, w := range n.words[from:] {
		if w.end-w.start > longestLabel {
			break
		}
		for j := w.start; j < w.end; j++ {
			key = append(key, lowerChar(n.text[j]))
		}
		key = append(key, '-')
		p, ok := b[string(key)]
		if !ok {
			break
		}
		if p != nil && p.fits(n, from, from+i+1) {
			found, to = p, from+i+1
		}
	}
	return found, to
}

func (p *phrase) fits(n *speltName, from, to int) bool {
	if len(p.labels) == 1 {
		return !n.has('.', from, to)
	}
	return !p.dottedOnly || p.isDotted(n, to)
}

// isDotted reports whether the phrase that ends before a word is spelt with dots.
func (p *phrase) isDotted(n *speltName, to int) bool {
	return n.words[to-p.labels[len(p.labels)-1]].joint == '.'
}
