package graph

import (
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
		err := b.eachBody(ctx, l.nodes, func(n *Node) bool { return scanned || selects || installedByHelm(n.Entry) },
			func(n *Node, o snapshot.Object) {
				for _, release := range releaseOf(n.Entry, o) {
					b.refer(n, release)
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
	const batchSize = 4096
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
