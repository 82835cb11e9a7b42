package page

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A scope tells a search what types are called, and why it may not find what exists. assets/search.js reads it.
type scope struct {
	// Namespaces are those to which the page is limited.
	Namespaces []string       `json:"namespaces"`
	Types      []searchedType `json:"types"`
}

// A searchedType has a reason wherever its lists prove no absence, and else "".
type searchedType struct {
	Type   string `json:"type"`
	Plural string `json:"plural"`
	// Names are all that kubectl takes for it.
	Names []string `json:"names"`
	// Overall is of the whole page, and Elsewhere of a namespace that is not among those of Lists.
	Overall   string              `json:"overall"`
	Elsewhere string              `json:"elsewhere"`
	Lists     map[string][]string `json:"lists"`
}

func newScope(s Subject, types catalog.Catalog) scope {
	const noNamespace = "*"
	out := scope{Namespaces: s.Namespaces}
	lists := listsByKind(s)
	for _, t := range types {
		kind := t.GroupKind()
		names := append([]string{strings.ToLower(t.Kind), t.Plural}, t.ShortNames...)
		if t.Group != "" {
			names = append(names, strings.ToLower(kind.String()), t.String())
		}
		searched := searchedType{
			Type: kind.String(), Plural: term.Safe(cmp.Or(t.Plural, t.Kind)), Names: names, Lists: map[string][]string{},
			Overall:   doubt(coverageOf(s, t)),
			Elsewhere: doubt(s.Cluster.Coverage(kind, noNamespace)),
		}
		for _, l := range lists[kind] {
			if l.Namespace != "" {
				searched.Lists[doubt(l)] = append(searched.Lists[doubt(l)], l.Namespace)
			}
		}
		out.Types = append(out.Types, searched)
	}
	return out
}

func doubt(l snapshot.Listing) string {
	if l.Proven() {
		return ""
	}
	return term.Safe(clip(l.Why()))
}

// coverageOf says how well a type is covered, as far as the page goes.
func coverageOf(s Subject, t catalog.Type) snapshot.Listing {
	if !t.Namespaced {
		return s.Cluster.Coverage(t.GroupKind())
	}
	return s.Cluster.Coverage(t.GroupKind(), s.Namespaces...)
}

// listsByKind returns the lists that concern the page.
func listsByKind(s Subject) map[schema.GroupKind]snapshot.Coverage {
	lists := map[schema.GroupKind]snapshot.Coverage{}
	for _, l := range s.Cluster.Manifest().Coverage {
		if l.Concerns(s.Namespaces) {
			lists[l.GroupKind()] = append(lists[l.GroupKind()], l)
		}
	}
	return lists
}

// completeIn returns, sorted, the namespaces of the lists that are complete. That of the whole cluster is "".
func completeIn(lists snapshot.Coverage) (namespaces []string) {
	for _, l := range lists {
		if l.State == snapshot.Complete {
			namespaces = append(namespaces, l.Namespace)
		}
	}
	slices.Sort(namespaces)
	return namespaces
}
