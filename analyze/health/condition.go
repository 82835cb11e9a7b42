package health

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

// A Condition is one of an object's status.conditions.
type Condition struct {
	Type string
	// Status is "True", "False" or "Unknown", however the operator spelt it, or
	// else the operator's own word.
	Status  string
	Reason  string
	Message string
	// Since is when Status last changed, or zero.
	Since time.Time

	severity   string
	generation gjson.Result
	updated    time.Time
}

// ParseCondition reads "TYPE=STATUS", or "TYPE", which stands for "TYPE=True".
func ParseCondition(text string) Condition {
	conditionType, status, found := strings.Cut(text, "=")
	if !found {
		status = "True"
	}
	return Condition{Type: strings.TrimSpace(conditionType), Status: truth(strings.TrimSpace(status))}
}

// IsTrue reports whether the condition holds.
func (c Condition) IsTrue() bool { return c.Status == "True" }

// IsFalse reports whether the condition is known not to hold.
func (c Condition) IsFalse() bool { return c.Status == "False" }

// Explanation gives the controller's own words, as "Reason: message".
func (c Condition) Explanation() string { return joined(c.Reason, c.Message) }

// String gives "Ready=False: Reason: message".
func (c Condition) String() string {
	if c.Status == "" {
		return joined(c.Type, c.Explanation())
	}
	return joined(c.Type+"="+c.Status, c.Explanation())
}

// Conditions holds one condition of each type, in the object's order.
type Conditions []Condition

// ConditionsIn reads status.conditions, be it a list or a map by type. Where
// an operator keeps a history there, the latest of each type counts.
func ConditionsIn(status gjson.Result) Conditions { return readConditions(status.Get("conditions")) }

// Get returns the condition of a type, in any letter case as kubectl wait has
// it. If there is none, the result is the zero Condition.
func (cs Conditions) Get(conditionType string) Condition {
	for _, c := range cs {
		if strings.EqualFold(c.Type, conditionType) {
			return c
		}
	}
	return Condition{}
}

func readConditions(list gjson.Result) Conditions {
	var all Conditions
	index := map[string]int{}
	for key, entry := range list.ForEach {
		c := readCondition(entry)
		if c.Type = cmp.Or(c.Type, key.Str); c.Type == "" || !entry.IsObject() {
			continue
		}
		if i, seen := index[c.Type]; !seen {
			index[c.Type], all = len(all), append(all, c)
		} else if !c.updated.Before(all[i].updated) {
			all[i] = c
		}
	}
	return all
}

func readCondition(entry gjson.Result) Condition {
	var c Condition
	for key, value := range entry.ForEach {
		switch key.Str {
		case "type":
			c.Type = value.String()
		case "status":
			c.Status = truth(value.String())
		case "reason":
			c.Reason = value.String()
		case "message":
			c.Message = value.String()
		case "severity":
			c.severity = value.Str
		case "observedGeneration":
			c.generation = value
		case "lastTransitionTime":
			c.Since = timeOf(value)
		case "lastUpdateTime":
			c.updated = timeOf(value)
		}
	}
	// Conditions are often kept, and must not keep their whole object with them.
	for _, text := range []*string{&c.Type, &c.Status, &c.Reason, &c.Message, &c.severity, &c.generation.Raw} {
		*text = strings.Clone(*text)
	}
	if c.Since.After(c.updated) {
		c.updated = c.Since
	}
	return c
}

func truth(status string) string {
	for _, word := range []string{"True", "False", "Unknown"} {
		if strings.EqualFold(status, word) {
			return word
		}
	}
	return status
}

// Outdated says how c lags behind its object, as in "describes generation 4,
// and the object is at 5", or returns "" if it doesn't. A condition that names
// no generation, as the zero Condition, goes by status.observedGeneration.
func Outdated(o snapshot.Object, c Condition) string {
	if !c.generation.Exists() {
		c.generation = o.Get("status.observedGeneration")
	}
	return lag(c.generation, o.Get("metadata.generation"))
}

func lag(observed, current gjson.Result) string {
	// Some operators keep the number in a string, and some a hash in its place.
	seen, err := strconv.ParseInt(observed.String(), 10, 64)
	switch {
	case err != nil || !current.Exists() || seen >= current.Int():
		return ""
	case seen <= 0:
		return fmt.Sprintf("does not describe generation %d yet", current.Int())
	}
	return fmt.Sprintf("describes generation %d, and the object is at %d", seen, current.Int())
}

// outdated is the verdict on a status that its controller has yet to renew.
func (s *subject) outdated() (Verdict, bool) {
	behind := lag(s.status.Get("observedGeneration"), s.meta.Get("generation"))
	return Progressing.because("the status %s", behind), behind != ""
}
