package diff

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cmt/analyze/diff/fields"
	"cmt/snapshot"
)

// A Manager is one entry of metadata.managedFields.
type Manager struct {
	Name, Subresource string
	At                time.Time
	Fields            gjson.Result
}

// ManagersOf reads the managedFields of an object that was loaded whole.
func ManagersOf(o snapshot.Object) (managers []Manager) {
	for _, entry := range o.Get("metadata.managedFields").ForEach {
		managers = append(managers, Manager{entry.Get("manager").Str, entry.Get("subresource").Str, entry.Get("time").Time(), entry.Get("fieldsV1")})
	}
	return managers
}

// attribute says who changed each field.
func (c *comparison) attribute(ctx context.Context) error {
	changed := c.where(func(p *pair) bool { return p.Action == Modified && (len(p.Fields) > 0 || p.Recreated) })
	return c.eachBody(ctx, changed, snapshot.Whole, func(p *pair, before, after snapshot.Object) {
		if p.Recreated {
			p.creditCreator(after)
		}
		was, is := ManagersOf(before), ManagersOf(after)
		a, b := gjson.ParseBytes(before.JSON), gjson.ParseBytes(after.JSON)
		for i, f := range p.Fields {
			if p.Health != nil && f.Path.Under("status") && !c.All {
				continue
			}
			m := ownerOf(f.Path, b, is)
			if f.After == nil {
				m = successorOf(ownerOf(f.Path, a, was), is)
			}
			if slices.ContainsFunc(was, func(old Manager) bool { return old.Name == m.Name && old.At.Equal(m.At) }) {
				m.At = time.Time{} // It is that of an earlier write.
			}
			p.Fields[i].By = m.Name
			p.credit(m.Name, m.At)
		}
	})
}

func (p *pair) credit(name string, at time.Time) {
	if name != "" && !slices.Contains(p.By, name) {
		p.By = append(p.By, name)
	}
	if at.After(p.At) {
		p.At = at
	}
}

func (p *pair) creditCreator(o snapshot.Object) {
	var first Manager
	if managers := slices.DeleteFunc(ManagersOf(o), func(m Manager) bool { return m.Subresource != "" }); len(managers) > 0 {
		first = slices.MinFunc(managers, func(a, b Manager) int { return a.At.Compare(b.At) })
	}
	p.credit(first.Name, p.after.Created)
}

// creditTemplateEditors adds those who have had a hand in a new workload's pods since it was made.
func (p *pair) creditTemplateEditors(o snapshot.Object) {
	if !hasRevisions(p.key.kind) {
		return
	}
	for _, m := range ManagersOf(o) {
		if m.Fields.Get("f:spec.f:template").Exists() {
			p.credit(m.Name, time.Time{})
		}
	}
}

// successorOf returns the later entry of a manager that has written since. That
// is the only trace that the removal of a field leaves.
func successorOf(was Manager, managers []Manager) Manager {
	for _, m := range managers {
		if m.Name == was.Name && m.Subresource == was.Subresource && m.At.After(was.At) {
			return m
		}
	}
	return Manager{}
}

// ownerOf returns the manager with the most exact claim on a field, and of
// several the last to write.
func ownerOf(path fields.Path, object gjson.Result, managers []Manager) (owner Manager) {
	deepest := 0
	for _, m := range managers {
		if depth := m.claim(path, object); depth > deepest || depth == deepest && depth > 0 && m.At.After(owner.At) {
			owner, deepest = m, depth
		}
	}
	return owner
}

// claim returns the number of steps of path that m owns, the last as a whole,
// or 0 if it doesn't own the field.
func (m Manager) claim(path fields.Path, value gjson.Result) int {
	set := m.Fields
	for depth, step := range path {
		if set.Raw == "{}" {
			return depth
		}
		if step.Item {
			value = itemOf(value, step)
			set = itemSet(set, value)
		} else {
			value, set = value.Get(gjson.Escape(step.Name)), set.Get(gjson.Escape("f:"+step.Name))
		}
		if !set.Exists() {
			return 0
		}
	}
	return len(path)
}

func itemOf(list gjson.Result, step fields.Step) gjson.Result {
	if _, err := strconv.Atoi(step.Name); err == nil {
		return list.Get(step.Name)
	}
	keys := step.Keys()
	for _, item := range list.ForEach {
		matches := true
		for name, value := range keys {
			matches = matches && item.Get(name).String() == value
		}
		if matches {
			return item
		}
	}
	return gjson.Result{}
}

// itemSet finds an item in a field set, which names it as k:{"name":"app"} or v:"text".
func itemSet(set, item gjson.Result) gjson.Result {
	for name, member := range set.ForEach {
		keys, matches := strings.CutPrefix(name.Str, "k:")
		for name, value := range gjson.Parse(keys).ForEach {
			matches = matches && item.Get(gjson.Escape(name.Str)).String() == value.String()
		}
		if matches || name.Str == "v:"+item.Raw {
			return member
		}
	}
	return gjson.Result{}
}

// IsByHand reports whether a field manager is a tool that a person runs.
func IsByHand(name string) bool {
	return strings.HasPrefix(name, "kubectl") || slices.Contains([]string{"oc", "k9s", "Mozilla", "dashboard", "node-fetch", "curl"}, name)
}
