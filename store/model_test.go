package store

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"cmt/snapshot"
)

var histories = flag.Uint64("histories", 2, "how many random histories to hold against the model")

// A thing is an object as the model has it. There are few names and values, so
// that things vanish and come back as they were.
type thing struct {
	snapshot.Ref
	label, owner, node, phase string
}

func pickOne[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

func randomThing(random *rand.Rand) thing {
	pod := objectType{"v1", "Pod"}
	t := pickOne(random, pod, pod, pod, pod, objectType{"v1", "Secret"},
		objectType{"extensions/v1beta1", "Ingress"}, objectType{"networking.k8s.io/v1", "Ingress"})
	return thing{
		// As the API server sorts, "a-b" comes before "a".
		Ref:   t.ref(pickOne(random, "", "a", "a-b", "b"), fmt.Sprint("o", random.IntN(50))),
		label: pickOne(random, "x", "y"), owner: pickOne(random, "u1", "u2"),
		node: pickOne(random, "", "n1"), phase: pickOne(random, "Running", "Failed"),
	}
}

func (o thing) json(resourceVersion int, detail snapshot.Detail) string {
	managed := map[snapshot.Detail]string{snapshot.Whole: fmt.Sprintf(`"managedFields":[{"manager":%q}],`, o.Name)}[detail]
	return fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"metadata":{"name":%q,"namespace":%q,%s"resourceVersion":"%d","labels":{"v":%q},`+
		`"ownerReferences":[{"uid":%q}]},"spec":{"nodeName":%q},"status":{"phase":%q}}`,
		o.APIVersion, o.Kind, o.Name, o.Namespace, managed, resourceVersion, o.label, o.owner, o.node, o.phase)
}

func (o thing) matches(q snapshot.Query) bool {
	return o.GroupKind() == q.Kind && (q.Name == "" || q.Name == o.Name) &&
		(q.Namespaces == nil || slices.Contains(q.Namespaces, o.Namespace)) &&
		(q.Labels == nil || q.Labels.Matches(labels.Set{"v": o.label})) &&
		(q.Owners == nil || slices.Contains(q.Owners, types.UID(o.owner)))
}

// A state is one snapshot as the model has it.
type state struct {
	things map[string]thing
	logs   content
}

const currentVersion, staleVersion = 2, 1

func (s state) content() content {
	c := maps.Clone(s.logs)
	for key, o := range s.things {
		c[key] = o.json(currentVersion, snapshot.Whole)
	}
	return c
}

func (s state) drift(random *rand.Rand) state {
	s = state{maps.Clone(s.things), maps.Clone(s.logs)}
	for range pickOne(random, 0, 3, 60, 600) {
		o := randomThing(random)
		if s.things[o.String()] = o; random.IntN(6) == 0 {
			delete(s.things, o.String())
		}
	}
	log := fmt.Sprintf("logs/a/p%d/c/current.log", random.IntN(3))
	if s.logs[log] = fmt.Sprint(random.IntN(2)); random.IntN(3) == 0 {
		delete(s.logs, log)
	}
	return s
}

// glimpse is what a capture sees: now and then one kind less, or nothing.
func (s state) glimpse(random *rand.Rand) state {
	hidden := pickOne(random, "", "", "", "", "Pod", "Ingress", "all")
	if hidden == "all" {
		return state{map[string]thing{}, content{}}
	}
	s.things = maps.Clone(s.things)
	maps.DeleteFunc(s.things, func(_ string, o thing) bool { return o.Kind == hidden })
	return s
}

// source writes s in list order or in none, with some stale duplicates.
func (s state) source(random *rand.Rand) snapshot.Source {
	var writes [][2]string
	for _, key := range slices.Sorted(maps.Keys(s.things)) {
		o := s.things[key]
		if writes = append(writes, [2]string{key, o.json(currentVersion, snapshot.Whole)}); random.IntN(20) == 0 {
			if o.label = "stale"; o.Kind == "Ingress" {
				o.APIVersion = "extensions/v1beta1"
			}
			writes = append(writes, [2]string{key, o.json(staleVersion, snapshot.Whole)})
		}
	}
	if random.IntN(2) == 0 {
		random.Shuffle(len(writes), func(i, j int) { writes[i], writes[j] = writes[j], writes[i] })
	}
	// Times are in no order, so an age prunes from the middle and the end too.
	m := snapshot.Manifest{CapturedAt: epoch.Add(time.Duration(random.IntN(100)) * time.Hour)}
	return func(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		for _, object := range writes {
			if err := write(w, object[0], object[1]); err != nil {
				return nil, err
			}
		}
		return s.logs.source(m)(ctx, w)
	}
}

// list is the brute force answer to a query.
func (s state) list(q snapshot.Query) []thing {
	found := slices.DeleteFunc(slices.Collect(maps.Values(s.things)), func(o thing) bool { return !o.matches(q) })
	slices.SortFunc(found, func(a, b thing) int { return strings.Compare(a.Namespace+"/"+a.Name, b.Namespace+"/"+b.Name) })
	return found
}

func randomQuery(random *rand.Rand) snapshot.Query {
	like := randomThing(random)
	selector, _ := labels.Parse(pickOne(random, "v=x", "v!=x", "v in (y,stale)", "!v", ""))
	return snapshot.Query{
		Kind: like.GroupKind(), Name: pickOne(random, "", "", like.Name),
		Namespaces: pickOne(random, nil, []string{like.Namespace}, []string{"b", like.Namespace}),
		Labels:     pickOne(random, nil, selector), Owners: pickOne(random, nil, nil, []types.UID{"u1"}),
	}
}

func wantSame(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (s state) wantList(t *testing.T, r snapshot.Reader, q snapshot.Query) {
	t.Helper()
	entries, err := r.List(t.Context(), q)
	check(t, err)
	got := make([]string, len(entries))
	check(t, r.Scan(t.Context(), snapshot.Pointers(entries), func(objects iter.Seq2[int, snapshot.Borrowed]) {
		for i, o := range objects {
			got[i] = fmt.Sprint(entries[i].Ref, entries[i].Labels.Get("v"), entries[i].Owners[0].UID, string(o.Object().JSON))
		}
	}))
	var want []string
	for _, o := range s.list(q) {
		want = append(want, fmt.Sprint(o.Ref, o.label, types.UID(o.owner), o.json(currentVersion, snapshot.Lean)))
	}
	wantSame(t, fmt.Sprintf("%+v", q), want, got)
}

func (s state) wantPods(t *testing.T, r snapshot.Reader, q snapshot.Query, where fields.Selector) {
	t.Helper()
	pods, err := r.Pods(t.Context(), q, where)
	check(t, err)
	var want, got []string
	for _, p := range pods {
		got = append(got, fmt.Sprintln(p.Ref, p.Node, p.Phase))
	}
	q.Kind = snapshot.PodKind
	for _, o := range s.list(q) {
		if where.Matches(fields.Set{"spec.nodeName": o.node, "status.phase": o.phase}) {
			want = append(want, fmt.Sprintln(o.Ref, o.node, o.phase))
		}
	}
	wantSame(t, fmt.Sprintf("pods of %+v where %s", q, where), want, got)
}

func (s state) wantTenants(t *testing.T, r snapshot.Reader) {
	t.Helper()
	tenants, err := r.PodUsages(t.Context())
	check(t, err)
	want, got := map[[2]string]int{}, map[[2]string]int{}
	for _, tenant := range tenants {
		got[[2]string{tenant.Namespace, tenant.Node}]++
	}
	for _, o := range s.things {
		if o.Kind == "Pod" && o.phase == "Running" {
			want[[2]string{o.Namespace, o.node}]++
		}
	}
	wantSame(t, "tenants", want, got)
}

// A model is a database with what it should hold.
type model struct {
	*testing.T
	random *rand.Rand
	path   string
	// states holds every snapshot that was ever added, after an empty one.
	states    []state
	manifests map[int64]*snapshot.Manifest
	// readers holds those that are left. They stay open across all later writes.
	readers map[int64]*Snapshot
}

func (m *model) left() []int64 { return slices.Sorted(maps.Keys(m.readers)) }

func (m *model) add(s state) {
	saved, err := Save(m.Context(), m.path, s.source(m.random))
	if err != nil || saved.Number != int64(len(m.states)) {
		m.Fatalf("snapshot %d got the number %d (%v)", len(m.states), saved.Number, err)
	}
	m.states, m.manifests[saved.Number], m.readers[saved.Number] = append(m.states, s), saved.Manifest, at(m.T, m.path, saved.Number)
}

func (m *model) prune() {
	keep := Retention{Count: m.random.IntN(3), Age: time.Duration(1+m.random.IntN(60)) * time.Hour}
	for _, gone := range prune(m.T, m.path, PruneOptions{Keep: keep, Routine: m.random.IntN(2) == 0}).Removed {
		if _, err := readAll(m.Context(), m.readers[gone.Number]); !errors.Is(err, snapshot.ErrPruned) {
			m.Fatalf("reading @%d after it was pruned gave %v", gone.Number, err)
		}
		delete(m.readers, gone.Number)
	}
}

// question asks about one snapshot, through any reader.
func (m *model) question(number int64) {
	other := pickOne(m.random, m.left()...)
	viaOther, err := m.readers[other].At(m.Context(), number)
	check(m.T, err)
	r, s := pickOne[snapshot.Series](m.random, m.readers[number], viaOther, at(m.T, m.path, number)), m.states[number]
	wantContent(m.T, r, s.content())
	wantSame(m.T, "manifest", m.manifests[number], r.Manifest())
	wantExcept(m.T, r, m.readers[other], s.content(), m.states[other].content())
	s.wantTenants(m.T, r)
	for range 4 {
		s.wantList(m.T, r, randomQuery(m.random))
		s.wantPods(m.T, r, randomQuery(m.random), fields.ParseSelectorOrDie(pickOne(m.random, "", "spec.nodeName=", "spec.nodeName=n1,status.phase!=Failed")))
		m.wantLastChange(r, number, randomThing(m.random).Ref)
	}
}

// wantLastChange is exact unless the snapshot of the change has been pruned, or
// all that had an object which is gone.
func (m *model) wantLastChange(r snapshot.Series, number int64, ref snapshot.Ref) {
	got, err := r.LastChange(m.Context(), ref)
	check(m.T, err)
	key, change := ref.String(), number
	for change > 0 && m.states[change].things[key] == m.states[change-1].things[key] {
		change--
	}
	var earliest, latest int64
	for _, left := range m.left() {
		if _, had := m.states[left].things[key]; had && left <= number {
			earliest = min(left+1, change)
		}
		if latest < change {
			latest = left
		}
	}
	if got < earliest || got > latest {
		m.Fatalf("at @%d, %s last changed in %d, want %d to %d", number, ref, got, earliest, latest)
	}
}

func TestAnyHistoryAnswersAsItsModelDoes(t *testing.T) {
	for seed := range *histories {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			cluster := state{map[string]thing{}, content{}}
			m := model{
				T: t, random: rand.New(rand.NewPCG(seed, 7)), path: tempPath(t, "history.db"),
				states: []state{cluster}, manifests: map[int64]*snapshot.Manifest{}, readers: map[int64]*Snapshot{},
			}
			for range 14 {
				if len(m.readers) > 1 && m.random.IntN(3) == 0 {
					m.prune()
				} else {
					cluster = cluster.drift(m.random)
					m.add(cluster.glimpse(m.random))
				}
				m.question(pickOne(m.random, m.left()...))
			}
			for _, number := range m.left() {
				m.question(number)
			}
			wantIntact(t, m.path, m.left()...)
			wantOnlyFile(t, m.path)
		})
	}
}
