package redact

import (
	"strings"

	"github.com/tidwall/gjson"

	"cmt/snapshot/redact/internal/ascii"
	"cmt/snapshot/skim"
)

// visitArguments treats every list of strings as a possible command line, in
// which an item is known by those before it.
func (w *walker) visitArguments(i int, in scope) {
	args := commandWords(in.command)
	n := len(args)
	for child := range w.Children(i) {
		args = append(args, w.Str(child))
	}
	passwords := passwordsIn(args)
	in.command = ""
	hinted := in.hinted
	for child := range w.Children(i) {
		arg, previous, item := args[n], "", in
		if n > 0 {
			previous = args[n-1]
		}
		secret, level := passwords[n], password
		if secret.end == 0 {
			secret, level = w.assignedArgument(arg)
		}
		n++
		if offset, ok := level.secretIn(arg[secret.start:secret.end]); ok {
			w.replace(child, skim.Quote(w.removeFrom(arg, secret.start+offset, secret.end, level)))
			continue
		}
		if !isFlag(arg) {
			item.level = max(item.level, w.levelAfter(previous, arg, in))
		}
		if in.configuration {
			item.hinted = hinted || shortFlags[previous]
			item.described = in.described || isFlag(previous) && !strings.Contains(previous, "=") && describes(previous)
			hinted = hinted || in.arguments && len(arg) < maxNameLen && hintsAtLogin(arg)
		}
		w.visit(child, item)
	}
}

// commandWords returns the words of a container's command, or its image, from their JSON.
func commandWords(raw string) []string {
	if raw == "" {
		return nil
	}
	var words []string
	for _, word := range gjson.Parse(raw).Array() {
		words = append(words, word.Str)
	}
	return words
}

// assignedArgument finds the value of "--password=x". A whole argument is one
// value, even with spaces in it.
func (w *walker) assignedArgument(arg string) (span, level) {
	name, _, assigns := strings.Cut(arg, "=")
	if !assigns || !strings.HasPrefix(name, "-") || !ascii.Name.All(name) || strings.Contains(arg, " -") {
		return span{}, innocent
	}
	return span{start: len(name) + len("="), end: len(arg)}, w.user.levelOf(name)
}

// levelAfter gives the level of the argument after a flag, or after a name as in
// "config set db.password x".
func (w *walker) levelAfter(previous, arg string, in scope) level {
	if !ascii.Name.All(previous) {
		return innocent
	}
	level := w.user.levelOf(previous)
	switch {
	case strings.HasPrefix(previous, "-"):
		if !isSwitch(previous) {
			return level
		}
	case level >= token && in.arguments && usages[previous] == nil && levelOf(arg) == innocent && !isVariableName(arg):
		if strings.ContainsAny(previous, "_.") || isPasswordWord(previous) {
			return level
		}
	}
	return innocent
}
