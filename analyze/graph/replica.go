package graph

import (
	"bytes"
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
	arcs   []arc
}

const (
	specKey = `"spec":`
	// After these come the name of the node, the same in a DaemonSet's affinity,
	// and the end of the name of the token's volume.
	nodeKey     = `"nodeName":"`
	pinnedNode  = `"key":"metadata.name","operator":"In","values":["`
	tokenVolume = `"name":"kube-api-access-`
)

func (b *builder) addPodReferences(n *Node, o snapshot.Object, last *replica) {
	if n.Namespace == last.namespace && last.matches(o.JSON) {
		for _, a := range last.arcs {
			b.arcs = append(b.arcs, arc{n.index, a.to, a.link})
		}
		return
	}
	first := len(b.arcs)
	b.referAll(n, o)
	*last = replica{namespace: n.Namespace, pieces: cutSpec(o.Get("spec").Raw), arcs: append(last.arcs[:0], b.arcs[first:]...)}
}

// cutSpec returns nothing for a spec whose references can't be shared: the
// claim of an ephemeral volume is named after its pod.
func cutSpec(spec string) []string {
	if !strings.HasPrefix(spec, "{") || strings.Contains(spec, `"ephemeral"`) {
		return nil
	}
	var pieces []string
	for {
		end := len(spec)
		for _, key := range []string{nodeKey, pinnedNode, tokenVolume} {
			if at := strings.Index(spec[:end], key); at >= 0 {
				end = at + len(key)
			}
		}
		if pieces = append(pieces, spec[:end]); end == len(spec) {
			return pieces
		}
		spec = spec[end+max(0, strings.IndexByte(spec[end:], '"')):]
	}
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
