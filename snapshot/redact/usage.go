package redact

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

//go:embed usages.txt
var usageTable string

// usages holds those of usages.txt, which explains them, by program.
var usages = parseUsages(usageTable)

// A usage says where in a program's arguments a password lies.
type usage struct {
	// words must come first, in this order. Each has its alternatives.
	words [][]string
	// The password's argument follows one of flags, or skip operands, or is the
	// last operand. If it has a form of its own, it may be anywhere.
	flags []string
	skip  int
	last  bool
	// Within its argument, it follows prefix, then a user's name and separator,
	// and ends before until.
	prefix, separator, until string
}

func parseUsages(table string) map[string][]usage {
	byProgram := map[string][]usage{}
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) == 0 || line[0] == '#' {
			continue
		}
		u := parseUsage(fields[1:len(fields)-1], fields[len(fields)-1])
		for program := range strings.SplitSeq(fields[0], "|") {
			byProgram[program] = append(byProgram[program], u)
		}
	}
	return byProgram
}

func parseUsage(words []string, form string) usage {
	var u usage
	u.prefix, u.until, _ = strings.Cut(form, "PASSWORD")
	u.prefix, u.separator, _ = strings.Cut(u.prefix, "USER")
	for i, word := range words {
		switch {
		case word == "_":
			u.skip++
		case word == "...":
			u.last = true
		case word[0] == '-' && i == len(words)-1:
			u.flags = strings.Split(word, "|")
		default:
			u.words = append(u.words, strings.Split(word, "|"))
		}
	}
	return u
}

// A span is a part of one of a command's arguments.
type span struct{ arg, start, end int }

// mostArguments bounds how far from its program a password is sought.
const mostArguments = 64

// passwordsOf finds the passwords among the arguments of a program.
func passwordsOf(program string, args []string) []span {
	var spans []span
	args = args[:min(len(args), mostArguments)]
	for _, u := range usages[program] {
		if first, ok := u.afterWords(args); ok {
			spans = u.appendPasswords(spans, args, first)
		}
	}
	return spans
}

func (u *usage) afterWords(args []string) (next int, ok bool) {
	for _, alternatives := range u.words {
		i := slices.IndexFunc(args[next:], func(arg string) bool {
			return slices.ContainsFunc(alternatives, func(glob string) bool {
				matches, _ := path.Match(glob, arg)
				return matches
			})
		})
		if i < 0 {
			return 0, false
		}
		next += i + 1
	}
	return next, true
}

func (u *usage) appendPasswords(spans []span, args []string, first int) []span {
	var operands []int
	for i := first; i < len(args); i++ {
		name, _, joined := strings.Cut(args[i], "=")
		switch {
		case slices.Contains(u.flags, name) && joined:
			spans = u.appendWithin(spans, args, i, len(name)+len("="))
		case slices.Contains(u.flags, name) && i+1 < len(args) && !isFlag(args[i+1]):
			// What follows may be another program's, as after sshpass.
			if spans = u.appendWithin(spans, args, i+1, 0); u.separator == "" && len(u.flags) == 1 {
				return spans
			}
		case u.flags == nil && u.prefix+u.separator != "":
			spans = u.appendWithin(spans, args, i, 0)
		case !isFlag(args[i]) && !isSetting(args[i]):
			operands = append(operands, i)
		}
	}
	switch {
	case u.flags != nil || len(operands) <= u.skip:
		return spans
	case u.last:
		return u.appendWithin(spans, args, operands[len(operands)-1], 0)
	}
	return u.appendWithin(spans, args, operands[u.skip], 0)
}

// appendWithin appends the password in args[i], if that has the usage's form from offset on.
func (u *usage) appendWithin(spans []span, args []string, i, offset int) []span {
	rest, hasPrefix := strings.CutPrefix(args[i][offset:], u.prefix)
	user, secret, hasUser := strings.Cut(rest, u.separator)
	if !hasPrefix || !hasUser || u.flags == nil && u.separator != "" && (user == "" || !ascii.Name.All(user)) {
		return spans
	}
	start := len(args[i]) - len(secret)
	if end := strings.LastIndex(secret, u.until); end >= 0 {
		secret = secret[:end]
	}
	if secret == "" || isPortMapping(secret) {
		return spans
	}
	return append(spans, span{i, start, start + len(secret)})
}

// isFlag tells "--verbose" and "-o=x" from a password that begins with a dash.
func isFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	if !strings.HasPrefix(arg, "-") || !ascii.Name.All(name) || strings.HasPrefix(name, "-_") {
		return false
	}
	return !looksSecret(name[1:])
}

// isSetting recognises "username=me", but not base64 with its padding.
func isSetting(arg string) bool {
	name, value, _ := strings.Cut(arg, "=")
	return len(name) > len("id") && dnsChars.All(name) && isName(name) && value != "" && isIdentifier(value)
}

func isPortMapping(v string) bool { return addressChars.All(v) && strings.Contains(v, ":") }

// isSwitch reports whether a flag takes no value: --no-password, --use-token.
func isSwitch(flag string) bool {
	verb, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "-")
	return switchVerbs[verb]
}

var switchVerbs = ascii.Words(`no use enable disable skip allow ask prompt show print generate create reset
	rotate with without`)
