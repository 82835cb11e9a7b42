package snapshot

import "github.com/tidwall/gjson"

// Readiness is what a node's Ready condition says.
type Readiness int

// The states of a node.
const (
	// NodeUnreported has no Ready condition, as in a manifest.
	NodeUnreported Readiness = iota
	NodeReady
	NodeNotReady
	// NodeUnreachable has a kubelet that stopped reporting.
	NodeUnreachable
)

// ReadinessOf gives the readiness of a node with the given conditions.
func ReadinessOf(node Conditions) Readiness {
	switch node.Get("Ready").Status {
	case "":
		return NodeUnreported
	case "True":
		return NodeReady
	case "False":
		return NodeNotReady
	}
	return NodeUnreachable
}

// ReadinessIn is [ReadinessOf] for a node's status.conditions. It spares reading the
// others where Ready is written as the kubelet does.
func ReadinessIn(conditions gjson.Result) Readiness {
	if r := ReadinessOf(ReadConditions(conditions.Get(`#(type=="Ready")#`))); r != NodeUnreported {
		return r
	}
	return ReadinessOf(ReadConditions(conditions))
}

// Down reports whether the node is known not to be ready.
func (r Readiness) Down() bool { return r == NodeNotReady || r == NodeUnreachable }
