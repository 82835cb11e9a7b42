package redact

import "strings"

// Configuration has more syntaxes than rules can follow, so there a word's look
// counts too. One that is random goes unless its name says that it is an id. One
// that could be someone's password goes if its line, its section or its file
// has to do with logging in.

// A setting is what the way to a text says of it.
type setting struct {
	// configuration is set for env, arguments, ConfigMaps, annotations and the
	// specs of custom resources, as opposed to logs, messages and status.
	configuration bool
	// hinted is set if a file's name, a parent key or an earlier argument has
	// to do with logging in.
	hinted bool
	// described is set if the text's own name says that it is no credential.
	described bool
}

var (
	loginStems = strings.Fields("user login logon admin root account communit bind sasl identified member " +
		"connect basic smtp ldap ftp mysql postgres")
	// shortFlags are those that programs tend to take a password in.
	shortFlags = setOf("-u -U -p -P -a -A -w -W -k -K -s -t -pw -X")
	// publicWords, at the end of a name, make its value no credential, as descriptiveWords do.
	publicWords = setOf("hash hashes digest commit sha sha1 sha512 sum etag nonce thumbprint thumbprints serial tag rev build release branch " +
		"identifier number integrity kid myid uuid guid fsid tenant subscription project org organization account cluster zone region bucket workspace " +
		"public pubkey cert certificate ca image sku class database db schema table queue topic group groups realm " +
		"domain hostname handle snapshot instance node identity trace cn ou dc role roles")
	digestStems = strings.Fields("git commit checkout sha sum digest hash revision version")
)

func hintsAtLogin(text string) bool {
	text = strings.ToLower(text)
	return mentionsCredential(text) || containsAny(text, loginStems)
}

// describes reports whether a name says that its value is no credential.
func describes(name string) bool {
	words := splitWords(make([]string, 0, 8), before(name, len(name), maxNameLen))
	if name == "h1" { // Go's checksums
		return true
	}
	if len(words) == 0 || levelOf(name) >= nameOrValue {
		return false
	}
	last := words[len(words)-1]
	if strings.HasSuffix(last, "key") || last == "keys" {
		return len(words) > 1 && plainKeys[words[len(words)-2]] || last == "publickey" || last == "sitekey"
	}
	return descriptiveWords[last] && !fileTypes[last] || publicWords[last] || hasAnySuffix(last, "name", "hash", "uuid") ||
		strings.HasPrefix(name, "checksum")
}

var bareWordEnds = charsOf(" \t\r\n\"'`=:,;()[]{}<>|\\")

// A section is a part of a file whose heading has to do with logging in: an INI
// section, or what is indented below a key.
type section struct {
	open   bool
	indent int
}

func (f *finder) findNameless() {
	var login section
	offset, inArmor := 0, false
	for line := range strings.Lines(f.text) {
		indent, content := blanks.skip(line, 0), strings.TrimSpace(line)
		if content != "" && (indent < login.indent || indent == login.indent && content[0] != '-' ||
			login.indent < 0 && content[0] == '[') {
			login = section{}
		}
		inArmor = inArmor || strings.Contains(line, beginArmor)
		if !inArmor {
			f.findNamelessIn(offset, offset+len(line), login.open)
		}
		inArmor = inArmor && !strings.Contains(line, endArmor)
		if !login.open && len(line) < len(f.text) && len(content) < maxNameLen {
			login = sectionAt(content, indent)
		}
		offset += len(line)
	}
}

func sectionAt(heading string, indent int) section {
	if !hasAnySuffix(heading, ":", "{", "[", "(", "]", ">", "|", "|-") || !hintsAtLogin(heading) {
		return section{}
	}
	if heading[0] == '[' && heading[len(heading)-1] == ']' {
		indent = -1
	}
	return section{open: true, indent: indent}
}

// findNamelessIn judges the words of the line at text[i:end].
func (f *finder) findNamelessIn(i, end int, hinted bool) {
	line := f.text[:end]
	for i = bareWordEnds.skip(line, i); i < end; i = bareWordEnds.skip(line, i) {
		start := i
		i = bareWordEnds.find(line, i)
		switch word := f.text[start:i]; {
		case len(word) < shortestCopy || len(word) > 2*maxNameLen || Hidden(word):
		case strings.HasPrefix(word, "//"): // the rest of a URL
			if query := strings.IndexByte(word, '?'); query >= 0 {
				i = start + query + 1
			}
		case isKeyAt(f.text, start, i):
		default:
			f.judgeWord(skipEscape(f.text, start, i), i, hinted)
		}
	}
}

// isKeyAt reports whether a word is itself the name of something.
func isKeyAt(text string, start, end int) bool {
	rest := strings.TrimLeft(window(text, end, len(`" = x`)), `"' `)
	return hasAnyPrefix(rest, ": ", ":\n", "(") || rest == ":" ||
		strings.HasPrefix(rest, "=") && (alnums[byteAt(rest, 1)] || byteAt(text, end) != '=') && byteAt(text, start-1) != '='
}

// judgeWord removes the word at text[start:end], or the part of it that is a credential.
func (f *finder) judgeWord(start, end int, hinted bool) {
	word := f.text[start:end]
	if byteAt(f.text, end) == '=' {
		word, _, _ = strings.Cut(word, "&") // in a query
	}
	switch {
	case strings.HasPrefix(word, "/") && (containsAny(word, hookStems) || hasSuffixFold(nameBefore(f.text, start), "uri")):
		f.findSegmentTokens(start, word)
	case isToken(word) && !isWrapped(f.text, start, end):
		f.judgeToken(start, start+len(word))
	case isUUID(word):
		if shortFlags[nameBefore(f.text, start)] {
			f.add(start, end)
		}
	default:
		f.judgePassword(start, start+len(word), hinted)
	}
}

func (f *finder) judgeToken(start, end int) {
	isDigest := hexDigits.all(f.text[start:end]) && !f.hinted &&
		containsAny(strings.ToLower(lineAround(f.text, start, end)), digestStems)
	if !isDigest && !f.isDescribed(start) {
		f.add(start, paddedEnd(f.text, end))
	}
}

func (f *finder) judgePassword(start, end int, hinted bool) {
	word := f.text[start:end]
	if user, _, paired := strings.Cut(word, "/"); paired && user != "" && alnums.all(user) {
		start += len(user) + len("/") // neo4j/secret
	} else if strings.HasPrefix(word, "-p") && !lowers[byteAt(word, len("-p"))] {
		start += len("-p")
	}
	if word = f.text[start:end]; !isTyped(word) && !isPassphrase(word) {
		return
	}
	if lowers.all(word) && (isListItem(f.text, start, end) || isInProse(f.text, start, end)) {
		return
	}
	name := nameBefore(f.text, start)
	// Among a command's arguments, the word before is not a name.
	operand := blanks[byteAt(f.text, start-1-len(quoteAt(f.text, max(0, start-1))))] && !isFlag(name) && lineHasOperands(f.text, start)
	if !operand && f.isDescribed(start) {
		return
	}
	if hinted || f.hinted || shortFlags[name] || name == "p" || f.isInLogin(start) || isPolicyPassword(word) ||
		hintsAtLogin(lineAround(f.text, start, end)) ||
		isValueKey(name) && hintsAtLogin(before(f.text, start, maxNameLen)+window(f.text, end, maxNameLen/2)) {
		f.add(start, end)
	}
}

// isListItem recognises a word of "a,b,c" or "a|b|c".
func isListItem(text string, start, end int) bool {
	joins := func(sign, other byte) bool { return (sign == ',' || sign == '|') && (lowers[other] || other == '*') }
	return joins(byteAt(text, start-1), byteAt(text, start-2)) || joins(byteAt(text, end), byteAt(text, end+1))
}

func isInProse(text string, start, end int) bool {
	return byteAt(text, start-1) == ' ' && containsAny(" "+lineAround(text, start, end), articles)
}

var articles = []string{" the ", " of ", " a ", " an ", " are "}

// lineHasOperands reports whether three plain words come before text[i] on its line.
func lineHasOperands(text string, i int) bool {
	lead := before(text, i, maxNameLen)
	words := strings.Fields(strings.TrimRight(lead[strings.LastIndexByte(lead, '\n')+1:], `"'`))
	return len(words) >= 3 && alnums.all(words[len(words)-1])
}

// isDescribed reports whether the name of the value at text[i] says that it is no credential.
func (f *finder) isDescribed(i int) bool {
	name := nameBefore(f.text, i)
	if lead := before(f.text, i, maxNameLen); isValueKey(name) && strings.Contains(lead, "name") {
		lead = strings.TrimSuffix(lead[:nameGlue.skipBack(lead, len(lead))], name) // "name: BUILD_SHA, value: x"
		name = trailingRun(lead[:pairGlue.skipBack(lead, len(lead))], mentionChars)
	}
	return i == 0 && f.described || describes(name) && !f.isPair(i) || f.user.keeps(name)
}

var tokenWordChars = charsOf(alnumChars + "+/_-.~")

// isToken reports whether a word is random, and is no path, public key or encoded text.
func isToken(word string) bool {
	if !tokenWordChars.all(word) || !isRandom(word) || isLocation(word) || isHostOrFile(word) ||
		hasAnyPrefix(word, "AAAA", "MII", "age1", "sha256", "sha384", "sha512", jsonInBase64, gzipInBase64) {
		return false
	}
	decoded, ok := decodeBase64(word)
	return !ok || !isText(decoded) || isUserAndPassword(decoded) && !spaces.some(decoded) || looksSecret(decoded) && alnums.all(decoded)
}

// isHostOrFile reports whether a word ends as "x.example.com" or "x.tar.gz" do.
func isHostOrFile(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	ending := word[dot+1:]
	ending = ending[:pathStarts.find(ending, 0)]
	return dot >= 0 && len(ending) <= len("internal") && lowers.all(ending)
}

// isWrapped reports whether text[i:end] is one of several lines of base64.
func isWrapped(text string, i, end int) bool {
	if wrappedEnd(text, i, end) > paddedEnd(text, end) {
		return true
	}
	const shortestLine = 60
	lead := before(text, i, 2*maxNameLen)
	previous := strings.TrimRight(lead, " \t\r\n")
	return strings.Contains(lead[len(previous):], "\n") && len(trailingRun(previous, base64Chars)) >= shortestLine &&
		spaces[byteAt(previous, base64Chars.skipBack(previous, len(previous))-1)]
}

var nameGlue = charsOf(" \t\"'=:>\\([-")

// nameBefore returns the word before the value at text[i], on its line.
func nameBefore(text string, i int) string {
	lead := before(text, i, maxNameLen)
	return trailingRun(lead[:nameGlue.skipBack(lead, len(lead))], mentionChars)
}

// lineAround returns the line of text[start:end] without that, as far as it is near.
func lineAround(text string, start, end int) string {
	lead, rest := before(text, start, 2*maxNameLen), window(text, end, maxNameLen)
	rest, _, _ = strings.Cut(rest, "\n")
	return lead[strings.LastIndexByte(lead, '\n')+1:] + " " + rest
}

// isPair reports whether text[i] begins the second half of "app:secret", where
// the first is a user's name, whatever it seems to say.
func (f *finder) isPair(i int) bool {
	user := nameBefore(f.text, i)
	return user != "" && byteAt(f.text, i-1) == ':' && strings.HasSuffix(f.text[:i-1], user) && !hasPrefixFold(user, "sha") && user != "h1" &&
		!strings.ContainsAny(user, "/.") && !strings.ContainsRune(":@", rune(byteAt(f.text, i-len(user)-2)))
}

// isInLogin recognises "user:password", and "host:6379:0:password".
func (f *finder) isInLogin(i int) bool {
	afterPort := byteAt(f.text, i-1) == ':' && digits[byteAt(f.text, i-2)] &&
		byteAt(f.text, digits.skipBack(f.text, i-1)-1) == ':'
	return afterPort || f.isPair(i) && !qualifiers[strings.ToLower(nameBefore(f.text, i))]
}
