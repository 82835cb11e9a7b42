package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"k8s.io/apimachinery/pkg/util/validation"

	"cmt/analyze/triage"
	"cmt/report/internal/layout"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A picture is the way from a cause to what it breaks, from left to right.
type picture struct {
	Width, Height int
	Boxes         []*box
	// Arrows and Heads are SVG paths.
	Arrows, Heads string
	// LeftOut counts the affected objects that are in no box.
	LeftOut int
}

// A box stands for the cause, or for objects of one kind that suffer from it.
type box struct {
	X, Y, Width, Height int
	Heading             string
	Severity            triage.Severity
	Cause               bool
	Lines               []boxLine

	// Next are the boxes that it leads to, for where the picture is too wide.
	Next []*box

	steps []triage.Step
}

// A boxLine names an object, or else counts those that the box has no room for.
type boxLine struct {
	Y           int
	Object      snapshot.Ref
	Name, State string
	Severity    triage.Severity
}

// Measures, in pixels. They go with the monospaced fonts of ".chain" in the style sheet.
const (
	boxPadding, headingHeight, lineHeight = 12, 22, 19
	nameLetter, smallLetter               = 7.25, 6.65
)

const (
	mostBoxes  = 14
	mostInABox = 3
)

// drawChain returns nil for a finding that affects nothing but its subject.
func drawChain(f triage.Finding) *picture {
	cause, effects := effectsOf(f)
	if len(effects) == 0 {
		return nil
	}
	p := &picture{Boxes: []*box{{Cause: true, steps: []triage.Step{cause}}}}
	var edges []layout.Edge
	for from := 0; from < len(p.Boxes); from++ {
		var next []triage.Step
		for _, step := range p.Boxes[from].steps {
			next = append(next, effects[step.Object]...)
			delete(effects, step.Object)
		}
		for _, steps := range groupAlike(next) {
			if len(p.Boxes) == mostBoxes {
				p.LeftOut += len(steps)
				continue
			}
			b := &box{steps: steps}
			edges = append(edges, layout.Edge{From: from, To: len(p.Boxes)})
			p.Boxes[from].Next, p.Boxes = append(p.Boxes[from].Next, b), append(p.Boxes, b)
		}
	}
	for _, unreached := range effects {
		p.LeftOut += len(unreached)
	}
	p.layOut(edges, f.Subject.Namespace)
	return p
}

// effectsOf returns the steps by the object that they go through. It passes
// over a ReplicaSet that only hands the harm on to its Deployment.
func effectsOf(f triage.Finding) (cause triage.Step, effects map[snapshot.Ref][]triage.Step) {
	cause = triage.Step{Object: f.Subject, Severity: f.Severity}
	leadsOn := map[snapshot.Ref]bool{}
	for _, step := range f.Chain {
		leadsOn[step.Through] = true
	}
	effects = map[snapshot.Ref][]triage.Step{}
	passed := map[snapshot.Ref]snapshot.Ref{}
	for _, step := range f.Chain {
		step.Through = cmp.Or(passed[step.Through], step.Through)
		switch {
		case step.Object == f.Subject:
			cause.State = step.State
		case step.Object.GroupKind() == snapshot.ReplicaSetKind && leadsOn[step.Object]:
			passed[step.Object] = step.Through
		default:
			effects[step.Through] = append(effects[step.Through], step)
		}
	}
	return cause, effects
}

// groupAlike groups steps by kind, and by namespace too if they span few.
func groupAlike(steps []triage.Step) (groups [][]triage.Step) {
	const fewNamespaces = 3
	namespaces := map[string]bool{}
	for _, step := range steps {
		namespaces[step.Object.Namespace] = true
	}
	// The worst come first, and so are the ones that a box names.
	slices.SortStableFunc(steps, func(a, b triage.Step) int { return gravity(b.Severity) - gravity(a.Severity) })
	places := map[snapshot.Ref]int{}
	for _, step := range steps {
		key := snapshot.Ref{Kind: step.Object.GroupKind().String()}
		if len(namespaces) <= fewNamespaces {
			key.Namespace = step.Object.Namespace
		}
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], step)
	}
	return groups
}

func gravity(s triage.Severity) int {
	return slices.Index([]triage.Severity{triage.Info, triage.Warning, triage.Critical}, s)
}

func (p *picture) layOut(edges []layout.Edge, home string) {
	sizes := make([]layout.Box, len(p.Boxes))
	for i, b := range p.Boxes {
		sizes[i] = b.label(home)
	}
	d := layout.Draw(sizes, edges, layout.Spacing{Bend: 34, Approach: 14, Row: 12})
	p.Width, p.Height = int(d.Width)+1, int(d.Height)+1
	for i, at := range d.Boxes {
		b := p.Boxes[i]
		b.X, b.Y, b.Width, b.Height = int(at.X), int(at.Y), int(at.Width), int(at.Height)
	}
	var arrows, heads strings.Builder
	for _, route := range d.Routes {
		tip := route.Points[len(route.Points)-1]
		arrows.WriteString(route.Path())
		fmt.Fprintf(&heads, "M%.0f %.1fl-8 -4v8z", tip.X, tip.Y)
	}
	p.Arrows, p.Heads = arrows.String(), heads.String()
}

// label writes the text of a box, and returns the size that it needs.
func (b *box) label(home string) layout.Box {
	const iconWidth, longest = 20, 38
	b.Severity, b.Heading = b.steps[0].Severity, words.Shorten(b.heading(home), longest+iconWidth)
	width, y := iconWidth+textWidth(b.Heading, smallLetter), headingHeight
	named, more := cut(b.steps, mostInABox)
	if more == 1 {
		named, more = b.steps, 0
	}
	names := shortNames(named, longest)
	for i, step := range named {
		y += lineHeight
		state, _, _ := strings.Cut(step.State, ": ") // The reason is in the evidence.
		line := boxLine{y, step.Object, names[i], words.Shorten(state, longest), step.Severity}
		b.Lines, width = append(b.Lines, line), max(width, textWidth(line.Name, nameLetter)+textWidth("  "+line.State, smallLetter))
	}
	if more > 0 {
		y += lineHeight
		b.Lines = append(b.Lines, boxLine{Y: y, State: "and " + words.Number(more) + " more"})
	}
	return layout.Box{Width: max(width+2*boxPadding, 120), Height: float64(y + boxPadding + 1)}
}

// shortNames cuts the names of some objects to a length, or as little past it as tells them apart.
func shortNames(steps []triage.Step, longest int) []string {
	names := make([]string, len(steps))
	for ; ; longest += 8 {
		cutAlike := false
		for i, step := range steps {
			names[i] = words.Shorten(step.Object.Name, longest)
			at := slices.Index(names[:i], names[i])
			cutAlike = cutAlike || at >= 0 && steps[at].Object.Name != step.Object.Name
		}
		if !cutAlike || longest > validation.DNS1123SubdomainMaxLength {
			return names
		}
	}
}

func (b *box) heading(home string) string {
	first := b.steps[0].Object
	text := first.Kind
	if b.Cause {
		text = "Cause: " + text
	}
	if len(b.steps) > 1 {
		text += " ×" + words.Number(len(b.steps))
	}
	elsewhere := func(s triage.Step) bool { return s.Object.Namespace != first.Namespace }
	if first.Namespace != "" && first.Namespace != home && !slices.ContainsFunc(b.steps, elsewhere) {
		text += " in " + first.Namespace
	}
	return text
}

// letters ignores the locale, so that one snapshot always gives the same bytes.
var letters = &runewidth.Condition{}

func textWidth(text string, letter float64) float64 {
	return float64(letters.StringWidth(term.Safe(text))) * letter
}
