package store

import (
	"slices"
	"strings"
	"testing"
	"time"

	"cmt/snapshot"
	"cmt/store/internal/sqlfile"
)

func day(n int) time.Time { return epoch.AddDate(0, 0, n) }

func numbersOf(snapshots []snapshot.Meta) (numbers []int64) {
	for _, m := range snapshots {
		numbers = append(numbers, m.Number)
	}
	return numbers
}

func TestRetention(t *testing.T) {
	captured := func(n int) record { return record{Meta: snapshot.Meta{CapturedAt: day(n)}} }
	inferred := func(imported time.Time) record {
		return record{Meta: snapshot.Meta{CapturedAt: day(-300)}, timeInferred: true, addedBy: imported}
	}
	unordered := records{captured(1), {}, captured(10), captured(8), captured(2)}
	dumps := records{captured(1), captured(2), inferred(day(3)), inferred(day(50)), inferred(time.Time{})}
	for _, tc := range []struct {
		all  records
		keep Retention
		now  time.Time
		want []int64
	}{
		{unordered, Retention{Count: 2}, day(10), []int64{1, 2, 3}},
		{unordered, Retention{Count: 9}, day(10), nil},
		{unordered, Retention{Count: -1}, day(10), []int64{1, 2, 3, 4, 5}},
		{unordered, Retention{Age: 48 * time.Hour}, day(1000), []int64{1, 5}},
		{unordered, Retention{Age: 47 * time.Hour}, day(10), []int64{1, 4, 5}},
		{unordered, Retention{Age: time.Hour, Count: 1}, day(10), []int64{1, 4}},
		{unordered, Retention{Age: 24 * time.Hour}, day(3), []int64{1}}, // Two are from the future.
		// An import ages other imports, and no capture.
		{dumps, Retention{Age: 48 * time.Hour}, day(1000), []int64{3}},
		{records{inferred(day(1)), captured(2)}, Retention{Age: 24 * time.Hour}, day(9), nil},
		{records{inferred(day(1)), captured(3)}, Retention{Age: 24 * time.Hour}, day(9), []int64{1}},
	} {
		for i := range tc.all {
			tc.all[i].Number = int64(i + 1)
		}
		if got := numbersOf(tc.keep.expired(tc.all, tc.now)); !slices.Equal(got, tc.want) {
			t.Errorf("%+v on %v removes %v, want %v", tc.keep, tc.now, got, tc.want)
		}
	}
}

// taken describes a capture on some day. Each list is "[GROUP:]KIND[/NAMESPACE][=STATE[=REASON]]".
func taken(on int, lists string) snapshot.Manifest {
	m := snapshot.Manifest{Origin: snapshot.CaptureOrigin, CapturedAt: day(on), Cluster: snapshot.Cluster{ID: "a"}}
	for list := range strings.FieldsSeq(lists) {
		l := snapshot.Listing{State: snapshot.Complete}
		name, outcome, hasState := strings.Cut(list, "=")
		if hasState {
			state, reason, _ := strings.Cut(outcome, "=")
			l.State, l.Reason = snapshot.State(state), reason
		}
		if group, kind, hasGroup := strings.Cut(name, ":"); hasGroup {
			l.Group, name = group, kind
		}
		l.Kind, l.Namespace, _ = strings.Cut(name, "/")
		m.Coverage = append(m.Coverage, l)
	}
	return m
}

func TestPruneSparesWhatNothingReplaces(t *testing.T) {
	type manifests = []snapshot.Manifest
	const whole, denied = "Pod Node", "Pod=forbidden Node"
	of := func(cluster snapshot.Cluster, m snapshot.Manifest) snapshot.Manifest {
		m.Cluster = cluster
		return m
	}
	dump := func(on int, lists string) snapshot.Manifest {
		m := of(snapshot.Cluster{}, taken(on, lists))
		m.Origin = "kubectl"
		return m
	}
	anonymized := taken(1, whole)
	anonymized.Anonymized = true
	for name, tc := range map[string]struct {
		added  manifests
		spared []int64
	}{
		"the same again":      {manifests{taken(1, whole), taken(2, whole), taken(2, whole)}, nil},
		"an old dump":         {manifests{taken(5, whole), taken(6, whole), dump(1, "")}, []int64{2}},
		"an old capture":      {manifests{taken(5, whole), taken(6, whole), taken(1, whole)}, []int64{2}},
		"a new dump":          {manifests{taken(1, whole), dump(2, whole)}, []int64{1}},
		"dumps out of order":  {manifests{dump(2, "Pod"), dump(1, "Pod")}, []int64{1}},
		"a smaller dump":      {manifests{dump(1, whole), dump(2, "Pod")}, []int64{1}},
		"a dump, a capture":   {manifests{dump(1, "Pod Widget"), taken(2, whole)}, nil},
		"rights lost":         {manifests{taken(1, whole), taken(2, whole), taken(3, denied), taken(4, denied)}, []int64{2}},
		"rights regained":     {manifests{taken(1, whole), taken(2, denied), taken(3, whole)}, nil},
		"never complete":      {manifests{taken(1, denied), taken(2, denied), taken(3, "Pod=forbidden Node=failed")}, []int64{2}},
		"a new broken API":    {manifests{taken(1, whole), taken(2, whole+" m:=failed")}, []int64{1}},
		"an API breaks":       {manifests{taken(1, denied+" m:Usage"), taken(2, denied+" m:=failed")}, []int64{1}},
		"a type is gone":      {manifests{taken(1, whole+" w:Widget"), taken(2, whole)}, nil},
		"a type is unused":    {manifests{taken(1, "w:Widget"), taken(2, "Pod/a w:Gear/a"), taken(3, "Pod/a")}, []int64{1}},
		"a type is left out":  {manifests{taken(1, whole), taken(2, "Pod Node=not-taken")}, []int64{1}},
		"namespaces":          {manifests{taken(1, "Pod"), taken(2, "Pod/a"), taken(3, "Pod/a"), taken(4, "Pod/b")}, []int64{1, 3}},
		"wider":               {manifests{taken(1, "Pod/a"), taken(2, "Pod=filtered=x"), taken(3, "Pod")}, nil},
		"selectors":           {manifests{taken(1, "Pod=filtered=x"), taken(2, "Pod=filtered=y"), taken(3, "Pod=filtered=y")}, []int64{1}},
		"a tenant moves":      {manifests{taken(1, denied+" Pod/a"), taken(2, denied+" Pod/b")}, nil},
		"a tenant locked out": {manifests{taken(1, denied+" Pod/a"), taken(2, denied)}, []int64{1}},
		"an anonymized copy":  {manifests{taken(1, whole), anonymized}, []int64{1}},
		"a wrong clock":       {manifests{taken(99999, whole), taken(99998, whole), taken(99997, denied)}, []int64{2}},
		"two clusters": {
			manifests{taken(1, whole), taken(2, whole), of(snapshot.Cluster{ID: "b"}, taken(3, whole))}, []int64{2},
		},
		"two addresses": {
			manifests{of(snapshot.Cluster{Server: "a"}, taken(1, whole)), of(snapshot.Cluster{Server: "b"}, taken(2, whole))}, []int64{1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			path, last := tempPath(t, "s.db"), int64(len(tc.added))
			for _, m := range tc.added {
				_, err := SaveAnyCluster(t.Context(), path, content{}.source(m))
				check(t, err)
			}
			opts := PruneOptions{Keep: Retention{Count: 1}}
			wantSame(t, "spared", tc.spared, numbersOf(prune(t, path, opts).Spared))
			wantIntact(t, path, append(tc.spared, last)...)
			opts.Force = true
			prune(t, path, opts)
			wantIntact(t, path, last)
		})
	}
}

func TestOldImportsPushOutNoNewerCapture(t *testing.T) {
	path := tempPath(t, "s.db")
	for _, on := range []int{7, 8, 9, 1, 2} {
		_, err := Save(t.Context(), path, content{}.source(taken(on, "Pod")))
		check(t, err)
	}
	prune(t, path, PruneOptions{Keep: Retention{Count: 2}})
	wantIntact(t, path, 2, 3, 4, 5)
}

func TestAnImportOfUnknownDateAgesFromTheNext(t *testing.T) {
	path := tempPath(t, "s.db")
	add := func(m snapshot.Manifest) {
		_, err := Save(t.Context(), path, content{}.source(m))
		check(t, err)
	}
	add(snapshot.Manifest{CapturedAt: day(1), TimeInferred: true})
	add(snapshot.Manifest{CapturedAt: day(100)})
	forge(t, path, sqlfile.Manifests, replacing(`"addedAt"`, `"unknown"`)) // as the first release wrote it
	hour, instant := PruneOptions{Keep: Retention{Age: time.Hour}}, PruneOptions{Keep: Retention{Age: 1}}
	wantSame(t, "removed", []int64(nil), numbersOf(prune(t, path, instant).Removed))

	add(snapshot.Manifest{CapturedAt: day(100)})
	add(snapshot.Manifest{CapturedAt: time.Now().Add(time.Minute)})
	wantSame(t, "removed", []int64{2, 3}, numbersOf(prune(t, path, hour).Removed))
	wantSame(t, "removed", []int64{1}, numbersOf(prune(t, path, instant).Removed))
}

func TestADamagedManifestReplacesNothingAndCanBePruned(t *testing.T) {
	path := tempPath(t, "s.db")
	for on := range 3 {
		_, err := Save(t.Context(), path, content{}.source(taken(on, "Pod")))
		check(t, err)
	}
	tamper(t, path, "UPDATE manifest SET checksum = 0 WHERE id IN (1, 3)")
	pruned := prune(t, path, PruneOptions{Keep: Retention{Count: 1}})
	wantSame(t, "removed", []int64{1}, numbersOf(pruned.Removed))
}
