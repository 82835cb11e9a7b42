package triage

import "cmt/snapshot"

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
