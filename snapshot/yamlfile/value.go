package yamlfile

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Text returns a scalar as it was written, so that a name such as 007 stays one.
func (n Node) Text() (string, error) {
	if n.node.Kind != yaml.ScalarNode {
		return "", errors.New("want a single value, not a list or a mapping")
	}
	return n.node.Value, nil
}

// Any makes a field that holds a bool, string, []any or map[string]any. A
// number is the string that was written.
func Any(into *any) func(Node) error {
	return func(n Node) error {
		*into = n.value(Node.written)
		return nil
	}
}

// Sent returns all of n as kubectl would send it: lists and mappings of [Node.Scalar] values.
func (n Node) Sent() any { return n.value(Node.Scalar) }

func (n Node) value(scalar func(Node) any) any {
	switch {
	case n.IsList():
		list := []any{}
		for _, element := range n.Elements() {
			list = append(list, element.value(scalar))
		}
		return list
	case n.IsMapping():
		mapping := map[string]any{}
		members, _ := n.Members() // Read has decoded it once.
		for _, m := range members {
			mapping[m.Key] = m.Value.value(scalar)
		}
		return mapping
	}
	return scalar(n)
}

func (n Node) written() any {
	switch {
	case n.IsNull():
		return nil
	case n.node.ShortTag() == "!!bool":
		return strings.EqualFold(n.node.Value, "true")
	}
	return n.node.Value
}

// Scalar returns a single value as kubectl reads it, which is by YAML 1.1: nil,
// a bool, a string, an int64, or a float64 if it is no whole number.
func (n Node) Scalar() any {
	var value any
	if n.node.Kind != yaml.ScalarNode || n.node.Decode(&value) != nil {
		return nil
	}
	switch v := value.(type) {
	case int:
		return int64(v)
	case uint64:
		return float64(v)
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < math.MaxInt64 {
			return int64(v)
		}
	case time.Time:
		return n.node.Value
	case string:
		// Only when asked for a bool does the library take the old spellings.
		if old := false; n.node.Style == 0 && n.node.Decode(&old) == nil {
			return old
		}
	}
	return value
}

// Parsed makes a field that is read by parse.
func Parsed[T any](into *T, parse func(string) (T, error)) func(Node) error {
	return func(n Node) error {
		text, err := n.Text()
		if err == nil {
			*into, err = parse(strings.TrimSpace(text))
		}
		return err
	}
}

// Text makes a field that holds one word or line.
func Text(into *string) func(Node) error {
	return Parsed(into, func(text string) (string, error) { return text, nil })
}

// Texts makes a field that holds one text or a list of them.
func Texts(into *[]string) func(Node) error {
	return Each(func(n Node) error {
		text, err := n.Text()
		*into = append(*into, strings.TrimSpace(text))
		return err
	})
}

// Bool makes a field that is true or false, in YAML's old spellings too.
func Bool(into *bool) func(Node) error { return Parsed(into, ParseBool) }

// ParseBool reads true, yes and on, and their opposites, in any letter case.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("want true or false, not %q", text)
}

// Each makes a field whose elements are read one by one.
func Each(read func(Node) error) func(Node) error {
	return func(list Node) error {
		for _, element := range list.Elements() {
			if err := read(element); err != nil {
				return err
			}
		}
		return nil
	}
}
