package rules_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

// damage leaves out, or gives the wrong type to, about one value in twelve.
func damage(random *rand.Rand, value any) any {
	if random.IntN(12) == 0 {
		return []any{nil, nil, nil, "", 7, []any{}, map[string]any{}}[random.IntN(7)]
	}
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = damage(random, v[key])
		}
	case []any:
		for i := range v {
			v[i] = damage(random, v[i])
		}
	}
	return value
}

func TestDamagedObjectsStillGiveWholeFindings(t *testing.T) {
	r := build.FromPath(t, recording)
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 0))
		var items []map[string]any
		for _, kind := range r.Manifest().Kinds {
			for o, err := range snapshot.Objects(t.Context(), r, snapshot.Query{Kind: kind.GroupKind()}, snapshot.Lean) {
				var item map[string]any
				if err != nil || json.Unmarshal(o.JSON, &item) != nil {
					t.Fatalf("cannot read %s: %v", kind.Kind, err)
				}
				if random.IntN(20) > 0 {
					item["spec"], item["status"] = damage(random, item["spec"]), damage(random, item["status"])
					items = append(items, item)
				}
			}
		}
		list, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
		if err != nil {
			t.Fatal(err)
		}
		ids := map[string]bool{}
		for _, f := range analyze(t, build.FromYAML(t, string(list)), triage.Options{}).Findings {
			if ids[f.ID] || f.Message == "" || f.Fix == "" || f.Subject.Name == "" {
				t.Errorf("seed %d: %s, id %s, of %s is repeated or lacks a part", seed, summarize(f), f.ID, f.Subject)
			}
			ids[f.ID] = true
		}
	}
}
