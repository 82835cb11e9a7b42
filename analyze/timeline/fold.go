package timeline

import (
	"slices"
	"time"

	"cmt/snapshot"
)

const (
	// Things came together if each was within a moment of the last, and all within longestBurst.
	moment       = 5 * time.Second
	longestBurst = time.Minute
	// fewest is how many workloads it takes for that to be no accident.
	fewest  = 3
	forever = time.Duration(1<<63 - 1)
)

// A group is the occurrences of one entry, the earliest first.
type group []*Occurrence

func (g group) first() time.Time { return g[0].Time }

func (g group) last() time.Time {
	return slices.MaxFunc(g, func(a, b *Occurrence) int { return a.Last.Compare(b.Last) }).Last
}

func (g group) workloads() int {
	return len(distinct(g, func(o *Occurrence) id { return idOf(o.Workload) }))
}

// A likeness is what the occurrences of a group have in common.
type likeness struct {
	entryType Type
	key       string
	warning   bool
	place     id
}

func (o *Occurrence) like(place id) likeness { return likeness{o.entryType, o.key, o.Warning, place} }

func byTime(a, b *Occurrence) int { return a.Time.Compare(b.Time) }

// fold joins first what befell a node's containers at once, then each workload's
// repeats and replicas, and then the same thing in many workloads at once.
func (b *builder) fold() []Entry {
	slices.SortStableFunc(b.occurrences, byTime)
	entries, rest := b.foldNodes(b.occurrences)
	groups := foldRepeats(rest)
	slices.SortStableFunc(groups, func(a, b group) int { return byTime(a[0], b[0]) })
	for _, alike := range groupBy(groups, group.likeOthers) {
		for _, burst := range bursts(alike, group.first) {
			if len(burst) >= fewest {
				burst = []group{slices.SortedStableFunc(slices.Values(slices.Concat(burst...)), byTime)}
			}
			for _, g := range burst {
				entries = append(entries, g.entry())
			}
		}
	}
	sortByTime(entries)
	return entries
}

// IsEdit reports whether e tells that objects were created, changed or deleted.
func (e Entry) IsEdit() bool { return e.Type == Created || e.Type == Change || e.Type == Deleted }

// Unfold takes the edits of some objects out of the entries that they share with others.
func (t *Timeline) Unfold(objects []snapshot.Ref) {
	apart := map[id]id{}
	for _, object := range objects {
		apart[idOf(object)] = idOf(object)
	}
	var entries []Entry
	for _, e := range t.Entries {
		if !e.IsEdit() {
			entries = append(entries, e)
			continue
		}
		for _, g := range groupBy(e.Occurrences, func(o *Occurrence) id { return apart[idOf(o.Object)] }) {
			entries = append(entries, group(g).entry())
		}
	}
	sortByTime(entries)
	t.Entries = entries
}

// likeOthers is the same for groups that may be said together. One that lasts happened
// at no one moment, and stays apart unless it is an Event, for which that is usual.
func (g group) likeOthers() likeness {
	if g[0].entryType != Event && g.last().Sub(g.first()) > longestBurst {
		return g[0].like(idOf(g[0].Workload))
	}
	return g[0].like(id{})
}

// foldNodes takes out the containers that ended or restarted together on one node, for whatever reasons.
func (b *builder) foldNodes(all []*Occurrence) (entries []Entry, rest []*Occurrence) {
	const many = 5
	onNodes := slices.DeleteFunc(slices.Clone(all), func(o *Occurrence) bool {
		return o.Node == "" || o.verb != ended && o.verb != restarted
	})
	seesAll := len(b.namespaces) == 0 && b.Covered(snapshot.PodKind)
	taken := map[*Occurrence]bool{}
	for _, alike := range groupBy(onNodes, func(o *Occurrence) [2]string { return [2]string{o.Node, o.verb} }) {
		node := snapshot.Ref{APIVersion: "v1", Kind: snapshot.NodeKind.Kind, Name: alike[0].Node}
		seesNode := seesAll && (len(b.Objects) == 0 || idOf(b.Objects[0]) == idOf(node))
		for _, burst := range bursts(alike, func(o *Occurrence) time.Time { return o.Time }) {
			g := group(burst)
			if g.workloads() < fewest {
				continue
			}
			whole := seesNode && g.containers() >= b.runningOn(node.Name, g.first())
			if !whole && g.containers() < many {
				continue
			}
			entries = append(entries, g.entryOn(node, whole))
			for _, o := range g {
				taken[o] = true
			}
		}
	}
	return entries, slices.DeleteFunc(slices.Clone(all), func(o *Occurrence) bool { return taken[o] })
}

// foldRepeats groups what one workload says again and again, until it pauses.
func foldRepeats(all []*Occurrence) (groups []group) {
	likeInWorkload := func(o *Occurrence) likeness {
		if o.entryType == Log { // A pattern appears once, whoever writes it.
			return o.like(id{})
		}
		return o.like(idOf(o.Workload))
	}
	for _, alike := range groupBy(all, likeInWorkload) {
		start, last := 0, alike[0].Last
		for i, o := range alike {
			if o.Time.Sub(last) > o.longestPause() {
				groups, start = append(groups, alike[start:i]), i
			}
			if o.Last.After(last) {
				last = o.Last
			}
		}
		groups = append(groups, alike[start:])
	}
	return groups
}

func (o *Occurrence) longestPause() time.Duration {
	switch {
	case o.entryType == Log, o.Workload.GroupKind() == snapshot.CronJobKind && o.weight < deliberate:
		return forever
	case o.Warning:
		return 10 * time.Minute // Twice the longest back-off.
	}
	return 2 * time.Minute
}

// bursts cuts items, which are in order of time, into the runs that came together.
func bursts[T any](items []T, at func(T) time.Time) (runs [][]T) {
	start := 0
	for i := 1; i < len(items); i++ {
		if t := at(items[i]); t.Sub(at(items[i-1])) > moment || t.Sub(at(items[start])) > longestBurst {
			runs, start = append(runs, items[start:i]), i
		}
	}
	return append(runs, items[start:])
}

// groupBy keeps the order of the items, and gives groups in that of their first.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	positions := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, seen := positions[k]
		if !seen {
			i, positions[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// distinct returns each value that the occurrences have, in the order of its first.
func distinct[K comparable](g group, value func(*Occurrence) K) (values []K) {
	for _, alike := range groupBy(g, value) {
		values = append(values, value(alike[0]))
	}
	return values
}
