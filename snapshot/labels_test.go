package snapshot_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cmt/snapshot"
)

func TestLabelsAnswerAsAMap(t *testing.T) {
	// Lengths of 128 and more take two bytes.
	texts := []string{"", "a", "app", "a\x00b", `"q\`, "é<", strings.Repeat("k", 127), strings.Repeat("k", 128), strings.Repeat("v", 2000)}
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		want := map[string]string{}
		for range random.IntN(6) {
			want[texts[random.IntN(len(texts))]] = texts[random.IntN(len(texts))]
		}
		text, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		got := snapshot.ParseLabels(string(text))
		if !maps.Equal(got.Set(), want) || !got.Equal(snapshot.LabelsOf(want)) {
			t.Fatalf("%s gives %q", text, got.Set())
		}
		var keys []string
		for key := range got.All() {
			keys = append(keys, key)
		}
		if !slices.Equal(keys, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("%s has the keys %q", text, keys)
		}
		for _, key := range texts {
			if value, has := want[key]; got.Get(key) != value || got.Has(key) != has {
				t.Fatalf("%s has %q for %q", text, got.Get(key), key)
			}
		}
	}
}

func TestLabelsPrintAsASelector(t *testing.T) {
	if got := snapshot.ParseLabels(`{"tier": "front", "app": "web"}`).String(); got != "app=web,tier=front" {
		t.Errorf("got %q", got)
	}
}

func TestLabelsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]map[string]string{
		`{"b":"1","a":"2","b":"3"}`:        {"a": "2", "b": "3"},
		`{"v": 2, "on": true, "no": null}`: {"v": "2", "on": "true", "no": ""},
		`null`:                             {},
		``:                                 {},
	} {
		if got := snapshot.ParseLabels(text).Set(); !maps.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}
