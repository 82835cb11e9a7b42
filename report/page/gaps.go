package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/triage"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/words"
)

// gaps are what the snapshot can't tell.
type gaps struct {
	// Brief is for the first screen, and empty if nothing is lacking.
	Brief    []string
	Complete int
	// Presumed counts those of the Complete lists that prove no absence.
	Presumed int
	// Confined has the types that were listed only in some namespaces, pods first, and Unlisted the usual ones of
	// which the source has no list at all. The manifest records neither as a gap.
	Confined part[confinement]
	Unlisted []string
	Lists    part[snapshot.Gap]
	Skipped  part[triage.Skipped]
	Problems part[snapshot.Problem]
	// Logs says what logs of pods there are.
	Logs string
}

// A confinement is the types that were listed in the same namespaces, and only there.
type confinement struct {
	Resources  []string
	Namespaces part[snapshot.Ref]
}

func newGaps(s Subject, inv *inventory, room room) gaps {
	m := s.Cluster.Manifest()
	incomplete := func(l snapshot.Listing) bool { return l.State != snapshot.Complete && l.Concerns(s.Namespaces) }
	problems := slices.DeleteFunc(slices.Clone(m.Problems), func(p snapshot.Problem) bool {
		log, isLog := snapshot.ParseLog(p.File)
		return isLog && len(s.Namespaces) > 0 && !slices.Contains(s.Namespaces, log.Namespace)
	})
	g := gaps{
		Lists:   first(m.Coverage.Gaps(incomplete), room.notes()),
		Skipped: first(s.Report.Skipped, room.notes()), Problems: first(problems, room.notes()),
		Logs: describeLogs(s, inv.logs),
	}
	g.addUnrecorded(s, inv.types, room)
	for _, l := range m.Coverage {
		if l.State == snapshot.Complete && l.Concerns(s.Namespaces) {
			g.Complete++
		}
		if l.Presumed && l.Concerns(s.Namespaces) {
			g.Presumed++
		}
	}
	g.addBrief(s, briefLists(m.Coverage, incomplete), problems)
	if m.Logs.Pods == "none" || len(inv.logs) == 0 && s.Report.Pods.Failing > 0 {
		g.Brief = append(g.Brief, "there are no logs of pods")
	}
	return g
}

func (g *gaps) addBrief(s Subject, lists []string, problems []snapshot.Problem) {
	m := s.Cluster.Manifest()
	if len(m.Coverage) == 0 {
		g.Brief = append(g.Brief, "the source holds no lists, so other objects may exist")
	} else if pods := m.Coverage.Of(snapshot.PodKind, s.Namespaces...); pods.State != snapshot.Complete {
		g.Brief = append(g.Brief, "pods may be missing ("+words.Shorten(pods.Why(), 120)+")")
	}
	if g.Presumed > 0 {
		g.Brief = append(g.Brief, "kubectl's lists may have been taken with a selector or by name")
	}
	g.Brief = append(g.Brief, lists...)
	if m.Unread.Files > 0 {
		g.Brief = append(g.Brief, m.Unread.String()+" not read")
	}
	if lacking := view.Lacking(s.Report.Skipped); len(lacking) > 0 {
		g.Brief = append(g.Brief, words.Count(len(s.Report.Skipped), "rule")+" skipped for lack of "+clip(words.Some(lacking, fewResources)))
	}
	if len(problems) > 0 {
		g.Brief = append(g.Brief, lostFiles(problems))
	}
	if len(g.Brief) == 0 && len(g.Confined.Items)+len(g.Unlisted) > 0 {
		g.Brief = []string{"some kinds were not listed in every namespace"}
	}
}

// usualKinds are those that a reader expects of any cluster.
var usualKinds = []schema.GroupKind{
	snapshot.PodKind, snapshot.NodeKind, snapshot.NamespaceKind, snapshot.EventKind, snapshot.ServiceKind,
	snapshot.ConfigMapKind, snapshot.SecretKind, snapshot.PVCKind, snapshot.IngressKind, snapshot.DeploymentKind,
	snapshot.StatefulSetKind, snapshot.DaemonSetKind, snapshot.JobKind, snapshot.CronJobKind,
}

// addUnrecorded finds the gaps that lie in lists which were never attempted.
func (g *gaps) addUnrecorded(s Subject, types catalog.Catalog, room room) {
	pods, _ := types.ByKind(snapshot.PodKind)
	lists := listsByKind(s)
	var confined []confinement
	places := map[string]int{}
	for _, t := range (catalog.Catalog{pods}).With(types...) {
		own := lists[t.GroupKind()]
		switch names := completeIn(own); {
		case coverageOf(s, t).State == snapshot.Complete:
		case len(own) == 0 && slices.Contains(usualKinds, t.GroupKind()):
			g.Unlisted = append(g.Unlisted, t.Plural)
		case len(names) > 0 && names[0] != "":
			key := strings.Join(names, " ")
			if _, known := places[key]; !known {
				places[key] = len(confined)
				confined = append(confined, confinement{Namespaces: first(namespaceRefs(names), room.loads())})
			}
			confined[places[key]].Resources = append(confined[places[key]].Resources, t.Plural)
		}
	}
	g.Confined = first(confined, room.notes()/4)
}

func namespaceRefs(names []string) (refs []snapshot.Ref) {
	for _, name := range names {
		refs = append(refs, namespaceRef(name))
	}
	return refs
}

// describeLogs tells the logs of the page's namespaces from those of the snapshot.
func describeLogs(s Subject, all []snapshot.Log) string {
	own := 0
	for _, log := range all {
		if len(s.Namespaces) == 0 || slices.Contains(s.Namespaces, log.Namespace) {
			own++
		}
	}
	switch {
	case len(all) == 0:
		return "no logs of pods"
	case own == len(all):
		return words.Count(own, "log") + " of pods"
	}
	return fmt.Sprintf("%s of pods in %s, and %s in other namespaces, which this page leaves out",
		words.Count(own, "log"), words.Some(s.Namespaces, 5), words.Number(len(all)-own))
}

const fewResources = 3

// briefLists gives a phrase for each way in which lists fell short.
func briefLists(coverage snapshot.Coverage, chosen func(snapshot.Listing) bool) (phrases []string) {
	for _, state := range []snapshot.State{snapshot.Forbidden, snapshot.Failed, snapshot.Filtered, snapshot.NotTaken} {
		names := sets.New[string]()
		for _, l := range coverage {
			if l.State == state && chosen(l) {
				names.Insert(cmp.Or(l.Resource, l.Name()))
			}
		}
		if len(names) > 0 {
			phrases = append(phrases, clip(words.Some(sets.List(names), fewResources))+" ("+strings.ReplaceAll(string(state), "-", " ")+")")
		}
	}
	return phrases
}

func lostFiles(problems []snapshot.Problem) string {
	noun, files := "log", map[string]bool{}
	for _, p := range problems {
		if files[p.File] = true; !strings.HasPrefix(p.File, snapshot.LogDir) {
			noun = "file"
		}
	}
	return words.Count(len(files), noun) + " could not be read"
}
