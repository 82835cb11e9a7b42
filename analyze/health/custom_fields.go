package health

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A place is where an object lies within a status. The zero place is the status itself.
type place struct {
	path  string
	depth int
	// aside is set within a part, as opposed to a field such as status.health.
	aside bool
}

// maxDepth reaches status.parents[0].conditions and the like.
const maxDepth = 3

func (p place) child(key string, aside bool) place {
	return place{path: p.name(key), depth: p.depth + 1, aside: p.aside || aside}
}

func (p place) name(key string) string {
	if p.path == "" || strings.HasPrefix(key, "[") {
		return p.path + key
	}
	return p.path + "." + key
}

// label calls the object at p by its kind and name, if it is an item that refers to another.
func (p place) label(object gjson.Result) string {
	kind, name := object.Get("kind").Str, object.Get("name").Str
	switch {
	case name == "" || !strings.HasSuffix(p.path, "]"):
		return p.path
	case kind == "":
		return p.path + " (" + name + ")"
	}
	return kind + " " + name
}

// A role is what the name of a field suggests that it holds.
type role int

const (
	noRole role = iota
	conditionsRole
	stateRole
	errorRole
	flagRole
	messageRole
	// pastRole is a record of earlier states, or a copy of some spec.
	pastRole
)

func roleOf(key string) role {
	words := wordsOf(key)
	if len(words) == 0 {
		return noRole
	}
	for _, word := range words {
		switch word {
		case "history", "previous", "events", "spec", "template", "desired", "transitions", "deprecated":
			return pastRole
		}
	}
	switch words[len(words)-1] {
	case "conditions":
		return conditionsRole
	case "phase", "state", "status", "health", "result", "stage", "compliant", "compliance", "robustness":
		return stateRole
	case "error", "errors", "err", "failure", "failures", "failed":
		return errorRole
	case "ready", "healthy", "available", "valid", "synced", "succeeded", "success", "successful":
		return flagRole
	case "message", "reason", "msg", "description":
		if toneOf(key) >= bad {
			return errorRole
		}
		return messageRole
	}
	return noRole
}

// signsIn reads an object within the status, and what lies below it.
func (s *subject) signsIn(object gjson.Result, at place) []sign {
	if object.Type == gjson.String && at.depth == 0 { // status: Running
		return s.stateSigns("status", object.Str, "", false)
	}
	var signs, below []sign
	for key, value := range object.ForEach {
		r := roleOf(key.Str)
		switch {
		case r == pastRole || isEmpty(value):
		case r == conditionsRole:
			signs = slices.Concat(placed(s.conditionSigns(snapshot.ReadConditions(value)), object, at), signs)
		case r == errorRole:
			signs = append(signs, errorSigns(key.Str, value, at)...)
		case value.Type != gjson.JSON:
			signs = append(signs, s.fieldSigns(object, key.Str, value, r, at)...)
		case at.depth < maxDepth:
			name := cmp.Or(key.Str, "["+strconv.Itoa(int(key.Num))+"]")
			below = append(below, s.signsIn(value, at.child(name, r != stateRole || isQualified(key.Str)))...)
		}
	}
	return append(signs, below...)
}

// placed says where nested conditions were found. Those that hold say nothing
// for the whole.
func placed(signs []sign, holder gjson.Result, at place) []sign {
	for i, g := range signs {
		if at.depth > 0 {
			signs[i].message = at.label(holder) + ": " + g.message
			signs[i].minor = g.minor || g.weight == fine || g.weight == stopped
		}
	}
	return signs
}

// isQualified tells "lastBackupStatus", which is about one thing, from "status".
func isQualified(key string) bool {
	words := wordsOf(key)
	return len(words) > 1 && !slices.Contains([]string{"health", "overall", "current", "cluster", "printable", "display"}, words[0])
}

func (s *subject) fieldSigns(holder gjson.Result, key string, value gjson.Result, r role, at place) []sign {
	minor := at.aside || isQualified(key)
	name, text := at.name(key), value.String()
	switch isFlag := snapshot.ConditionStatus(text) == "True" || snapshot.ConditionStatus(text) == "False"; {
	case r == flagRole && isFlag && !minor:
		g := sign{weight: fine, message: words.Joined(name+" is "+text, explanationIn(holder))}
		if snapshot.ConditionStatus(text) == "False" {
			g.weight, g.minor = underWay, true
		}
		return []sign{g}
	case r == stateRole && at.aside && at.depth > 1 && toneOf(text) == bad:
		// One of many links may be down, or one of many tokens expired.
	case r == stateRole && value.Type == gjson.String:
		return s.stateSigns(name, text, explanationIn(holder), minor && !s.isAlarm(key, text, at))
	case r == messageRole && toneOfProse(text) == broken && !at.aside:
		return []sign{{weight: failed, message: words.Joined(name, text), minor: true}}
	}
	return nil
}

// isAlarm finds the state of a part that counts even if the whole says it is
// fine, as a connector that is Ready with a task FAILED. The steps of a run
// don't: they are retried, or allowed to fail.
func (s *subject) isAlarm(key, state string, at place) bool {
	if isQualified(key) || s.runsToCompletion() || slices.Contains(wordsOf(at.path), "last") {
		return false
	}
	return toneOf(state) == broken || key == "health" && at.depth <= 1 && toneOf(state) != good
}

func explanationIn(holder gjson.Result) string {
	return firstText(holder, "message", "statusMessage", "reason", "description", "msg", "error")
}

func (s *subject) stateSigns(name, state, explanation string, minor bool) []sign {
	t := toneOf(state)
	switch {
	case strings.EqualFold(state, "Running") && s.runsToCompletion():
		t = busy
	case t == neutral && !minor && slices.Contains(wordsOf(state), "not"):
		t = lacking
	}
	g, found := signOfTone(t, minor)
	if !found {
		return nil
	}
	g.message = words.Joined(name+" is "+state, explanation)
	return []sign{g}
}

// runsToCompletion tells the kinds for which Running is not the goal.
func (s *subject) runsToCompletion() bool {
	words := wordsOf(s.Kind)
	return len(words) > 0 && slices.Contains(
		[]string{"run", "job", "workflow", "experiment", "build", "backup", "restore", "migration", "scan", "test"}, words[len(words)-1])
}

func signOfTone(t tone, minor bool) (sign, bool) {
	g := sign{minor: minor}
	switch t {
	case good:
		g.weight = fine
	case lacking:
		g.weight = unready
	case busy:
		g.weight = underWay
	case paused, unneeded:
		g.weight = stopped
		return g, !minor
	case bad, broken:
		g.weight = failed
	case neutral:
		return g, false
	}
	return g, true
}

// errorSigns reads a field such as error, lastError or failureMessage. A count
// of failures, or the last one, may be long past.
func errorSigns(key string, value gjson.Result, at place) []sign {
	parts := wordsOf(key)
	text := value.String()
	if value.IsArray() {
		value = value.Get("0")
		text = value.String()
	}
	if value.IsObject() {
		text = explanationIn(value)
	}
	switch {
	case text == "" || text == "0" || snapshot.ConditionStatus(text) == "False" || strings.EqualFold(text, "none") || toneOf(text) == good,
		!value.Time().IsZero(), slices.ContainsFunc(parts, func(w string) bool { return w == "max" || w == "on" || w == "allowed" }):
		return nil
	}
	last := parts[0] == "last"
	minor := at.aside || value.Type == gjson.Number || last
	return []sign{{weight: failed, message: words.Joined(at.name(key), text), minor: minor, past: last && at.aside}}
}
