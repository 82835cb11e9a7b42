package triage

import (
	"fmt"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// A Role says what it takes to fold an observation under another.
type Role int

const (
	// Cause is a fault in its own right, until a rule explains it with a [Link].
	Cause Role = iota
	// Symptom also follows from the trouble of anything that its object relies
	// on. If nothing explains it, it is a finding itself.
	Symptom
	// Transient would pass by itself, like a pod that is starting. It is folded
	// like a symptom, but if nothing explains it, it is no finding.
	Transient
	// Echo is a symptom that says nothing but what its dependencies do, like a
	// Service with no ready pod. A transient excuses it.
	Echo
)

// An Observation is what a rule has to say about an object.
type Observation struct {
	// Rule is set by the engine.
	Rule     string
	Role     Role
	Severity Severity
	// At is the object observed, or nil if it is not in the graph.
	At *graph.Node
	// Subject is where the cause lies: for a pod, often its workload.
	Subject snapshot.Ref
	// Observations of one rule become one finding if they have the same Subject
	// and Detail, or whatever their subjects, the same SharedCause.
	Detail, SharedCause string
	// Likeness is like SharedCause, but may change between snapshots, and so is no
	// part of the finding's id.
	Likeness string

	// Unconfirmed says that it rests on an absence from a presumed list alone. It is then no finding.
	Unconfirmed bool

	Message, Fix string
	Evidence     []string
	// Link is where more is written of it. The engine sets it to the rule's.
	Link string
	// Refines names the rule of whose observation this one says more. Those that explain that rule get it
	// too, and its finding keeps that id, so that it is the same problem in a snapshot that tells less.
	Refines string
	// Logged is set if it rests on a record of a log.
	Logged *LoggedError

	// Harms lists the objects that are broken by this, from which the harm
	// spreads. Those that it Endangers are only listed as affected.
	Harms, Endangers []*graph.Node
	// Foreseen says that At still works, so that its health is not in question.
	Foreseen bool
	// Capped says that what is folded under it does not make its finding more severe.
	Capped bool
	// ReliesOn lists objects that count as if At had edges to them.
	ReliesOn []*graph.Node
	// AccountsFor lists the observations that one from a [Rule.Review] takes the place of.
	AccountsFor []*Observation

	// If the observation is folded, its State is shown in the chain, its Mention
	// is added to the message, and its Corroboration to the evidence.
	State, Mention string
	Corroboration  []string
}

// Observe begins an observation that n is broken.
func Observe(n *graph.Node, r Role, s Severity, format string, args ...any) *Observation {
	o := Remark(n, s, format, args...)
	o.Role, o.Harms = r, []*graph.Node{n}
	return o
}

// Remark begins a [Cause] in n that breaks nothing else.
func Remark(n *graph.Node, s Severity, format string, args ...any) *Observation {
	return &Observation{Severity: s, At: n, Subject: n.Ref, Message: fmt.Sprintf(format, args...)}
}

// WithFix sets Fix, and returns o.
func (o *Observation) WithFix(format string, args ...any) *Observation {
	o.Fix = fmt.Sprintf(format, args...)
	return o
}

// WithEvidence adds to Evidence, and returns o.
func (o *Observation) WithEvidence(lines ...string) *Observation {
	o.Evidence = append(o.Evidence, lines...)
	return o
}

// WithState sets State, and returns o.
func (o *Observation) WithState(state string) *Observation {
	o.State = state
	return o
}

// Only is the result of a check that has one thing to say, or with nil, none.
func Only(o *Observation) []*Observation {
	if o == nil {
		return nil
	}
	return []*Observation{o}
}
