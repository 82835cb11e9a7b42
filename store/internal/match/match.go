// Package match tests stored entries against a query, parsing as little of them as it can.
package match

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
	"cmt/store/internal/block"
)

// Entries returns what makes the test of q for each goroutine, or nil if all entries pass.
func Entries(q snapshot.Query) func() func(*block.Entry) bool {
	byLabels := q.Labels != nil && !q.Labels.Empty()
	if q.Name == "" && len(q.Namespaces) == 0 && len(q.Owners) == 0 && !byLabels {
		return nil
	}
	namespaces, hasLabels, hasOwner := sets.New(q.Namespaces...), labelTest(q.Labels), ownerTest(q.Owners)
	return func() func(*block.Entry) bool {
		inNamespace, hasLabels, hasOwner := Remembering(namespaces.Has), Remembering(hasLabels), Remembering(hasOwner)
		return func(e *block.Entry) bool {
			return (q.Name == "" || e.Name == q.Name) && (len(namespaces) == 0 || inNamespace(e.Namespace)) &&
				(!byLabels || hasLabels(e.Labels)) && (len(q.Owners) == 0 || hasOwner(e.Owners))
		}
	}
}

// mayHoldText rules out most JSON without parsing it. An escape could hide the text.
func mayHoldText(json, text string) bool {
	return strings.Contains(json, text) || strings.Contains(json, `\`)
}

func labelTest(selector labels.Selector) func(json string) bool {
	required := requiredValue(selector)
	return func(json string) bool { return mayHoldText(json, required) && selector.Matches(rawLabels(json)) }
}

// requiredValue returns a label value without which selector can't match, or "".
func requiredValue(selector labels.Selector) string {
	if selector == nil {
		return ""
	}
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		if value, required := selector.RequiresExactMatch(r.Key()); required {
			return value
		}
	}
	return ""
}

// rawLabels lets a selector read labels from their JSON, without making a map.
type rawLabels string

func (r rawLabels) Lookup(label string) (value string, exists bool) {
	for k, v := range gjson.Parse(string(r)).ForEach {
		if k.Str == label {
			value, exists = v.String(), true
		}
	}
	return value, exists
}

func (r rawLabels) Has(label string) bool {
	_, exists := r.Lookup(label)
	return exists
}

func (r rawLabels) Get(label string) string {
	value, _ := r.Lookup(label)
	return value
}

func ownerTest(uids []types.UID) func(json string) bool {
	const few = 8
	wanted := sets.New(uids...)
	return func(json string) bool {
		mayHold := func(uid types.UID) bool { return mayHoldText(json, string(uid)) }
		if len(uids) <= few && !slices.ContainsFunc(uids, mayHold) {
			return false
		}
		for _, owner := range gjson.Parse(json).ForEach {
			if wanted.Has(types.UID(owner.Get("uid").Str)) {
				return true
			}
		}
		return false
	}
}

// Remembering has f worked out again only when its argument changes. Replicas
// are neighbours, so mostly it does not, and they share the result.
func Remembering[V any](f func(string) V) func(string) V {
	var last string
	var result V
	known := false
	return func(text string) V {
		if !known || text != last {
			last, result, known = text, f(text), true
		}
		return result
	}
}
