package page

import (
	"net/url"
	"strings"

	"cmt/snapshot"
)

// address gives the fragment under which the page shows an object, or else the change that removed it.
// It is empty for an object that the page lacks, whose name is then no link.
func (m *model) address(ref snapshot.Ref) string {
	if rowOf(m.inventory.find(ref)) == 0 {
		if e := m.Changes.editOf(ref); e != nil {
			return "#" + e.Anchor
		}
		return ""
	}
	parts := []string{"#object", url.PathEscape(ref.GroupKind().String())}
	if ref.Namespace != "" {
		parts = append(parts, url.PathEscape(ref.Namespace))
	}
	return strings.Join(append(parts, url.PathEscape(ref.Name)), "/")
}

// isListable reports whether Objects can list what the finding of an ID affects.
func (m *model) isListable(id string) bool { return m.Data.listable[id] }
