package triage

import (
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// An object is a node of the graph with its body.
type object struct {
	*graph.Node
	snapshot.Object
	// pod is set for pods.
	pod *corev1.Pod
	// Finding one of these means passing over those before it, so it is done once.
	spec, status gjson.Result
	// replicas is for workloads.
	replicas func() replicas
}

func newObject(n *graph.Node, body snapshot.Object) object {
	o := object{Node: n, Object: body}
	for key, value := range body.Value().ForEach {
		switch key.Str {
		case "spec":
			o.spec = value
		case "status":
			o.status = value
		}
	}
	if n.Pod != nil {
		o.pod = snapshot.Decode[corev1.Pod](body)
	}
	o.replicas = sync.OnceValue(func() replicas { return countReplicas(o) })
	return o
}

// Get is [snapshot.Object.Get].
func (o object) Get(path string) gjson.Result {
	switch top, rest, nested := strings.Cut(path, "."); {
	case top == "spec" && nested:
		return o.spec.Get(rest)
	case top == "status" && nested:
		return o.status.Get(rest)
	}
	return o.Object.Get(path)
}

func (o object) conditions() snapshot.Conditions {
	return snapshot.ReadConditions(o.status.Get("conditions"))
}
