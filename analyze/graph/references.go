package graph

import (
	"context"
	"iter"
	"slices"

	"cmt/snapshot"
)

// addReferences reads the body of each object that can refer to another.
func (b *builder) addReferences(ctx context.Context) error {
	for _, l := range b.lists {
		b.addImplied(l)
		nodes := l.nodes
		if !b.scanner.reads(l.kind) && !b.selects(l.kind) {
			nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return !installedByHelm(n.Entry) })
		}
		// The graph stands still while all cores read, and then grows in order.
		found := make([][]lead, len(nodes))
		scanned, selecting := b.scanner.reads(l.kind), b.selects(l.kind)
		err := b.reader.Scan(ctx, Entries(nodes), func(objects iter.Seq2[int, snapshot.Borrowed]) {
			f := finder{builder: b, scanner: b.scanner.fork(), scanned: scanned, selecting: selecting}
			for i, o := range objects {
				found[i] = f.leads(nodes[i], o)
			}
		})
		if err != nil {
			return err
		}
		for i, n := range nodes {
			b.follow(n, found[i])
		}
	}
	return nil
}

// Entries returns the entry of each node.
func Entries(nodes []*Node) []*snapshot.Entry {
	entries := make([]*snapshot.Entry, len(nodes))
	for i, n := range nodes {
		entries[i] = n.Entry
	}
	return entries
}

// A lead is an edge that has been read: to a node, or else one that the graph
// has to grow for.
type lead struct {
	to   *Node
	link int32
	add  func(holder *Node)
}

func (b *builder) follow(holder *Node, leads []lead) {
	for _, l := range leads {
		if l.to != nil {
			b.addArc(holder, l.to, l.link)
		} else {
			l.add(holder)
		}
	}
}

// A finder is one goroutine's share of reading the objects of one kind.
type finder struct {
	*builder
	scanner            *scanner
	scanned, selecting bool

	found []lead
	last  replica
}

func (f *finder) leads(n *Node, body snapshot.Borrowed) []lead {
	shareable := n.Pod != nil && hasReplicas(n)
	if shareable && body.Namespace == f.last.namespace && body.Match(f.last.matches) {
		return f.last.leads
	}
	f.found = f.found[:0]
	f.addLeads(releaseOf(n.Entry, body))
	if f.scanned {
		f.addLeads(f.scanner.scan(body))
	}
	if f.selecting {
		f.addSelected(n, body.Object())
	}
	leads := slices.Clone(f.found)
	if shareable {
		f.last.become(body, leads)
	}
	return leads
}

func (f *finder) addLeads(refs []reference) {
	for i := range refs {
		switch to, sure := f.lookUp(&refs[i]); {
		case !sure:
			b, ref := f.builder, refs[i]
			f.later(func(holder *Node) { b.refer(holder, ref) })
		case to != nil:
			f.found = append(f.found, lead{to: to, link: f.intern(refs[i].Link)})
		}
	}
}

func (f *finder) later(add func(holder *Node)) { f.found = append(f.found, lead{add: add}) }

// addImplied adds the edges that follow from the index alone.
func (b *builder) addImplied(l list) {
	definition := b.named(snapshot.CRDKind, name{name: b.kinds.known[l.kind].String()})
	runsOn := Link{Type: RunsOn, Field: "spec.nodeName"}
	link := b.intern(runsOn)
	for _, n := range l.nodes {
		switch {
		case definition != nil:
			b.join(n, definition, Link{Type: InstanceOf})
		case n.Pod != nil && n.Pod.Node != "":
			b.addArc(n, b.resolve(reference{Link: runsOn, kind: snapshot.NodeKind, name: n.Pod.Node}), link)
		case l.kind == snapshot.SecretKind || l.kind == snapshot.ConfigMapKind:
			b.addReleaseRecord(n)
		}
	}
}
