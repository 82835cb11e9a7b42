package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/diff/fields"
	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

const mostSuspects = 3

// Blame fills in the Suspects of after's findings: those of the changes since
// before that lie next to each in the graph, the nearest first.
func Blame(ctx context.Context, before, after snapshot.Reader, changes []Change, findings []triage.Finding) error {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !c.isDeliberate() })
	if len(changes) == 0 || len(findings) == 0 {
		return nil
	}
	near := make([]neighbours, len(findings))
	// What a finding used to rely on matters as much as what it does now.
	for _, r := range []snapshot.Reader{after, before} {
		g, err := graph.Build(ctx, r, graph.Options{Namespaces: namespacesOf(findings)})
		if err != nil {
			return err
		}
		for i, f := range findings {
			near[i].addAround(g, f)
		}
	}
	for i, f := range findings {
		findings[i].Suspects = near[i].suspects(changes, f)
	}
	return nil
}

func namespacesOf(findings []triage.Finding) []string {
	names := sets.New[string]()
	for _, f := range findings {
		if names.Insert(f.Subject.Namespace); f.Subject.GroupKind() != snapshot.NodeKind {
			for _, r := range f.Affected {
				names.Insert(r.Namespace)
			}
		}
	}
	return sets.List(names.Delete(""))
}

// How far an object is from a finding.
const (
	atSubject = iota + 1
	atOwner
	atDependency
	atSecondHand
)

// neighbours are the objects around a finding.
type neighbours struct {
	distance map[key]int
	// unscheduled says that a pod has found no node, so that any node may be the reason.
	unscheduled bool
}

func (ns *neighbours) add(r snapshot.Ref, distance int) (nearer bool) {
	known := ns.distance[keyOf(r)]
	if nearer = known == 0 || distance < known; nearer {
		ns.distance[keyOf(r)] = distance
	}
	return nearer
}

func (ns *neighbours) addAround(g *graph.Graph, f triage.Finding) {
	if ns.distance == nil {
		ns.distance = map[key]int{}
	}
	ns.add(f.Subject, atSubject)
	if f.Subject.GroupKind() == snapshot.NodeKind {
		return // What runs on a node does not break it.
	}
	subject := g.Find(f.Subject)
	if subject != nil {
		ns.addOwners(g, subject, atOwner)
		ns.addDependencies(g, subject, atDependency)
	}
	for _, step := range f.Chain {
		n := g.Find(step.Object)
		switch {
		case n == nil:
		case n.Pod != nil:
			ns.unscheduled = ns.unscheduled || n.Pod.Node == ""
			ns.add(n.Ref, atOwner)
			ns.addOwners(g, n, atOwner)
			ns.addDependencies(g, n, atDependency)
		case step.Through == f.Subject && (subject == nil || subject.Presence != graph.Present || subject.Pod == nil && !ownsAny(g, subject)):
			// It names the subject, and may have only just begun to.
			ns.add(n.Ref, atOwner)
			ns.addOwners(g, n, atOwner)
		}
	}
}

func ownsAny(g *graph.Graph, n *graph.Node) bool {
	for edge := range g.Out(n) {
		if edge.Type == graph.Owns {
			return true
		}
	}
	return false
}

func (ns *neighbours) addOwners(g *graph.Graph, n *graph.Node, distance int) {
	for edge := range g.Dependents(n, func(e graph.Edge) bool { return e.Type == graph.Owns && !e.Loose }) {
		ns.add(edge.From.Ref, distance)
	}
}

func (ns *neighbours) addDependencies(g *graph.Graph, n *graph.Node, distance int) {
	for edge := range g.Out(n) {
		if edge.Type == graph.RunsOn || edge.Type == graph.Owns || !ns.add(edge.To.Ref, distance) {
			continue
		}
		if ns.addOwners(g, edge.To, distance); distance < atSecondHand && edge.To.Pod == nil {
			ns.addDependencies(g, edge.To, atSecondHand)
		}
	}
	for edge := range g.In(n) {
		if edge.Type == graph.AppliesTo {
			ns.add(edge.From.Ref, atSecondHand)
		}
	}
}

func (ns *neighbours) distanceOf(c Change) int {
	distance := ns.distance[keyOf(c.Object)]
	switch {
	case distance == 0 && ns.unscheduled && c.Object.GroupKind() == snapshot.NodeKind && c.Action != Added:
		return atSecondHand
	case c.Action == Added && distance > atOwner && c.Object.Kind != "NetworkPolicy":
		return 0 // That something needed has appeared is no reason to fail.
	}
	return distance
}

func (ns *neighbours) suspects(changes []Change, f triage.Finding) (suspects []triage.Suspect) {
	var near []Change
	for _, c := range changes {
		if ns.distanceOf(c) > 0 {
			near = append(near, c)
		}
	}
	slices.SortStableFunc(near, func(a, b Change) int { return ns.distanceOf(a) - ns.distanceOf(b) })
	for _, c := range near[:min(len(near), mostSuspects)] {
		suspects = append(suspects, c.asSuspect(f))
	}
	return suspects
}

// edits returns the fields that someone wrote, as opposed to signs of health.
func (c Change) edits() []fields.Change {
	return slices.DeleteFunc(slices.Clone(c.Fields), func(f fields.Change) bool { return c.Health != nil && f.Path.Under("status") })
}

func (c Change) isDeliberate() bool {
	return c.Action != Modified || c.Recreated || len(c.edits()) > 0
}

// asSuspect leads with a field that the finding speaks of, if there is one.
func (c Change) asSuspect(f triage.Finding) triage.Suspect {
	edits := c.edits()
	if len(edits) == 0 {
		return triage.Suspect{Object: c.Object, Summary: "was " + c.Verb(), By: strings.Join(c.By, ", ")}
	}
	const shortestTelling = 3
	lead := edits[max(0, slices.IndexFunc(edits, func(e fields.Change) bool {
		value := cmp.Or(strings.Trim(string(e.After), `"`), e.Path.Back(0))
		return len(value) >= shortestTelling && strings.Contains(f.Message, value)
	}))]
	summary := lead.Summary()
	if len(edits) > 1 {
		summary += fmt.Sprintf(" (and %s)", words.Count(len(edits)-1, "more field"))
	}
	return triage.Suspect{Object: c.Object, Summary: summary, By: lead.By}
}
