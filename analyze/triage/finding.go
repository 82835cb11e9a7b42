package triage

import (
	"net/url"
	"slices"
	"strings"

	"cmt/snapshot"
)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Critical Severity = "critical" // something that should work is down
	Warning  Severity = "warning"  // degraded, stuck, or about to break
	Info     Severity = "info"     // hygiene
)

// AtLeast reports whether s matters as much as other does, or more.
func (s Severity) AtLeast(other Severity) bool { return s.level() >= other.level() }

func (s Severity) level() int { return slices.Index([]Severity{Info, Warning, Critical}, s) }

// Worse returns the severity that matters more.
func Worse(a, b Severity) Severity {
	if a.AtLeast(b) {
		return a
	}
	return b
}

// A Finding is one cause, with all that it breaks.
type Finding struct {
	// ID is the same in every snapshot in which the finding holds.
	ID       string   `json:"id"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Subject is where the cause lies, even if that object does not exist.
	Subject  snapshot.Ref `json:"subject"`
	Message  string       `json:"message"`
	Evidence []string     `json:"evidence"`
	// Affected lists every object that is folded under the finding.
	Affected []snapshot.Ref `json:"affected"`
	Fix      string         `json:"fix"`
	// Link is that of the rule, if it has one.
	Link string `json:"link,omitempty"`
	// Chain says how the harm reaches each affected object, nearest first.
	Chain []Step `json:"chain"`
	// Since and Suspects need earlier snapshots: packages history and diff add them.
	Since    *Onset    `json:"since,omitempty"`
	Suspects []Suspect `json:"changes,omitempty"`

	// Refines is that of its [Observation], and FromLog says that this rests on a log.
	Refines string `json:"-"`
	FromLog bool   `json:"-"`
}

// URL returns the link if it is one to the web, and so safe to make an anchor of, or else "".
func (f Finding) URL() string {
	u, err := url.Parse(f.Link)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" ||
		strings.ContainsAny(f.Link, " <>\"\\`") {
		return ""
	}
	return f.Link
}

// A Step is one object that a cause harms.
type Step struct {
	Object snapshot.Ref `json:"object"`
	// Through is the subject, or the Object of an earlier step.
	Through snapshot.Ref `json:"through"`
	// State is what is wrong with the object, in a few words.
	State string `json:"state,omitempty"`
	// Severity is how much that matters by itself, if at all.
	Severity Severity `json:"severity,omitempty"`
}

func sameObject(a, b snapshot.Ref) bool {
	return a.Name == b.Name && a.Namespace == b.Namespace && a.GroupKind() == b.GroupKind()
}

// concerns reports whether any of f's objects passes test.
func (f Finding) concerns(test func(snapshot.Ref) bool) bool {
	return test(f.Subject) || slices.ContainsFunc(f.Affected, test)
}

// Touches reports whether f lies in one of the namespaces or affects it, or there are none.
func (f Finding) Touches(namespaces []string) bool {
	return f.concerns(func(r snapshot.Ref) bool { return liesIn(r, namespaces) })
}

// liesIn reports whether r is one of the namespaces or in it, or there are none.
func liesIn(r snapshot.Ref, namespaces []string) bool {
	return len(namespaces) == 0 || slices.Contains(namespaces, r.Namespace) ||
		r.GroupKind() == snapshot.NamespaceKind && slices.Contains(namespaces, r.Name)
}

// Path returns the steps that lead from the subject to one affected object.
func (f Finding) Path(to snapshot.Ref) []Step {
	var path []Step
	// A step comes after the one that it goes through.
	for _, step := range slices.Backward(f.Chain) {
		if sameObject(step.Object, to) {
			path, to = append(path, step), step.Through
		}
	}
	slices.Reverse(path)
	return path
}

// An Onset says since when a finding has held.
type Onset struct {
	// Meta is the earliest snapshot of the unbroken run in which it holds.
	snapshot.Meta
	// Absent is the last snapshot before that in which it is known not to hold.
	// With none, the finding may be older than the history.
	Absent *snapshot.Meta `json:"absent,omitempty"`
}

// A Suspect is a change that was made next to a finding, just before it began.
type Suspect struct {
	Object snapshot.Ref `json:"object"`
	// Summary reads after the object's name: "image went from 1.4.2 to 1.5.O",
	// "was removed".
	Summary string `json:"summary"`
	// By is the field manager that made the change, if that is known.
	By string `json:"by,omitempty"`
}

// A Baseline is a snapshot whose findings were left out of a report.
type Baseline struct {
	Source string `json:"source"`
	// Known counts the findings that were left out.
	Known int `json:"known"`
}
