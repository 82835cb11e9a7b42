package health

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
	"cmt/snapshot/yamlfile"
)

// A Table holds exceptions to the rules, for operators with ways of their own.
// docs/health.md describes the file that it is read from.
type Table struct {
	entries entries
	// added counts the first entries, which are the user's.
	added int
}

//go:embed table.yaml
var defaultTable string

// DefaultTable returns the exceptions that cmt knows.
func DefaultTable() Table { return parseDefault() }

var parseDefault = sync.OnceValue(func() Table {
	t, err := Table{}.Extend(strings.NewReader(defaultTable))
	if err != nil {
		panic(fmt.Sprintf("health: table.yaml: %v", err))
	}
	return Table{entries: t.entries}
})

// Extend returns t with the entries of a file, which take precedence.
func (t Table) Extend(file io.Reader) (Table, error) {
	documents, err := yamlfile.Read(file)
	if err != nil {
		return Table{}, err
	}
	var added entries
	for _, document := range documents {
		for _, node := range document.Elements() {
			e, err := readEntry(node)
			if err != nil {
				return Table{}, err
			}
			added = append(added, e)
		}
	}
	return Table{slices.Concat(added, t.entries), t.added + len(added)}, nil
}

// An entry holds the exceptions for some kinds.
type entry struct {
	// kinds are lower-case patterns for "kind.group".
	kinds      []string
	meanings   map[string]meaning
	exceptions []exception
}

type entries []*entry

var meaningNames = map[string]meaning{
	"summary": summary, "required": required, "fault": fault, "activity": activity, "pause": pause, "ignored": ignored,
}

func readEntry(node yamlfile.Node) (*entry, error) {
	e := &entry{meanings: map[string]meaning{}}
	conditions := yamlfile.Fields{}
	for name, m := range meaningNames {
		conditions[name] = yamlfile.Each(func(n yamlfile.Node) error {
			conditionType, err := n.Text()
			e.meanings[strings.ToLower(conditionType)] = m
			return err
		})
	}
	err := node.Read(yamlfile.Fields{
		"kinds":      yamlfile.Each(e.readKind),
		"conditions": func(n yamlfile.Node) error { return n.Read(conditions) },
		"rules": yamlfile.Each(func(n yamlfile.Node) error {
			x, err := readException(n)
			e.exceptions = append(e.exceptions, x)
			return err
		}),
	})
	if err == nil && len(e.kinds) == 0 {
		err = node.Errorf("the entry names no kinds")
	}
	return e, err
}

func (e *entry) readKind(n yamlfile.Node) error {
	pattern, err := n.Text()
	if err != nil {
		return err
	}
	if _, err := path.Match(pattern, ""); err != nil || strings.Contains(pattern, "/") {
		return fmt.Errorf("want KIND.GROUP with any * in it, not %q", pattern)
	}
	e.kinds = append(e.kinds, strings.ToLower(pattern))
	return nil
}

func (t Table) entriesFor(kind schema.GroupKind) entries {
	name := strings.ToLower(kind.String())
	var matching entries
	for _, e := range t.entries {
		if slices.ContainsFunc(e.kinds, func(pattern string) bool {
			matched, _ := path.Match(pattern, name) // readKind has checked it.
			return matched
		}) {
			matching = append(matching, e)
		}
	}
	return matching
}

func (es entries) meanings() map[string]meaning {
	all := map[string]meaning{}
	for _, e := range slices.Backward(es) {
		maps.Copy(all, e.meanings)
	}
	return all
}

// verdict applies the first exception that fits.
func (es entries) verdict(s *subject) (Verdict, bool) {
	for _, e := range es {
		for _, x := range e.exceptions {
			if v, fits := x.apply(s); fits {
				return v, true
			}
		}
	}
	return Verdict{}, false
}

// An exception gives its verdict on the objects that pass all its tests.
type exception struct {
	// condition is "TYPE" or "TYPE=STATUS", with one of reasons if there are any.
	condition string
	reasons   []string
	// path must find something, and one of values if there are any.
	path   *jsonpath.Path
	values []string
	// unless must find nothing.
	unless *jsonpath.Path

	health  Status
	message *jsonpath.Template
}

func readException(node yamlfile.Node) (exception, error) {
	var x exception
	err := node.Read(yamlfile.Fields{
		"condition": yamlfile.Text(&x.condition),
		"reason":    yamlfile.Texts(&x.reasons),
		"path":      yamlfile.Parsed(&x.path, jsonpath.Parse),
		"is":        yamlfile.Texts(&x.values),
		"unless":    yamlfile.Parsed(&x.unless, jsonpath.Parse),
		"health":    yamlfile.Parsed(&x.health, ParseStatus),
		"message":   yamlfile.Parsed(&x.message, parseMessage),
	})
	switch {
	case err != nil:
		return x, err
	case x.health == "":
		err = errors.New("the rule gives no health")
	case x.reasons != nil && x.condition == "":
		err = errors.New("reason needs a condition")
	case x.values != nil && x.path == nil:
		err = errors.New("is needs a path")
	default:
		return x, nil
	}
	return x, node.Errorf("%w", err)
}

// parseMessage keeps plain words from being read as a path.
func parseMessage(text string) (*jsonpath.Template, error) {
	return jsonpath.ParseTemplate(`{""}` + text)
}

func (x exception) apply(s *subject) (v Verdict, fits bool) {
	v = Verdict{x.health, "by the health table"}
	if x.unless != nil && len(valuesAt(x.unless, s)) > 0 {
		return v, false
	}
	if x.path != nil {
		found := valuesAt(x.path, s)
		at := slices.IndexFunc(found, func(value string) bool { return allows(x.values, value) })
		if at < 0 {
			return v, false
		}
		v.Message = x.path.String() + " is " + found[at]
	}
	if x.condition != "" {
		wanted := snapshot.ParseCondition(x.condition)
		c := s.conditions.Get(wanted.Type)
		if !strings.EqualFold(c.Status, wanted.Status) || !allows(x.reasons, c.Reason) {
			return v, false
		}
		v.Message = c.String()
	}
	var message strings.Builder
	if x.message != nil && x.message.Execute(&message, s.JSON) == nil && message.Len() > 0 {
		v.Message = strings.TrimRight(message.String(), ": ")
	}
	return v, true
}

// valuesAt leaves out nulls and empty values.
func valuesAt(p *jsonpath.Path, s *subject) []string {
	var values []string
	for _, value := range p.Find(s.JSON) {
		if text := jsonpath.Text(value); value != nil && text != "" && text != "{}" && text != "[]" {
			values = append(values, text)
		}
	}
	return values
}

// allows reports whether value is among choices, or there are none.
func allows(choices []string, value string) bool {
	return len(choices) == 0 || slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(choice, value) })
}
