package jsonpath

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ohler55/ojg/jp"
	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/skim"
)

// Decode returns valid JSON as nil, bool, int64, float64, string, []any or
// map[string]any, as Kubernetes' unstructured objects hold it.
func Decode(doc []byte) any { return plain(view(doc)) }

// Text gives a value as kubectl prints it: a string as it is, and an object or
// an array as compact JSON.
func Text(value any) string {
	switch v := plain(value).(type) {
	case string:
		return v
	case int64, float64, bool:
		return fmt.Sprint(v)
	default:
		// Decoded JSON always encodes.
		text, _ := json.Marshal(v)
		return string(text)
	}
}

// object is a JSON object that is still text. ojg asks it for the members that
// a path names, so the rest of a document is skipped and never decoded.
type object struct{ raw string }

var _ jp.Keyed = object{}

func (o object) ValueForKey(key string) (value any, has bool) {
	value, _, has = o.descend(jp.C(key))
	return value, has
}

// descend follows the keys with which steps begin, and returns the other steps.
func (o object) descend(steps jp.Expr) (value any, rest jp.Expr, has bool) {
	c := skim.Over(o.raw)
	for ; len(steps) > 0; steps = steps[1:] {
		key, isKey := procedureOf(steps[0]).(jp.Child)
		if !isKey {
			break
		}
		if !c.Descend(string(key)) {
			return nil, nil, false
		}
	}
	return viewAt(&c), steps, true
}

func (o object) Keys() []string {
	var keys []string
	o.each(func(key string, _ gjson.Result) bool {
		keys = append(keys, key)
		return true
	})
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Paths only read, so ojg never calls these.
func (object) SetValueForKey(string, any) {}
func (object) RemoveValueForKey(string)   {}

// members decodes one level of o.
func (o object) members() map[string]any {
	members := map[string]any{}
	o.each(func(key string, member gjson.Result) bool {
		if _, repeated := members[key]; !repeated {
			members[key] = viewOf(member)
		}
		return true
	})
	return members
}

func (o object) each(yield func(key string, member gjson.Result) bool) {
	gjson.Result{Type: gjson.JSON, Raw: o.raw}.ForEach(func(key, member gjson.Result) bool {
		return yield(key.Str, member)
	})
}

// view decodes doc down to, but not into, its outermost objects.
// It shares doc's memory, of which [plain] keeps nothing.
func view(doc []byte) any { return viewOf(snapshot.Object{JSON: doc}.Value()) }

func viewOf(r gjson.Result) any {
	switch {
	case r.IsObject():
		return object{r.Raw}
	case r.IsArray():
		c := skim.Over(r.Raw)
		return viewAt(&c)
	case r.Type == gjson.Number:
		if whole, err := strconv.ParseInt(r.Raw, 10, 64); err == nil {
			return whole
		}
	}
	return r.Value()
}

func viewAt(c *skim.Cursor) any {
	if !c.IsArray() {
		return viewOf(c.Value())
	}
	elements := []any{}
	for range c.Elements() {
		elements = append(elements, viewAt(c))
	}
	return elements
}

// plain decodes whatever is left as text in value.
func plain(value any) any {
	switch v := value.(type) {
	case object:
		members := map[string]any{}
		for key, member := range v.members() {
			members[strings.Clone(key)] = plain(member)
		}
		return members
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = plain(element)
		}
		return elements
	case string:
		// A slice of the document would keep all of it in memory.
		return strings.Clone(v)
	}
	return value
}
