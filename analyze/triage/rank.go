package triage

import (
	"cmp"
	"slices"
	"time"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// rank puts first what someone should look at first: by severity, then what is new, then what reaches
// users, then by how many objects are down. The rest only makes the order the same every time.
func rank(p *Pass, findings []Finding) {
	type weight struct{ old, reach, down int }
	weights := map[string]weight{}
	old := longstanding(p, findings)
	for _, f := range findings {
		var w weight
		if old[f.ID] {
			w.old = 1
		}
		for _, step := range f.Chain {
			if step.Severity == Critical {
				w.down++
			}
			w.reach = max(w.reach, reachOf(p, step))
		}
		weights[f.ID] = w
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		wa, wb := weights[a.ID], weights[b.ID]
		if order := cmp.Or(b.Severity.level()-a.Severity.level(), wa.old-wb.old, wb.reach-wa.reach,
			wb.down-wa.down); order != 0 {
			return order
		}
		return cmp.Or(snapshot.CompareRefs(a.Subject, b.Subject), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.ID, b.ID))
	})
}

// reachOf is 1 for a step that clients feel, which is a Service that is down or a route to one, and otherwise 0.
func reachOf(p *Pass, step Step) int {
	if step.Object.Kind == snapshot.PodKind.Kind {
		return 0
	}
	n := p.Graph.Find(step.Object)
	if n != nil && (step.Severity == Critical && n.GroupKind() == snapshot.ServiceKind ||
		len(p.Graph.Targets(n, graph.RoutesTo)) > 0) {
		return 1
	}
	return 0
}

// longstanding holds the ids of the serious findings whose first victim is known to have been so for over a day.
func longstanding(p *Pass, findings []Finding) map[string]bool {
	const (
		day = 24 * time.Hour
		// The kubelet waits five minutes between restarts, each of which may renew the pod's conditions.
		restartsInADay = int(day / (5 * time.Minute))
	)
	old := map[string]bool{}
	harmedBy := map[*graph.Node][]string{}
	var victims []*graph.Node
	for _, f := range findings {
		n := firstVictim(p, f)
		switch {
		case n == nil || f.Severity == Info || p.Within(n.Created, day):
		case n.Pod != nil && n.Pod.Restarts > restartsInADay:
			old[f.ID] = true
		default:
			if harmedBy[n] == nil {
				victims = append(victims, n)
			}
			harmedBy[n] = append(harmedBy[n], f.ID)
		}
	}
	slices.SortFunc(victims, func(a, b *graph.Node) int { return snapshot.CompareRefs(a.Ref, b.Ref) })
	for o := range p.ReadAll(victims) {
		longDown := slices.ContainsFunc(o.Conditions(), func(c snapshot.Condition) bool {
			return isDown(c) && p.Beyond(c.Since, day)
		})
		for _, id := range harmedBy[o.Node] {
			old[id] = longDown
		}
	}
	return old
}

func firstVictim(p *Pass, f Finding) *graph.Node {
	for _, step := range f.Chain {
		if n := p.Graph.Find(step.Object); n != nil && n.Presence == graph.Present && step.Severity != "" {
			return n
		}
	}
	return nil
}

func isDown(c snapshot.Condition) bool {
	switch c.Type {
	case "Ready", "Available", "PodScheduled":
		return c.Status != "True"
	case "Failed", "Degraded":
		return c.Status == "True"
	}
	return false
}
