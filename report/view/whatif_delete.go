package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/whatif"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// Delete prints what a deletion would take and break.
func Delete(s term.Screen, d *whatif.DeleteResult) {
	home := cmp.Or(d.Object.Namespace, d.Object.Name)
	others := slices.DeleteFunc(slices.Clone(d.Deleted), func(e whatif.Effect) bool { return e.Object == d.Object })
	var outcomes []string
	if len(others) == len(d.Deleted) {
		outcomes = append(outcomes, "hang")
	}
	if len(others) > 0 {
		outcomes = append(outcomes, "take "+words.Count(len(others), "more object"))
	}
	if len(d.DataLost) > 0 {
		outcomes = append(outcomes, "lose the data of "+words.Count(len(d.DataLost), "volume"))
	}
	last := "break nothing"
	if len(d.Breaks) > 0 {
		last = "break " + words.Count(len(d.Breaks), "object")
	}
	if len(outcomes) > 0 {
		last = strings.Join(outcomes, ", ") + " and " + last
	}
	whatifHeadline(s, d.Verdict, fmt.Sprintf("Deleting %s would %s.", d.Object, last))

	whatifSection(s, term.Red, "BREAKS", effectsTable(d.Breaks, home))
	whatifSection(s, term.Red, "DATA LOST", effectsTable(d.DataLost, home))
	whatifSection(s, term.Red, "HELD", effectsTable(d.Held, home))
	whatifSection(s, term.Yellow, "FINALIZERS", effectsTable(d.Finalizers, home))
	whatifSection(s, term.Bold, "ALSO DELETED", kindsTable(others))
	whatifSection(s, term.Green, "RECREATED", effectsTable(d.Recreated, home))
	whatifSection(s, term.Green, "KEPT", effectsTable(d.Kept, home))
	whatifFooter(s, d.Verdict)
}

// kindsTable counts objects by kind, and names the first few.
func kindsTable(effects []whatif.Effect) *term.Table {
	var kinds []string
	refs := map[string][]snapshot.Ref{}
	namespaces := map[string]bool{"": true}
	for _, e := range effects {
		if refs[e.Object.Kind] == nil {
			kinds = append(kinds, e.Object.Kind)
		}
		refs[e.Object.Kind], namespaces[e.Object.Namespace] = append(refs[e.Object.Kind], e.Object), true
	}
	table := &term.Table{Right: []int{1}}
	for _, kind := range kinds {
		names := make([]string, len(refs[kind]))
		for i, r := range refs[kind] {
			if names[i] = r.Name; len(namespaces) > 2 && r.Namespace != "" {
				names[i] = r.Namespace + "/" + r.Name
			}
		}
		table.Add(kind, words.Number(len(names)), words.Some(names, fewNamed))
	}
	return table
}
