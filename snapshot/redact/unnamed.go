package redact

import "strings"

// What follows finds passwords that only their surroundings give away.

// findStatsLogin reads HAProxy's "stats auth user:password".
func (f *finder) findStatsLogin(at int) int {
	start, end := readWord(f.text, blanks.skip(f.text, at+len("stats auth")))
	if colon := strings.IndexByte(window(f.text[:end], start, maxNameLen), ':'); colon > 0 {
		return f.addIf(password, start+colon+1, end)
	}
	return 0
}

// findPasswordList reads the lines of "user:password" in cloud-init's chpasswd.
func (f *finder) findPasswordList(at int) int {
	const key = "list: "
	offset := strings.Index(window(f.text, at, len("chpasswd:\n    expire: false\n    "+key)), key)
	if offset < 0 || !isBlockHeader(f.text, at+offset+len(key)) {
		return 0
	}
	start, end := readBlock(f.text, at+offset, at+offset+len(key))
	for line := range strings.Lines(f.text[start:end]) {
		if colon := strings.IndexByte(line, ':'); colon > 0 {
			f.addIf(password, start+colon+1, start+spaces.skipBack(line, len(line)))
		}
		start += len(line)
	}
	return end
}

// findPipedPassword reads "echo x | docker login --password-stdin" and
// "echo user:x | chpasswd".
func (f *finder) findPipedPassword(at int) int {
	i := at + len("echo ")
	if strings.HasPrefix(f.text[i:], "-n ") {
		i += len("-n ")
	}
	start, end := readArgument(f.text, i)
	rest := window(f.text, end+len(quoteAt(f.text, end)), maxHarmlessLen)
	reader, piped := strings.CutPrefix(strings.TrimLeft(rest, " "), "| ")
	if !piped || opensExpression(f.text[start:end]) {
		return 0
	}
	reader = reader[:commandEnds.find(reader, 0)]
	switch colon := strings.IndexByte(f.text[start:end], ':'); {
	case strings.Contains(reader, "--password-stdin"):
		return f.addIf(password, start, end)
	case strings.Contains(reader, "chpasswd") && colon > 0:
		return f.addIf(password, start+colon+1, end)
	}
	return 0
}

var commandEnds = charsOf("\r\n;|&")
