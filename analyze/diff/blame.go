package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/diff/fields"
	"cmt/analyze/graph"
	"cmt/analyze/rollout"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

const mostSuspects = 3

// blame fills in the Suspects of new findings: the changes that lie next to each
// in the graph, the nearest first.
func (c *comparison) blame(ctx context.Context, findings []triage.Finding) error {
	changes := c.where(func(p *pair) bool { return p.stands() && p.isDeliberate() })
	if len(changes) == 0 || len(findings) == 0 {
		return nil
	}
	near := make([]neighbours, len(findings))
	for i, f := range findings {
		near[i].distance = map[key]int{keyOf(f.Subject): atSubject}
	}
	// What a finding used to rely on matters as much as what it does now.
	for _, s := range []*side{c.after, c.before} {
		if !slices.ContainsFunc(findings, hasNeighbours) {
			break
		}
		g, err := s.Graph(ctx, graph.Options{Namespaces: namespacesOf(findings)})
		s.Release()
		if err != nil {
			return err
		}
		for i, f := range findings {
			if hasNeighbours(f) {
				near[i].addAround(g, f)
			}
		}
	}
	for i, f := range findings {
		findings[i].Suspects = nil
		for _, p := range near[i].nearest(changes) {
			suspect, err := c.suspect(ctx, p, f)
			if err != nil {
				return err
			}
			findings[i].Suspects = append(findings[i].Suspects, suspect)
		}
	}
	return nil
}

// hasNeighbours is false of a node, which is not broken by what runs on it.
func hasNeighbours(f triage.Finding) bool { return f.Subject.GroupKind() != snapshot.NodeKind }

func namespacesOf(findings []triage.Finding) []string {
	names := sets.New[string]()
	for _, f := range findings {
		if names.Insert(f.Subject.Namespace); hasNeighbours(f) {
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

// distanceOf returns 0 for a change that can have no bearing.
func (ns *neighbours) distanceOf(c *pair) int {
	distance := ns.distance[c.key]
	switch {
	case distance == 0 && ns.unscheduled && c.key.kind == snapshot.NodeKind && c.Action != Added:
		return atSecondHand
	case c.Action == Added && distance > atOwner && c.Object.Kind != snapshot.NetworkPolicyKind.Kind:
		return 0 // That something needed has appeared is no reason to fail.
	case c.Action == Added && distance > 0 && slices.Contains(c.By, "kube-controller-manager"):
		return atSecondHand
	}
	return distance
}

func (ns *neighbours) nearest(changes []*pair) (near []*pair) {
	for _, p := range changes {
		if ns.distanceOf(p) > 0 {
			near = append(near, p)
		}
	}
	slices.SortStableFunc(near, func(a, b *pair) int { return ns.distanceOf(a) - ns.distanceOf(b) })
	if len(near) > 0 && near[0].Action == Removed && ns.distanceOf(near[0]) == atSubject {
		return near[:1] // That leaves nothing to be explained.
	}
	return near[:min(len(near), mostSuspects)]
}

// suspect leads with a field that the finding speaks of, if there is one.
func (c *comparison) suspect(ctx context.Context, p *pair, f triage.Finding) (_ triage.Suspect, err error) {
	edits := p.edits()
	if p.Action == Added && !c.foreign {
		edits, err = c.lastRevision(ctx, p)
	}
	if len(edits) == 0 {
		return triage.Suspect{Object: p.Object, Summary: "was " + p.Verb(), By: strings.Join(p.By, ", ")}, err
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
	return triage.Suspect{Object: p.Object, Summary: summary, By: lead.By}, nil
}

func hasRevisions(kind schema.GroupKind) bool {
	return kind == snapshot.DeploymentKind || kind == snapshot.StatefulSetKind || kind == snapshot.DaemonSetKind
}

// lastRevision returns what was last changed in a workload that was both made
// and changed between the two snapshots.
func (c *comparison) lastRevision(ctx context.Context, p *pair) ([]fields.Change, error) {
	if !hasRevisions(p.key.kind) {
		return nil, nil
	}
	history, err := rollout.HistoryOf(ctx, c.after.Reader, *p.after)
	if err != nil || len(history.Revisions) < 2 {
		return nil, err
	}
	body, err := snapshot.LoadOne(ctx, c.after, *p.after, snapshot.Whole)
	edits := history.Revisions[len(history.Revisions)-1].Changes
	for i := range edits {
		edits[i].Path = append(fields.PathOf("spec", "template"), edits[i].Path...)
		edits[i].By = ownerOf(edits[i].Path, gjson.ParseBytes(body.JSON), ManagersOf(body)).Name
	}
	return edits, err
}
