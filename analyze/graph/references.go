package graph

import (
	"bytes"
	"context"
	"slices"

	"cmt/snapshot"
)

// addReferences reads the body of each object that can refer to another.
func (b *builder) addReferences(ctx context.Context) error {
	var last replica
	for _, l := range b.lists {
		b.addImplied(l)
		scanned, selects := b.scanner.reads(l.kind), b.selects(l.kind)
		err := b.eachBody(ctx, l.nodes, func(n *Node) bool { return scanned || selects || installedByHelm(n) },
			func(n *Node, o snapshot.Object) {
				if installedByHelm(n) {
					b.addRelease(n, o)
				}
				if n.Pod != nil {
					b.addPodReferences(n, o, &last)
				} else if scanned {
					b.referAll(n, o)
				}
				if selects {
					b.addSelected(n, o)
				}
			})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) referAll(n *Node, o snapshot.Object) {
	for _, ref := range b.scanner.scan(o) {
		b.refer(n, ref)
	}
}

// eachBody visits the nodes that are wanted with their objects, a batch at a
// time so as not to copy all their entries at once.
func (b *builder) eachBody(ctx context.Context, nodes []*Node, wanted func(*Node) bool, visit func(*Node, snapshot.Object)) error {
	const batchSize = 16384
	var entries []snapshot.Entry
	for batch := range slices.Chunk(nodes, batchSize) {
		batch = slices.DeleteFunc(slices.Clone(batch), func(n *Node) bool { return !wanted(n) })
		entries = entries[:0]
		for _, n := range batch {
			entries = append(entries, *n.Entry)
		}
		for o, err := range b.reader.Load(ctx, entries, snapshot.Lean) {
			if err != nil {
				return err
			}
			visit(batch[0], o)
			batch = batch[1:]
		}
	}
	return nil
}

// addImplied adds the edges that follow from the index alone.
func (b *builder) addImplied(l list) {
	definition := b.byName[snapshot.CRDKind][name{name: b.kinds.known[l.kind].String()}]
	for _, n := range l.nodes {
		switch {
		case definition != nil:
			b.join(n, definition, Link{Type: InstanceOf})
		case n.Pod != nil && n.Pod.Node != "":
			b.refer(n, reference{Link: Link{Type: RunsOn, Field: "spec.nodeName"}, kind: snapshot.NodeKind, name: n.Pod.Node})
		case l.kind == secretKind || l.kind == configMapKind:
			b.addReleaseRecord(n)
		}
	}
}

// A replica is a pod whose references the next one may share. Pods come by
// name, so the replicas of a workload follow each other.
type replica struct {
	namespace   string
	spec, spare []byte
	arcs        []arc
}

func (b *builder) addPodReferences(n *Node, o snapshot.Object, last *replica) {
	spec := commonSpec(last.spare[:0], o, n.Pod.Node)
	// The claim of an ephemeral volume is named after its pod.
	if n.Namespace == last.namespace && bytes.Equal(spec, last.spec) && !bytes.Contains(spec, []byte(`"ephemeral"`)) {
		for _, a := range last.arcs {
			b.arcs = append(b.arcs, arc{n.index, a.to, a.link})
		}
		last.spare = spec
		return
	}
	first := len(b.arcs)
	b.referAll(n, o)
	*last = replica{namespace: n.Namespace, spec: spec, spare: last.spec, arcs: append(last.arcs[:0], b.arcs[first:]...)}
}

// commonSpec appends a pod's spec without the two values in which replicas
// differ: the node, and the random name of the token's volume.
func commonSpec(spec []byte, pod snapshot.Object, node string) []byte {
	spec = append(spec, pod.Get("spec").Raw...)
	const tokenVolume, randomLength = `"name":"kube-api-access-`, 5
	for rest, found := spec, true; found; {
		if _, rest, found = bytes.Cut(rest, []byte(tokenVolume)); len(rest) > randomLength {
			clear(rest[:randomLength])
		}
	}
	nodeName := `"nodeName":"` + node + `"`
	if at := bytes.Index(spec, []byte(nodeName)); at >= 0 {
		spec = slices.Delete(spec, at, at+len(nodeName))
	}
	return spec
}
