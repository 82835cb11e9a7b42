package snapshot

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cmt/snapshot/words"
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
	// Updated is when anything in it last changed, or zero.
	Updated time.Time
	// Severity is "Error", "Warning" or "Info", for the operators that give one.
	Severity string
	// Generation is the observedGeneration that it states, or "".
	Generation string
}

// ParseCondition reads "TYPE=STATUS", or "TYPE", which stands for "TYPE=True".
func ParseCondition(text string) Condition {
	conditionType, status, found := strings.Cut(text, "=")
	if !found {
		status = "True"
	}
	return Condition{Type: strings.TrimSpace(conditionType), Status: ConditionStatus(strings.TrimSpace(status))}
}

// IsTrue reports whether the condition holds.
func (c Condition) IsTrue() bool { return c.Status == "True" }

// IsFalse reports whether the condition is known not to hold.
func (c Condition) IsFalse() bool { return c.Status == "False" }

// Explanation gives the controller's own words, as "Reason: message".
func (c Condition) Explanation() string { return words.Joined(c.Reason, c.Message) }

// String gives "Ready=False: Reason: message".
func (c Condition) String() string {
	if c.Status == "" {
		return words.Joined(c.Type, c.Explanation())
	}
	return words.Joined(c.Type+"="+c.Status, c.Explanation())
}

// Conditions holds one condition of each type, in the object's order.
type Conditions []Condition

// Conditions reads the object's status.conditions.
func (o Object) Conditions() Conditions { return ReadConditions(o.Get("status.conditions")) }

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

// ReadConditions reads a list of conditions, or a map of them by type. Where an
// operator keeps a history there, the latest of each type counts.
func ReadConditions(list gjson.Result) Conditions {
	const usual = 8
	all := make(Conditions, 0, usual)
	index := map[string]int{}
	for key, entry := range list.ForEach {
		c := readCondition(entry)
		c.Type = cmp.Or(c.Type, strings.Clone(key.Str))
		if c.Type == "" || !entry.IsObject() {
			continue
		}
		if i, seen := index[c.Type]; !seen {
			index[c.Type] = len(all)
			all = append(all, c)
		} else if !c.Updated.Before(all[i].Updated) {
			all[i] = c
		}
	}
	return append(Conditions(nil), all...)
}

func readCondition(entry gjson.Result) Condition {
	var c Condition
	for key, value := range entry.ForEach {
		switch key.Str {
		case "type":
			c.Type = value.String()
		case "status":
			c.Status = ConditionStatus(value.String())
		case "reason":
			c.Reason = value.String()
		case "message":
			c.Message = value.String()
		case "severity":
			c.Severity = value.Str
		case "observedGeneration":
			c.Generation = value.String()
		case "lastTransitionTime":
			c.Since = value.Time()
		case "lastUpdateTime":
			c.Updated = value.Time()
		}
	}
	// Conditions are often kept, and must not keep their whole object with them.
	for _, text := range []*string{&c.Type, &c.Status, &c.Reason, &c.Message, &c.Severity, &c.Generation} {
		*text = strings.Clone(*text)
	}
	if c.Since.After(c.Updated) {
		c.Updated = c.Since
	}
	return c
}

// ConditionStatus spells true, false and unknown as Kubernetes does, and leaves other words alone.
func ConditionStatus(status string) string {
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
func (o Object) Outdated(c Condition) string {
	if c.Generation == "" {
		c.Generation = o.Get("status.observedGeneration").String()
	}
	// Some operators keep the number in a string, and some a hash in its place.
	seen, err := strconv.ParseInt(c.Generation, 10, 64)
	if err != nil {
		return ""
	}
	current := o.Get("metadata.generation")
	switch {
	case !current.Exists() || seen >= current.Int():
		return ""
	case seen <= 0:
		return fmt.Sprintf("does not describe generation %d yet", current.Int())
	}
	return fmt.Sprintf("describes generation %d, and the object is at %d", seen, current.Int())
}
