package fields

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// A Change is one field that differs.
type Change struct {
	Path Path `json:"path"`
	// Before and After are nil, and null in JSON, where the field is absent.
	Before Value `json:"before"`
	After  Value `json:"after"`
	// By is the field manager that wrote After, if managedFields name one.
	By string `json:"by,omitempty"`
	// Lines is a unified diff of a text of several lines, without file names.
	Lines []string `json:"lines,omitempty"`
	// Incomparable says that the values were hidden in different ways, and may
	// well be equal.
	Incomparable bool `json:"-"`
}

// A Value is a field's JSON.
type Value []byte

// Withheld stands in for a value that must not be shown.
func Withheld() Value { return Value(`"(hidden)"`) }

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) {
	if v == nil {
		return []byte("null"), nil
	}
	return v, nil
}

// String gives a text without its quotes, unless those show something; any
// other value as JSON; and an absent one as "nothing".
func (v Value) String() string {
	if v == nil {
		return "nothing"
	}
	if text := gjson.ParseBytes(v).Str; text != "" && text == strings.TrimSpace(text) && !strings.Contains(text, "\n") {
		return text
	}
	compact := jsontext.Value(bytes.Clone(v))
	_ = compact.Compact() // What can't be compacted is left as it is.
	return string(compact)
}

// Texts returns the two values for reading, in a way that tells them apart.
func (c Change) Texts() (before, after string) {
	if before, after = c.Before.String(), c.After.String(); before == after {
		return string(c.Before), string(c.After)
	}
	return before, after
}

// IsWithheld reports whether the values are kept from being shown.
func (c Change) IsWithheld() bool {
	return bytes.Equal(c.Before, Withheld()) || bytes.Equal(c.After, Withheld())
}

// IsImage reports whether one image was put in the place of another.
func (c Change) IsImage() bool {
	return c.Path.Back(0) == "image" && bytes.HasPrefix(c.Before, []byte(`"`)) && bytes.HasPrefix(c.After, []byte(`"`))
}

// Brief is [Change.Texts] for a phrase: of two images from one repository, it gives the tags.
func (c Change) Brief() (before, after string) {
	before, after = c.Texts()
	if repository := after[:strings.LastIndex(after, ":")+1]; c.IsImage() && !strings.Contains(after[len(repository):], "/") && strings.HasPrefix(before, repository) {
		before, after = before[len(repository):], after[len(repository):]
	}
	return before, after
}

// Excerpts cuts two texts down to about room characters from where they part.
func Excerpts(before, after string, room int) (string, string) {
	a, b := []rune(before), []rune(after)
	if max(len(a), len(b)) <= room {
		return before, after
	}
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	start := 0
	if shared > room/2 {
		start = shared - room/4
	}
	cut := func(text []rune) string {
		part := string(text[start:min(len(text), start+room)])
		if start > 0 {
			part = "..." + part
		}
		if len(text) > start+room {
			part += "..."
		}
		return part
	}
	return cut(a), cut(b)
}

// Summary gives the change in a phrase: "image went from 1.4.2 to 1.5.0".
func (c Change) Summary() string {
	name := strings.TrimPrefix(strings.TrimPrefix(c.Path.String(), "spec.jobTemplate."), "spec.template.spec.")
	before, after := c.Brief()
	switch {
	case c.After == nil:
		return name + " was removed"
	case c.Before == nil && (c.IsWithheld() || c.Lines != nil):
		return name + " was added"
	case c.IsWithheld() || c.Lines != nil:
		return name + " changed"
	case c.Before == nil:
		return name + " was set to " + after
	case c.IsImage():
		name = "image"
	}
	return fmt.Sprintf("%s went from %s to %s", name, before, after)
}

// SortByWeight puts first the changes that most often break things, images,
// and last the conditions that Ready sums up, and then labels and annotations.
func SortByWeight(changes []Change) {
	weight := func(c Change) int {
		switch {
		case c.IsImage():
			return 0
		case slices.Contains(c.Path, Step{Name: "metadata"}):
			return 3
		case c.Path.Under("status", "conditions") && !slices.Contains(c.Path, Step{Name: "type=Ready", Item: true}):
			return 2
		}
		return 1
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return weight(a) - weight(b) })
}

// lineDiff returns nil unless one of two texts has several lines.
func lineDiff(before, after string) []string {
	const context = 2
	several := func(text string) bool { return strings.Contains(strings.TrimSuffix(text, "\n"), "\n") }
	if !several(before) && !several(after) {
		return nil
	}
	unified, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), context)
	if lines := strings.Split(strings.TrimSuffix(unified, "\n"), "\n"); err == nil && len(lines) > 2 {
		return lines[2:]
	}
	return nil
}
