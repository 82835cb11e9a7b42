package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// What follows finds passwords that only their surroundings give away.

// findJAASUsers reads the user_alice="password" of a JAAS login module.
func (f *finder) findJAASUsers(at int) int {
	if at < f.jaasEnd {
		return 0
	}
	i := at + len("LoginModule")
	for i = ascii.Spaces.Skip(f.text, i); i < len(f.text) && f.text[i] != ';'; i = jaasGlue.Skip(f.text, i) {
		option := f.text[i:userChars.Skip(f.text, i)]
		if option == "" {
			break
		}
		i += len(option)
		if sign := ascii.Blanks.Skip(f.text, i); ascii.At(f.text, sign) == '=' {
			value := ascii.Blanks.Skip(f.text, sign+1)
			start, end := readWord(f.text, value)
			if i = end + start - value; strings.HasPrefix(option, "user_") {
				f.addIf(password, start, end)
			}
		} else if i-at > maxNameLen {
			break
		}
	}
	f.jaasEnd = i
	return 0
}

var jaasGlue = ascii.SetOf(" \t\r\n\\")

// findLoginLines reads a list of users with their passwords, one on each line of
// text[start:end], which has this name and level.
func (f *finder) findLoginLines(level level, name string, start, end int) {
	if level != login && level != nameOrValue && !ascii.Contains(name, []string{"passw", "secrets"}) {
		return
	}
	// Elsewhere "a=b" is as likely to be a setting.
	assigns := level == login && ascii.HasSuffix(name, ".properties", "]")
	for line := range strings.Lines(f.text[start:end]) {
		i := start + ascii.Blanks.Skip(line, 0)
		f.findLoginLine(i, start+ascii.Spaces.SkipBack(line, len(line)), assigns)
		start += len(line)
	}
}

func (f *finder) findLoginLine(i, end int, assigns bool) {
	if i >= end {
		return
	}
	if _, userEnd, ok := readQuoted(f.text, i); ok { // PgBouncer's "user" "password"
		if start, stop, ok := readQuoted(f.text, ascii.Blanks.Skip(f.text, userEnd+1)); ok {
			f.addIf(password, start, stop)
		}
		return
	}
	user := f.text[i:userChars.Skip(f.text, i)]
	if sign := ascii.Blanks.Skip(f.text, i+len(user)); assigns && ascii.HasPrefix(f.text[sign:], "=", ":") &&
		isUserName(user) {
		start := min(end, ascii.Blanks.Skip(f.text, sign+1))
		roles := roleList().FindString(f.text[start:end])
		f.addIf(password, start, end-len(roles))
		return
	}
	f.addIf(login, i, end)
}

// isUserName tells "alice" from a setting such as "default_theme".
func isUserName(key string) bool {
	return key != "" && !strings.Contains(key, "_") && !isDescriptive(key)
}

// roleList follows the password in the lists of Shiro, Karaf and Jetty.
var roleList = lazyRegexp(`(?:, ?[a-zA-Z_:\-]{3,})+$`)

// sectionValues reads INI's [users] and [admins].
func (f *finder) sectionValues(m mention) int {
	if !endsLine(f.text, m.end+len("]")) || !holdsUsers[m.name] {
		return 0
	}
	start := newlines.Find(f.text, m.end)
	body, _, _ := strings.Cut(f.text[start:], "[")
	f.findLoginLines(login, "]", start, start+len(body))
	return 0
}

var holdsUsers = ascii.Words("users admins")

// findPasswordList reads the lines of "user:password" in cloud-init's chpasswd.
func (f *finder) findPasswordList(at int) int {
	const key = "list: "
	offset := strings.Index(ascii.Window(f.text, at, len("chpasswd:\n    expire: false\n    "+key)), key)
	if offset < 0 || !isBlockHeader(f.text, at+offset+len(key)) {
		return 0
	}
	start, end := readBlock(f.text, at+offset, at+offset+len(key))
	for line := range strings.Lines(f.text[start:end]) {
		if colon := strings.IndexByte(line, ':'); colon > 0 {
			f.addIf(password, start+colon+1, start+ascii.Spaces.SkipBack(line, len(line)))
		}
		start += len(line)
	}
	return end
}

// findPipedPassword reads "echo x | docker login --password-stdin",
// "echo user:x | chpasswd" and "echo x > /etc/password".
func (f *finder) findPipedPassword(at int) int {
	i := at + len("echo ")
	if strings.HasPrefix(f.text[i:], "-n ") {
		i += len("-n ")
	}
	start, end := surroundOf(f.text, i).argument(f.text, i)
	rest := ascii.Window(f.text, end+len(quoteAt(f.text, end)), maxHarmlessLen)
	rest = strings.TrimLeft(rest, " ")
	if opensExpression(f.text, start) {
		return 0
	}
	if file, written := strings.CutPrefix(rest, ">"); written {
		file = strings.TrimLeft(file, "> ")
		if level := f.user.levelOf(file[:mentionChars.Skip(file, 0)]); level >= token {
			return f.addIf(level, start, end)
		}
	}
	reader, piped := strings.CutPrefix(rest, "| ")
	if !piped {
		return 0
	}
	reader = reader[:commandEnds.Find(reader, 0)]
	switch colon := strings.IndexByte(f.text[start:end], ':'); {
	case strings.Contains(reader, "chpasswd") && colon > 0:
		return f.addIf(password, start+colon+1, end)
	case ascii.Contains(reader, passwordReaders):
		return f.addIf(password, start, end)
	}
	return 0
}

var (
	commandEnds     = ascii.SetOf("\r\n;|&")
	passwordReaders = []string{"-stdin", "passwd", "kinit", "sudo -S", "--passphrase-fd", "--with-token", "cryptsetup"}
)
