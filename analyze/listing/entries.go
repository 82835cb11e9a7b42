package listing

import (
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// OfEntries makes a List of entries of type t that r has returned, which keeps
// their order. Pods need [OfPods].
func OfEntries(r snapshot.Reader, t catalog.Type, entries []snapshot.Entry) *List {
	items := make([]Item, len(entries))
	for i := range entries {
		items[i].Entry = &entries[i]
	}
	return &List{Types: catalog.Catalog{t}, Items: items, reader: r, ordered: true}
}
