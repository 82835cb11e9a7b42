package redact

import (
	"path"
	"slices"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// programOf returns the name of the program at a path, or in an image.
func programOf(s string) string {
	name := path.Base(ascii.Before(s, len(s), maxNameLen))
	name, _, _ = strings.Cut(name, ":")
	name, _, _ = strings.Cut(name, "@")
	return name
}

// passwordsIn finds the passwords in a list of arguments. Any of them may be a
// program, as after "sudo" or "kubectl exec".
func passwordsIn(args []string) map[int]span {
	var found map[int]span
	for i, arg := range args {
		for _, s := range passwordsOf(programOf(arg), args[i+1:]) {
			if found == nil {
				found = map[int]span{}
			}
			s.arg += i + 1
			found[s.arg] = s
		}
	}
	return found
}

// findCommand reads the command whose program's name begins at text[at].
func (f *finder) findCommand(at int) int {
	program := ascii.Window(f.text, at, maxNameLen)
	program = program[:ascii.Name.Skip(program, 0)]
	if open := strings.TrimPrefix(ascii.Window(f.text, at+len(program), len("=(")), "="); strings.HasPrefix(open, "(") {
		return f.findCall(at, program+"(")
	}
	if ascii.Name[ascii.At(f.text, at-1)] && ascii.At(f.text, at-2) != '\\' || usages[program] == nil {
		return 0
	}
	args, starts := f.readArguments(at, at+len(program))
	for _, s := range passwordsOf(program, args) {
		start, end := starts[s.arg]+s.start, starts[s.arg]+s.end
		if s.start > 0 && quoteAt(f.text[:end], start) != "" { // -p'x'
			start, end = readValue(f.text, start)
			f.addIf(password, start, end)
		} else if value := f.text[start:end]; !opensExpression(f.text, start) && f.mayBeArgument(value, args, s) {
			f.addIf(password, start, end)
		}
	}
	return 0
}

// findCall reads the strings that are passed to the function whose name is at text[at].
func (f *finder) findCall(at int, function string) int {
	if usages[function] == nil || ascii.Alnums[ascii.At(f.text, at-1)] {
		return 0
	}
	var args []ascii.Edit // empty for what is no string
	text := f.text[:min(len(f.text), at+maxHarmlessLen)]
	for i := at + strings.IndexByte(text[at:], '('); len(args) == 0 || ascii.At(text, i) == ','; {
		i = ascii.Spaces.Skip(text, i+1)
		start, end, quoted := readQuoted(text, i)
		args = append(args, ascii.Edit{Start: start, End: end})
		if quoted {
			i = ascii.Spaces.Skip(text, end+start-i)
		} else {
			i = callArgumentEnds.Find(text, i)
		}
	}
	for _, s := range passwordsOf(function, slices.Repeat([]string{"operand"}, len(args))) {
		f.addIf(password, args[s.arg].Start, args[s.arg].End)
	}
	return 0
}

var callArgumentEnds = ascii.SetOf(",()[]{}\n")

// mayBeArgument tells a command from a sentence that begins like one: "vault login failed".
func (f *finder) mayBeArgument(value string, args []string, s span) bool {
	if s.start > 0 || s.arg > 0 && isFlag(args[s.arg-1]) {
		return true
	}
	return !proseWords[strings.ToLower(value)] && (f.configuration || !isWord(value) || isPassphrase(value))
}

// readArguments splits what follows the program at text[start:i]. The command
// may be a shell's, or a list in JSON or YAML.
func (f *finder) readArguments(start, i int) (args []string, starts []int) {
	text := f.text[:min(len(f.text), i+4*maxHarmlessLen)]
	around := surroundOf(text, start)
	closer := quoteAt(text, i)
	i += len(closer)
	inFlow := ascii.At(text, i) == ','
	inBlock := strings.HasPrefix(text[ascii.Spaces.Skip(text, i):], "- ") && !ascii.Blanks[ascii.At(text, i)]
	for len(args) < mostArguments {
		next := ascii.Blanks.Skip(text, i)
		switch {
		case inFlow && ascii.At(text, next) == ',':
			next = ascii.Spaces.Skip(text, next+1)
		case inBlock && strings.HasPrefix(text[ascii.Spaces.Skip(text, i):], "- "):
			next = ascii.Blanks.Skip(text, ascii.Spaces.Skip(text, i)+1)
		case strings.HasPrefix(text[next:], "\\\n"):
			next = ascii.Blanks.Skip(text, next+len("\\\n"))
		case next == i || inFlow:
			return args, starts
		}
		from, to := around.argument(text, next)
		if to == next || from == next && endsCommand(text[from:to]) {
			break
		}
		args, starts = append(args, text[from:to]), append(starts, from)
		i = to + from - next
	}
	return args, starts
}

// endsCommand reports whether a word is a shell's operator, a redirection or a comment.
func endsCommand(word string) bool {
	target := strings.TrimLeft(word, "12&<>")
	redirects := strings.ContainsAny(word[:len(word)-len(target)], "<>") && (target == "" || isLocation(target))
	return redirects || word == "#" || strings.Trim(word, "|&;") == ""
}

// argument returns the bounds of a shell argument, less any quotes around all of it.
func (s surround) argument(text string, i int) (start, end int) {
	if _, _, ok := readQuoted(text, i); ok {
		return readValue(text, i)
	}
	// Quotes may also follow a flag or a user's name: -p'a b', app:"a b".
	head := argumentHeads.Skip(ascii.Window(text, i, maxNameLen), 0)
	if head == len("-p") && text[i] == '-' || head > 0 && strings.ContainsRune("=:", rune(text[i+head-1])) {
		if _, closing, ok := readQuoted(text, i+head); ok {
			return i, closing + len(quoteAt(text, closing))
		}
	}
	return i, s.wordEnd(text, i)
}

var argumentHeads = ascii.SetOf(ascii.AlnumChars + "_-.=:")
