package page

import (
	"slices"
	"strings"

	"cmt/analyze/triage"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A card is a finding, ready to be shown.
type card struct {
	triage.Finding
	view.Gist
	// Anchor is the card's address in the page.
	Anchor string
	Open   bool
	// Picture is nil where the cause breaks nothing else, or there is no room.
	Picture *picture
	// Resolved marks a finding that only an earlier snapshot of the same cluster has.
	Resolved bool
	// Changed has the finding's suspects.
	Changed []suspect
	// SubjectEdit is the anchor of the change to its subject, if the page has one.
	SubjectEdit string
	// Reason says why a finding was ignored.
	Reason string
}

// A suspect is a change next to a finding.
type suspect struct {
	triage.Suspect
	// Anchor is that of its card, if the page has one.
	Anchor string
}

// A deck is a list of findings that one can take in: a long run of one rule is
// folded, so that a hundred dead nodes don't bury all else.
type deck struct {
	Cards []*card
	Folds []*fold
	// LeftOut counts the findings for which the page has no room.
	LeftOut int
}

// A fold holds the further findings of one rule.
type fold struct {
	Rule  string
	Cards []*card
}

// newDeck gives the first findings of each rule the first claim on room.
func newDeck(findings []triage.Finding, anchorPrefix string, room room) deck {
	const mostAlike = 5
	var d deck
	var first, further []triage.Finding
	seen := map[string]int{}
	for _, f := range findings {
		if seen[f.Rule]++; seen[f.Rule] <= mostAlike {
			first = append(first, f)
		} else {
			further = append(further, f)
		}
	}
	kept, leftOut := cut(slices.Concat(first, further), room.findings())
	d.LeftOut = leftOut
	for i, f := range kept {
		c := &card{Finding: f, Gist: view.GistOf(f), Anchor: anchorPrefix + f.ID}
		for _, s := range f.Suspects {
			c.Changed = append(c.Changed, suspect{Suspect: s})
		}
		if i < room.pictures() {
			c.Picture = drawChain(f)
		}
		if i < len(first) {
			d.Cards = append(d.Cards, c)
			continue
		}
		at := slices.IndexFunc(d.Folds, func(other *fold) bool { return other.Rule == f.Rule })
		if at < 0 {
			at, d.Folds = len(d.Folds), append(d.Folds, &fold{Rule: f.Rule})
		}
		d.Folds[at].Cards = append(d.Folds[at].Cards, c)
	}
	return d
}

// all returns the cards, folded or not.
func (d deck) all() []*card {
	cards := slices.Clone(d.Cards)
	for _, f := range d.Folds {
		cards = append(cards, f.Cards...)
	}
	return cards
}

// Len counts the findings, shown or not.
func (d deck) Len() int { return len(d.all()) + d.LeftOut }

// Breaks sums up what the cause breaks beside the object in the card's title.
func (c *card) Breaks() string {
	parts, pods := []string(nil), 0
	for _, ref := range c.Affected {
		if ref.GroupKind() == snapshot.PodKind && ref != c.Face {
			pods++
		}
	}
	if pods > 0 {
		parts = append(parts, words.Count(pods, "pod"))
	}
	if len(c.Impact) > 0 {
		parts = append(parts, words.Some(c.Impact, 3))
	}
	return strings.Join(parts, ", ")
}

// FirstSuspects returns the changes that show while the card is closed.
func (c *card) FirstSuspects() []suspect {
	suspects, _ := cut(c.Changed, 2)
	return suspects
}

// logPrefix marks the evidence that is a line of a container's log.
const logPrefix = "log: "

// Facts returns the evidence other than log lines. Some controllers' messages would fill a screen, and bury the fix.
func (c *card) Facts() (facts []string) {
	const longestFact = 500
	for _, text := range c.Evidence {
		if !strings.HasPrefix(text, logPrefix) {
			facts = append(facts, words.Shorten(text, longestFact))
		}
	}
	return facts
}

// Log returns the log lines among the evidence.
func (c *card) Log() (lines []string) {
	for _, text := range c.Evidence {
		if line, found := strings.CutPrefix(text, logPrefix); found {
			lines = append(lines, line)
		}
	}
	return lines
}
