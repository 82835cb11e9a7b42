package triage

import (
	"fmt"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// A role says what part an observation can play in folding.
type role int

const (
	// A cause is a fault in its own right, and is never folded under another.
	cause role = iota
	// A symptom may follow from something that its object relies on. If nothing
	// explains it, it is a finding itself.
	symptom
	// A transient would pass by itself, like a pod that is starting. It is folded
	// like a symptom, but if nothing explains it, it is no finding.
	transient
	// An echo is a symptom that says nothing but what its dependencies do, like a
	// Service with no ready pod. A transient excuses it.
	echo
)

// An observation is what a rule has to say about an object.
type observation struct {
	rule     string
	role     role
	severity Severity
	// at is the object observed, or nil if it is not in the graph.
	at      *graph.Node
	subject snapshot.Ref
	// Observations of one rule become one finding if they have the same subject
	// and detail, or whatever their subjects, the same sharedCause.
	detail, sharedCause string
	// likeness is like sharedCause, but may change between snapshots, and so is no
	// part of the finding's id.
	likeness string

	message, fix string
	evidence     []string

	// harms lists the objects that are broken by this, from which the harm
	// spreads. Those that it endangers are only listed as affected.
	harms, endangers []*graph.Node
	// after lists more objects whose trouble would explain this, beside those
	// that at has edges to.
	after []*graph.Node

	// If the observation is folded, its state is shown in the chain, its mention
	// is added to the message, and its corroboration to the evidence.
	state, mention string
	corroboration  []string
}

// observe begins an observation that n is broken.
func observe(n *graph.Node, r role, s Severity, format string, args ...any) *observation {
	return &observation{role: r, severity: s, at: n, subject: n.Ref, harms: []*graph.Node{n}, message: fmt.Sprintf(format, args...)}
}

// remark begins an observation about n that breaks nothing else.
func remark(n *graph.Node, s Severity, format string, args ...any) *observation {
	o := observe(n, cause, s, format, args...)
	o.harms = nil
	return o
}

func (o *observation) withFix(format string, args ...any) *observation {
	o.fix = fmt.Sprintf(format, args...)
	return o
}

func (o *observation) withEvidence(lines ...string) *observation {
	o.evidence = append(o.evidence, lines...)
	return o
}

func (o *observation) withState(state string) *observation {
	o.state = state
	return o
}

// only is the result of a rule that has one thing to say, or with nil, none.
func only(o *observation) []*observation {
	if o == nil {
		return nil
	}
	return []*observation{o}
}
