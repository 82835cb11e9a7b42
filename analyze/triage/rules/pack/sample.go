package pack

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"cmt/analyze/logs/record"
	"cmt/snapshot/yamlfile"
)

// A sample is text that a rule's log or event tests must match, or as a look-alike, must not.
type sample struct {
	text    string
	line    int
	matches bool
}

func (r *Rule) readSamples(matches bool) func(yamlfile.Node) error {
	return yamlfile.Each(func(n yamlfile.Node) error {
		text, err := n.Text()
		r.samples = append(r.samples, sample{text, n.Line(), matches})
		return n.Place(err)
	})
}

// A Trial is the result of holding a rule against one sample.
type Trial struct {
	Rule string `json:"rule"`
	// Sample is a file, or a line of the pack.
	Sample string `json:"sample"`
	// LookAlike says that the rule must stay silent.
	LookAlike bool `json:"lookAlike"`
	// Message is what the rule says, and empty if it is silent.
	Message string `json:"message"`
}

// Passed reports whether the rule did as it should.
func (t Trial) Passed() bool { return t.LookAlike == (t.Message == "") }

// Trials holds the rule against the samples that are written in it.
func (r *Rule) Trials() []Trial {
	trials := make([]Trial, len(r.samples))
	for i, s := range r.samples {
		trials[i] = Trial{r.Name, fmt.Sprintf("%s:%d", r.File, s.line), !s.matches, r.Try(s.text)}
	}
	return trials
}

// Try returns the rule's message if each of its log and event tests matches somewhere in
// a text, or else "". The other tests need an object, and are left out.
func (r *Rule) Try(text string) string {
	values := map[string]string{"who": "the container"}
	unmatched := slices.Concat(r.logs, r.events)
	matcher := NewMatcher([]*Rule{{logs: slices.Clone(unmatched)}})
	if len(unmatched) == 0 {
		return ""
	}
	for rec := range record.Read(text, time.Time{}) {
		for match := range matcher.Matches(rec) {
			unmatched = slices.DeleteFunc(unmatched, func(t *textTest) bool { return t == match.test })
			values["line"] = match.Line
			maps.Copy(values, match.Groups)
		}
	}
	if len(unmatched) > 0 {
		return ""
	}
	return r.message.fill(values, []byte("{}"), asProse)
}
