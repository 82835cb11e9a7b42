package snapshot

import (
	"slices"
	"strings"

	"cmt/snapshot/words"
)

// A Gap is the lists that are incomplete in the same way.
type Gap struct {
	State State
	// Where is "", "in shop" or "outside shop".
	Where     string
	Reason    string
	Resources []string
}

func (g Gap) String() string {
	const mostNamed = 6
	state := strings.ReplaceAll(string(g.State), "-", " ")
	text := strings.TrimSpace(state+" "+g.Where) + ": " + words.Some(g.Resources, mostNamed)
	if g.Reason != "" {
		text += " (" + g.Reason + ")"
	}
	return text
}

// Gaps groups the chosen listings so that a user without a role gets a line or
// two to read, and not one per resource and namespace.
func (c Coverage) Gaps(chosen func(Listing) bool) []Gap {
	var gaps []Gap
	for _, loss := range losses(c, chosen) {
		gap := Gap{State: loss.State, Where: loss.where(c), Reason: loss.Reason}
		at := slices.IndexFunc(gaps, func(g Gap) bool {
			return g.State == gap.State && g.Where == gap.Where && g.Reason == gap.Reason
		})
		if at < 0 {
			at, gaps = len(gaps), append(gaps, gap)
		}
		gaps[at].Resources = append(gaps[at].Resources, loss.Name())
	}
	return gaps
}

// A loss is one resource's listings that have the same state and reason.
type loss struct {
	Listing
	namespaces []string
}

func losses(coverage Coverage, chosen func(Listing) bool) []loss {
	var all []loss
	index := map[Listing]int{}
	for _, l := range coverage {
		if !chosen(l) {
			continue
		}
		namespace := l.Namespace
		if l.Namespace, l.ResourceVersion = "", ""; l.State == Forbidden {
			l.Reason = "" // It only repeats the resource's name in a longer sentence.
		}
		if _, known := index[l]; !known {
			index[l], all = len(all), append(all, loss{Listing: l})
		}
		all[index[l]].namespaces = append(all[index[l]].namespaces, namespace)
	}
	return all
}

func (l loss) where(coverage Coverage) string {
	const mostNamed = 3
	if !slices.Contains(l.namespaces, "") {
		return "in " + words.Some(l.namespaces, mostNamed)
	}
	var read []string
	for _, other := range coverage {
		if other.GroupKind() == l.GroupKind() && other.Namespace != "" && !other.Missed() {
			read = append(read, other.Namespace)
		}
	}
	if len(read) == 0 {
		return ""
	}
	return "outside " + words.Some(read, mostNamed)
}
