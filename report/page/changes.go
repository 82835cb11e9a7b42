package page

import (
	"maps"
	"slices"
	"strconv"

	"cmt/analyze/diff"
	"cmt/analyze/diff/fields"
	"cmt/analyze/triage"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// changes is a comparison, ready to be shown.
type changes struct {
	*Comparison
	Verdict, Mood            string
	New, Resolved, Undecided deck
	// NewErrors and UncomparedErrors are patterns of logs.
	NewErrors, UncomparedErrors patternDeck
	Counts                      []tally
	// Namespaces are those of Edits.
	Namespaces  []string
	Edits       part[*edit]
	Totals      []movedTotal
	RoutineWork string
	Uncompared  part[diff.Uncompared]

	// byObject holds Edits, by [keyOf].
	byObject map[snapshot.Ref]*edit
}

// Heading names the count of the objects to which an action applies.
func (c changes) Heading(action string) string {
	return view.Heading(diff.Action(action), c.Report.Counts.Kinds)
}

// An edit is what became of one object.
type edit struct {
	diff.Change
	Anchor, Summary string
	// Findings lie in the object, or began next to the change. Suspect says that one of them is new.
	Findings     []*card
	Suspect      bool
	Open         bool
	Fields       part[fieldEdit]
	Consequences string
	Cuts         []string
	Gained, Lost []string
}

type fieldEdit struct {
	Path, By string
	// Before and After are empty where the field is absent.
	Before, After string
	Withheld      bool
	Lines         part[diffLine]
}

// A diffLine has the class "added", "removed", "hunk" or none.
type diffLine struct{ Class, Text string }

type movedTotal struct{ Of, Resource, Before, After string }

func newChanges(c *Comparison, room room) *changes {
	fresh := view.Problems(c.Findings.New)
	out := &changes{
		Comparison: c, Verdict: view.DiffVerdict(c.Report), Mood: "Healthy", RoutineWork: view.Tallies(c.Counts.Routine), Uncompared: first(c.NotCompared, room.notes()),
		New:              newDeck(fresh, "new-", room/4),
		NewErrors:        newPatternDeck(c.LogErrors.New, c.After.CapturedAt, room.notes()/2),
		UncomparedErrors: newPatternDeck(c.LogErrors.NotCompared, c.After.CapturedAt, room.notes()/4),
		Resolved:         newDeck(view.Problems(c.Findings.Resolved), "resolved-", room/8),
		Undecided:        newDeck(view.Problems(c.Findings.NotCompared), "undecided-", room/8),
	}
	for _, card := range out.Resolved.all() {
		card.Resolved = !c.DifferentClusters
	}
	switch {
	case len(fresh) > 0:
		out.Mood = string(fresh[0].Severity)
	case len(c.NotCompared)+len(c.Findings.NotCompared) > 0:
		out.Mood = "Unknown"
	case len(c.Changes) > 0:
		out.Mood = string(triage.Info)
	}
	out.addEdits(room)
	out.link(out.New)
	out.link(out.Resolved)
	out.link(out.Undecided)
	for _, total := range c.Totals {
		for _, name := range total.Names() {
			if before, after := total.Before[name], total.After[name]; before.Cmp(after) != 0 {
				out.Totals = append(out.Totals, movedTotal{total.Of, resourceTitle(name), words.Quantity(name, before), words.Quantity(name, after)})
			}
		}
	}
	return out
}

// addEdits puts first the changes that are next to a new finding.
func (c *changes) addEdits(room room) {
	const fewChanges = 8
	suspects := map[snapshot.Ref]bool{}
	for _, f := range view.Problems(c.Findings.New) {
		suspects[keyOf(f.Subject)] = true
		for _, s := range f.Suspects {
			suspects[keyOf(s.Object)] = true
		}
	}
	var leading, others []diff.Change
	counts := map[diff.Action]int{}
	for _, change := range c.Changes {
		if counts[change.Action]++; suspects[keyOf(change.Object)] {
			leading = append(leading, change)
		} else {
			others = append(others, change)
		}
	}
	for _, action := range []diff.Action{diff.Added, diff.Modified, diff.Removed} {
		c.Counts = append(c.Counts, tally{string(action), counts[action]})
	}
	kept, more := cut(slices.Concat(leading, others), room.changes())
	c.Edits.More = more
	namespaces := map[string]bool{}
	c.byObject = map[snapshot.Ref]*edit{}
	for i, change := range kept {
		e := newEdit(change)
		e.Anchor, e.Open = "edit-"+strconv.Itoa(i+1), len(kept) <= fewChanges && len(change.Fields) > 0
		e.Suspect = suspects[keyOf(change.Object)]
		c.byObject[keyOf(change.Object)] = e
		c.Edits.Items = append(c.Edits.Items, e)
		namespaces[change.Object.Namespace] = true
	}
	delete(namespaces, "")
	c.Namespaces = slices.Sorted(maps.Keys(namespaces))
}

// editOf returns nil for an object that has no card, and on a page that is no comparison.
func (c *changes) editOf(object snapshot.Ref) *edit {
	if c == nil {
		return nil
	}
	return c.byObject[keyOf(object)]
}

// link joins each finding with the cards of its subject and of the changes next to it.
func (c *changes) link(findings deck) {
	for _, f := range findings.all() {
		f.SubjectEdit = c.editOf(f.Subject).link(f)
		for i, s := range f.Changed {
			f.Changed[i].Anchor = c.editOf(s.Object).link(f)
		}
	}
}

// link names a finding on the card, which may be nil, and returns the card's anchor.
func (e *edit) link(f *card) string {
	if e == nil {
		return ""
	}
	// A new finding is in two views.
	if !slices.ContainsFunc(e.Findings, func(other *card) bool { return other.ID == f.ID }) {
		e.Findings = append(e.Findings, f)
	}
	return e.Anchor
}

// lendSuspects gives the new findings their changes in another view too.
func (c *changes) lendSuspects(to deck) {
	changed := map[string][]suspect{}
	for _, card := range c.New.all() {
		changed[card.ID] = card.Changed
	}
	for _, card := range to.all() {
		card.Changed = changed[card.ID]
	}
}

func newEdit(change diff.Change) *edit {
	const mostFields = 40
	e := &edit{Change: change, Consequences: view.Tallies(change.Consequences), Cuts: view.Cuts(change, false)}
	e.Gained, e.Lost = view.Excesses(change.Gained, false), view.Excesses(change.Lost, false)
	changed := slices.Clone(change.Fields)
	fields.SortByWeight(changed)
	if len(changed) > 0 {
		e.Summary = changed[0].Summary()
	}
	if len(changed) > 1 {
		e.Summary += ", and " + words.Count(len(changed)-1, "other field")
	}
	changed, e.Fields.More = cut(changed, mostFields)
	for _, f := range changed {
		e.Fields.Items = append(e.Fields.Items, newFieldEdit(f))
	}
	return e
}

func newFieldEdit(f fields.Change) fieldEdit {
	const mostLines = 80
	e := fieldEdit{Path: f.Path.String(), By: f.By, Withheld: f.IsWithheld()}
	lines, more := cut(f.Lines, mostLines)
	classes := map[string]string{"+": "added", "-": "removed", "@": "hunk"}
	for _, line := range lines {
		e.Lines.Items = append(e.Lines.Items, diffLine{classes[line[:min(len(line), 1)]], line})
	}
	e.Lines.More = more
	before, after := f.Texts()
	if len(before) > longestText || len(after) > longestText {
		before, after = fields.Excerpts(before, after, longestText/2)
	}
	if f.Before != nil {
		e.Before = before
	}
	if f.After != nil {
		e.After = after
	}
	return e
}
