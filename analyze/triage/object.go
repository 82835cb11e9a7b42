package triage

import (
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/snapshot"
)

// An object is a node of the graph with its body.
type object struct {
	*graph.Node
	snapshot.Object
	// pod is set for pods.
	pod *corev1.Pod
	// status is what most rules read. It comes last in the body, and so is found once.
	status gjson.Result
}

func newObject(n *graph.Node, body snapshot.Object) object {
	o := object{Node: n, Object: body, status: body.Get("status")}
	if n.Pod != nil {
		o.pod = snapshot.Decode[corev1.Pod](body)
	}
	return o
}

// Get is [snapshot.Object.Get].
func (o object) Get(path string) gjson.Result {
	if rest, ok := strings.CutPrefix(path, "status."); ok {
		return o.status.Get(rest)
	}
	return o.Object.Get(path)
}

func (o object) conditions() health.Conditions { return health.ConditionsIn(o.status) }
