package redact

import (
	"path"
	"slices"
	"strings"
)

// A program takes a password in a flag whose name doesn't say so.
type program struct {
	// separate flags are followed by the password, and joined ones run into it.
	separate, joined []string
	// logins are followed by "user:password".
	logins []string
	// after is the subcommand that these flags need, if any.
	after string
}

var (
	mysqlClient = &program{joined: []string{"-p"}}
	shortP      = &program{separate: []string{"-p"}, joined: []string{"-p"}}
	loginP      = &program{separate: []string{"-p"}, after: "login"}
	redisClient = &program{separate: []string{"-a"}}
	ldapClient  = &program{separate: []string{"-w"}}
)

var programs = map[string]*program{
	"mysql": mysqlClient, "mysqladmin": mysqlClient, "mysqldump": mysqlClient,
	"mariadb": mysqlClient, "mariadb-admin": mysqlClient, "mariadb-dump": mysqlClient,
	"mongo": shortP, "mongosh": shortP, "mongodump": shortP, "mongorestore": shortP, "cqlsh": shortP,
	"redis-cli": redisClient, "valkey-cli": redisClient,
	"ldapsearch": ldapClient, "ldapadd": ldapClient, "ldapmodify": ldapClient,
	"docker": loginP, "podman": loginP, "skopeo": loginP, "helm": loginP, "oc": loginP,
	"sshpass":  {separate: []string{"-p"}, joined: []string{"-p"}},
	"sqlcmd":   {separate: []string{"-P"}},
	"ipmitool": {separate: []string{"-P"}},
	"curl":     {logins: []string{"-u", "--user", "-U", "--proxy-user"}},
	"etcdctl":  {logins: []string{"--user"}},
}

// A commandLine follows a program's arguments, one at a time.
type commandLine struct {
	program *program
	// ready is set once the program's subcommand has been seen.
	ready    bool
	previous string
}

// next judges an argument by those before it. It returns the level of the
// argument's tail from offset on.
func (c *commandLine) next(arg string, user *userRules) (_ level, offset int) {
	flag := c.previous
	if level, offset := c.programLevel(arg); level != innocent {
		return level, offset
	}
	if strings.HasPrefix(arg, "-") {
		// A whole argument is one value, even with spaces in it.
		if name, value, ok := strings.Cut(arg, "="); ok && nameChars.all(name) && !strings.Contains(arg, " -") {
			level := user.levelOf(name)
			return level, len(name) + len("=") + level.schemeLen(value)
		}
		return innocent, 0
	}
	if strings.HasPrefix(flag, "-") && nameChars.all(flag) && !isSwitch(flag) {
		return user.levelOf(flag), 0
	}
	return innocent, 0
}

// programLevel is next for the flags of known programs alone.
func (c *commandLine) programLevel(arg string) (_ level, offset int) {
	p, flag := c.program, c.previous
	c.previous = arg
	if p != nil && (p.after == "" || c.ready) {
		if slices.Contains(p.separate, flag) && !strings.HasPrefix(arg, "-") {
			c.program = nil // what follows may be another program's, as after sshpass
			return password, 0
		}
		name, _, _ := strings.Cut(arg, "=")
		if colon := strings.IndexByte(arg, ':'); colon >= 0 && (slices.Contains(p.logins, flag) || slices.Contains(p.logins, name)) {
			return password, colon + 1
		}
		for _, joined := range p.joined {
			if len(arg) > len(joined) && strings.HasPrefix(arg, joined) {
				return password, len(joined)
			}
		}
	}
	if next := programs[path.Base(window(arg, 0, maxNameLen))]; next != nil && (p == nil || !strings.HasPrefix(flag, "-") || flag == "--") {
		c.program, c.ready = next, false
	}
	c.ready = c.ready || p != nil && arg == p.after
	return innocent, 0
}

// isSwitch reports whether a flag takes no value: --no-password, --use-token.
func isSwitch(flag string) bool {
	verb, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "-")
	return switchVerbs[verb]
}

var switchVerbs = setOf("no use enable disable skip allow ask prompt show print generate create reset rotate with without")

// findCommand reads the rest of the shell command that begins at text[at].
func (f *finder) findCommand(at int) int {
	if at < f.commandEnd || nameChars[byteAt(f.text, at-1)] && byteAt(f.text, at-2) != '\\' {
		return 0
	}
	var line commandLine
	i := at
	for i < len(f.text) && !strings.ContainsRune("\r\n;|&", rune(f.text[i])) {
		start, end := readArgument(f.text, i)
		if end == i {
			break
		}
		if level, offset := line.programLevel(f.text[start:end]); level != innocent {
			if inner, innerEnd, ok := readQuoted(f.text, start+offset); ok {
				f.addIf(level, inner, innerEnd) // -p'x'
			} else if !opensExpression(f.text[start+offset : end]) {
				f.addIf(level, start+offset, end)
			}
		} else if start > i && strings.Contains(f.text[start:end], " ") {
			f.quotedCommand(start, end)
		}
		i = blanks.skip(f.text, end+len(quoteAt(f.text, end)))
		if strings.HasPrefix(f.text[i:], "\\\n") {
			i = blanks.skip(f.text, i+len("\\\n"))
		}
	}
	f.commandEnd = i
	return 0
}

// quotedCommand reads an argument that may be a command: docker exec db sh -c "mysql -px".
func (f *finder) quotedCommand(start, end int) {
	inner := finder{scrubber: f.scrubber, text: f.text[:end], edits: f.edits}
	inner.findCommand(start)
	f.edits = inner.edits
}

// readArgument returns the bounds of a shell argument, less the quotes around it.
func readArgument(text string, i int) (start, end int) {
	text = text[:min(len(text), i+maxHarmlessLen)]
	if start, end, ok := readQuoted(text, i); ok {
		return start, end
	}
	end = argumentEnds.find(text, i)
	if _, closing, ok := readQuoted(text, end); ok && end-i == len("-p") {
		return i, closing + len(quoteAt(text, closing))
	}
	return i, end
}

var argumentEnds = charsOf(" \t\r\n;\"'\\")
