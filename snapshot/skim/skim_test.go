package skim

import (
	"encoding/json"
	"reflect"
	"regexp"
	"testing"
	"unicode/utf8"
)

// decode builds a value by skimming, but passes over the members named "skip".
func decode(c *Cursor) any {
	switch {
	case c.IsObject():
		members := map[string]any{}
		for key := range c.Members() {
			if key != "skip" {
				members[key] = decode(c)
			}
		}
		return members
	case c.IsArray():
		elements := []any{}
		for range c.Elements() {
			elements = append(elements, decode(c))
		}
		return elements
	}
	var plain any
	_ = json.Unmarshal([]byte(c.Value().Raw), &plain)
	return plain
}

func withoutSkips(value any) any {
	switch v := value.(type) {
	case map[string]any:
		delete(v, "skip")
		for _, member := range v {
			withoutSkips(member)
		}
	case []any:
		for _, element := range v {
			withoutSkips(element)
		}
	}
	return value
}

// The standard library says what valid JSON holds. On anything else, skimming ends.
func FuzzCursor(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e3,true,null,{}],"skip":{"x":["}\"]\\",{"y":0}]},"b\u0041":"\\"}`,
		" {\n\t\"skip\" : 12 , \"\" : [ [ ] , \"]\" ] }\r\n", `{"skip":"x"}`, `7`, `{"a"`, `{"a":"\`, `[}`, `{1:2}`, ``,
	} {
		f.Add(seed)
	}
	// gjson and the standard library mend half a surrogate pair differently.
	surrogate := regexp.MustCompile(`\\u[dD]`)
	f.Fuzz(func(t *testing.T, text string) {
		c := Over(text)
		got := decode(&c)
		var want any
		if json.Unmarshal([]byte(text), &want) != nil || !utf8.ValidString(text) || surrogate.MatchString(text) {
			return
		}
		if !reflect.DeepEqual(got, withoutSkips(want)) || c.rest != "" {
			t.Errorf("%s gives %v and leaves %q, want %v", text, got, c.rest, want)
		}
	})
}
