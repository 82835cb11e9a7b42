package graph

import (
	"bytes"
	"slices"
	"strings"

	"cmt/snapshot"
)

// A replica is a pod whose references the next one may share. Pods come by
// name, so the replicas of a workload follow each other, and comparing their
// bytes is many times cheaper than reading them.
type replica struct {
	namespace string
	// pieces is the pod's spec, cut at the values in which replicas differ.
	pieces []string
	leads  []lead
	// json holds the pieces, and is used again for the next pod.
	json []byte
}

const specKey = `"spec":`

// varying lists what comes before the name of the node, the same in a DaemonSet's
// affinity, and the end of the name of the token's volume. Each is searched for
// from its rarest letter on, which is many times quicker.
var varying = []struct{ lead, rest string }{
	{`"node`, `Name":"`},
	{`"key":"metadata.name","operator":"`, `In","values":["`},
	{`"name":"`, `kube-api-access-`},
}

// hasReplicas reports whether another pod is likely to have the same spec.
func hasReplicas(pod *Node) bool {
	return len(pod.Owners) > 0 && pod.Owners[0].Kind != snapshot.StatefulSetKind.Kind
}

func (r *replica) become(pod snapshot.Borrowed, leads []lead) {
	pod.Match(func(json []byte) bool {
		r.json = append(r.json[:0], json...)
		return true
	})
	r.namespace, r.leads, r.pieces = pod.Namespace, leads, nil
	if c := (snapshot.Object{JSON: r.json}).Skim(); c.Descend("spec") {
		r.pieces = cutSpec(c.Value().Raw)
	}
}

// cutSpec returns nothing for a spec whose references can't be shared: the
// claim of an ephemeral volume is named after its pod.
func cutSpec(spec string) []string {
	if !strings.HasPrefix(spec, "{") || strings.Contains(spec, `ephemeral"`) {
		return nil
	}
	var cuts []int
	for _, v := range varying {
		for from := 0; ; {
			at := strings.Index(spec[from:], v.rest)
			if at < 0 {
				break
			}
			if from += at + len(v.rest); strings.HasSuffix(spec[:from-len(v.rest)], v.lead) {
				cuts = append(cuts, from)
			}
		}
	}
	slices.Sort(cuts)
	var pieces []string
	from := 0
	for _, cut := range cuts {
		if cut > from {
			pieces, from = append(pieces, spec[from:cut]), cut+max(0, strings.IndexByte(spec[cut:], '"'))
		}
	}
	return append(pieces, spec[from:])
}

// matches takes the first "spec" for the pod's. Its metadata has no such key,
// except as a label or annotation, whose value is no object and won't match.
func (r *replica) matches(pod []byte) bool {
	_, rest, _ := bytes.Cut(pod, []byte(specKey))
	for i, piece := range r.pieces {
		if i > 0 {
			rest = rest[max(0, bytes.IndexByte(rest, '"')):]
		}
		if len(rest) < len(piece) || string(rest[:len(piece)]) != piece {
			return false
		}
		rest = rest[len(piece):]
	}
	return len(r.pieces) > 0
}
