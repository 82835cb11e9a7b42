package diff

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/diff/fields"
	"cmt/analyze/health"
	"cmt/analyze/logs"
	"cmt/analyze/rbac"
	"cmt/analyze/reach"
	"cmt/analyze/resources"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// A Report is the result of [Compare], and the JSON of "cmt diff".
type Report struct {
	Before Side `json:"before"`
	After  Side `json:"after"`
	// DifferentClusters says that what each cluster assigns for itself was left out.
	DifferentClusters bool `json:"differentClusters"`
	// Partial says that some objects are known from text, and were compared only in what both sides show.
	Partial bool `json:"partial,omitzero"`
	// Changes is sorted by namespace, kind and name.
	Changes     []Change       `json:"changes"`
	Findings    Findings       `json:"findings"`
	LogErrors   logs.NewErrors `json:"errorPatterns"`
	NotCompared []Uncompared   `json:"notCompared"`
	// Routine is what controllers did for objects that have not changed.
	Routine []Activity `json:"routine"`
	Totals  []Total    `json:"totals"`
	Counts  Counts     `json:"counts"`
}

// A Side is one of the two snapshots.
type Side struct {
	// Source is for the caller to fill, with the name that the user knows it by.
	Source     string    `json:"source,omitempty"`
	Name       string    `json:"name,omitempty"`
	CapturedAt time.Time `json:"capturedAt,omitzero"`
}

// An Action is what became of an object.
type Action string

// The actions. Their spelling is part of the JSON output.
const (
	Added    Action = "added"
	Removed  Action = "removed"
	Modified Action = "modified"
)

// A Change is all that happened to one object.
type Change struct {
	Action Action       `json:"change"`
	Object snapshot.Ref `json:"object"`
	// OnlyIn is "before" or "after" where the other side's list is only presumed to be
	// complete, so that the object may not have been Removed or Added.
	OnlyIn string `json:"onlyIn,omitempty"`
	// Recreated says that a Modified object was deleted, and made again.
	Recreated bool            `json:"recreated,omitzero"`
	Fields    []fields.Change `json:"fields"`
	// By lists the field managers that made the object or changed its Fields. Of an
	// added workload, the first made it, and the others have edited its pod template since.
	By []string `json:"by,omitempty"`
	// At is when it was made, or its Fields last changed, if the object says.
	At     time.Time     `json:"at,omitzero"`
	Health *HealthChange `json:"health,omitempty"`
	// Consequences count what controllers did about it.
	Consequences []Tally `json:"consequences,omitempty"`
	// Cuts are the calls that a change of a network policy blocks; see [Report.AddCuts].
	Cuts []reach.Call `json:"cuts,omitempty"`
	// Gained and Lost are what a change of a role or binding gives and takes; see [Report.AddAccess].
	Gained []rbac.Excess `json:"gained,omitempty"`
	Lost   []rbac.Excess `json:"lost,omitempty"`
}

// Verb gives "added", "removed", "modified", "recreated", "only in BEFORE" or "only in AFTER".
func (c Change) Verb() string {
	switch {
	case c.Recreated:
		return "recreated"
	case c.OnlyIn != "":
		return "only in " + strings.ToUpper(c.OnlyIn)
	}
	return string(c.Action)
}

// Byline gives "by helm, kubectl-set", or "" if no author is known.
func (c Change) Byline() string {
	switch {
	case len(c.By) == 0:
		return ""
	case c.Action == Added && len(c.By) > 1:
		return "by " + c.By[0] + " (since edited by " + strings.Join(c.By[1:], ", ") + ")"
	}
	return "by " + strings.Join(c.By, ", ")
}

// A HealthChange is a change of verdict, or if Before is After, of its reason. An added object has no Before.
type HealthChange struct {
	Before health.Status `json:"before,omitempty"`
	After  health.Status `json:"after"`
	// Message is the reason for After.
	Message string `json:"message,omitempty"`
}

// Transition gives "Healthy -> Degraded", with that arrow.
func (h HealthChange) Transition(arrow string) string {
	switch h.Before {
	case "":
		return string(h.After)
	case h.After:
		return "still " + string(h.After)
	}
	return string(h.Before) + " " + arrow + " " + string(h.After)
}

// An Activity is what controllers did for one object, such as the runs of a
// CronJob. It is no change.
type Activity struct {
	Object       snapshot.Ref `json:"object"`
	Consequences []Tally      `json:"consequences"`
}

// A Tally counts what became of the objects of one kind.
type Tally struct {
	Kind     string `json:"kind"`
	Added    int    `json:"added"`
	Removed  int    `json:"removed"`
	Modified int    `json:"modified"`
	// OnlyBefore and OnlyAfter count those of the Removed and the Added that have OnlyIn.
	OnlyBefore int `json:"onlyBefore,omitzero"`
	OnlyAfter  int `json:"onlyAfter,omitzero"`
}

// Add counts other's objects too.
func (t *Tally) Add(other Tally) {
	t.Added += other.Added
	t.Removed += other.Removed
	t.Modified += other.Modified
	t.OnlyBefore += other.OnlyBefore
	t.OnlyAfter += other.OnlyAfter
}

// Counts sum up a report.
type Counts struct {
	// Kinds tallies the changes.
	Kinds []Tally `json:"kinds"`
	// Routine tallies the report's Routine.
	Routine []Tally `json:"routine"`
}

// Findings are those that only one side has, the most harmful first.
type Findings struct {
	// New findings have their Suspects.
	New      []triage.Finding `json:"new"`
	Resolved []triage.Finding `json:"resolved"`
	// NotCompared are those that the other side holds too little to show.
	NotCompared []triage.Finding `json:"notCompared"`
	// After is the whole analysis of the later side, if [Compare] made one.
	After *triage.Report `json:"-"`
}

// Uncompared is an object of which it can't be told whether it changed.
type Uncompared struct {
	Object snapshot.Ref `json:"object"`
	// OnlyIn is "before" or "after" for an object that the other side did not cover.
	OnlyIn string `json:"onlyIn,omitempty"`
	// Fields are those of an object on both sides whose values are not comparable.
	Fields []fields.Path `json:"fields,omitempty"`
	Reason string        `json:"reason"`
}

// A Total is a sum over the cluster that has moved.
type Total struct {
	// Of is "capacity", "allocatable", "requests" or "limits".
	Of string `json:"of"`
	// Before and After hold only the resources that differ.
	Before resources.Amounts `json:"before"`
	After  resources.Amounts `json:"after"`
}

// Names returns the resources that moved, the most asked about first.
func (t Total) Names() []corev1.ResourceName {
	return slices.DeleteFunc(resources.Sums{Capacity: t.Before, Requests: t.After}.Names(), func(name corev1.ResourceName) bool {
		_, moved := t.After[name]
		return !moved
	})
}
