package cli

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"cmt/snapshot"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the first seed of TestAnyObject")
	seeds     = flag.Uint64("seeds", 1, "how many seeds TestAnyObject tries")
	rounds    = flag.Int("rounds", 1, "how many workloads, nodes and other objects TestAnyObject asks about for each seed")
)

// TestAnyObject runs every command on real objects with damaged fields and
// circular owners. The tour fails if one panics or hangs.
func TestAnyObject(t *testing.T) {
	sources := []string{demoSnapshot, stagedFaults}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			source := sources[seed%uint64(len(sources))]
			before, after := readContent(t, source), readContent(t, source)
			v := vandal{rand.New(rand.NewPCG(seed, 0))}
			inCycles := v.makeOwnerCycles(after.objects)
			for _, o := range after.objects {
				v.damageObject(o)
			}
			targets := after.refs(func(o snapshot.Object) bool { return inCycles[o.Ref] })
			others := after.refs(func(o snapshot.Object) bool { return o.Kind != "Event" })
			for range *rounds {
				v.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
				for _, kinds := range [][]string{{"Deployment", "StatefulSet", "DaemonSet"}, {"Node"}, {others[0].Kind}} {
					if i := slices.IndexFunc(others, func(r snapshot.Ref) bool { return slices.Contains(kinds, r.Kind) }); i >= 0 {
						targets = append(targets, others[i])
					}
				}
			}
			tour := newTour(t, before, after)
			tour.inspect = func(r run) {
				if r.status == exitError && slices.Contains(snapshotLines, r.line) && !slices.Contains(r.args, "validate") {
					t.Errorf("cmt %s -o %s gave up on the whole snapshot: %s", r.line, r.format, r.stderr)
				}
			}
			tour.visit(targets)
		})
	}
}

type vandal struct{ *rand.Rand }

// damageObject harms some objects hardly at all, so that analysis gets far
// enough to meet the harm, and others badly.
func (v vandal) damageObject(o object) {
	apiVersion, kind, name := o["apiVersion"], o["kind"], o["metadata"].(object)["name"]
	v.damage(o, []int{4, 15, 60}[v.IntN(3)])
	if metadata, ok := o["metadata"].(object); ok && v.IntN(20) > 0 {
		o["apiVersion"], o["kind"], metadata["name"] = apiVersion, kind, name
	}
}

// damage drops, nulls or retypes one value in so many.
func (v vandal) damage(value any, odds int) {
	switch value := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			switch v.IntN(2 * odds) {
			case 0:
				delete(value, key)
			case 1:
				value[key] = v.misfit(value[key])
			default:
				v.damage(value[key], odds)
			}
		}
	case []any:
		for i := range value {
			if v.IntN(odds) == 0 {
				value[i] = v.misfit(value[i])
			} else {
				v.damage(value[i], odds)
			}
		}
	}
}

func (v vandal) misfit(old any) any {
	misfits := []any{
		nil, nil, nil, "", "text", "-1", "1e999", "200%", true, 0, -1, 0.5, 1<<31 - 1, 1 << 62, 1e300,
		"0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", []any{}, []any{nil}, []any{old}, object{}, object{"": old},
	}
	return misfits[v.IntN(len(misfits))]
}

// makeOwnerCycles has objects own themselves, their owners, or their owners'
// owners. It returns one object of a short cycle and one of a long one.
func (v vandal) makeOwnerCycles(objects []object) map[snapshot.Ref]bool {
	metadata := func(o object) object { return o["metadata"].(object) }
	byUID := map[any]object{}
	for _, o := range objects {
		byUID[metadata(o)["uid"]] = o
	}
	examples := map[bool]snapshot.Ref{}
	for _, o := range objects {
		if o["kind"] == "Event" || v.IntN(8) > 0 {
			continue
		}
		top := o
		for range 1 + v.IntN(2) {
			if owners, _ := metadata(top)["ownerReferences"].([]any); len(owners) > 0 && byUID[owners[0].(object)["uid"]] != nil {
				top = byUID[owners[0].(object)["uid"]]
			}
		}
		metadata(top)["ownerReferences"] = []any{object{
			"apiVersion": o["apiVersion"], "kind": o["kind"], "name": metadata(o)["name"], "uid": metadata(o)["uid"], "controller": true,
		}}
		example, _ := toObject(top) // It is whole as yet.
		examples[metadata(top)["uid"] == metadata(o)["uid"]] = example.Ref
	}
	return map[snapshot.Ref]bool{examples[true]: true, examples[false]: true}
}
