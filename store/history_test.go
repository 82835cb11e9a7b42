package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/snapshot"
	"cmt/snapshot/bundle"
	"cmt/store/internal/sqlfile"
)

var epoch = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

func prune(t *testing.T, path string, opts PruneOptions) Pruned {
	t.Helper()
	pruned, err := Prune(t.Context(), path, opts)
	check(t, err)
	return pruned
}

func wantIntact(t *testing.T, path string, numbers ...int64) {
	t.Helper()
	v, err := Verify(t.Context(), path, bundle.Options{})
	if err != nil || !v.Intact || !slices.Equal(v.Whole, numbers) {
		t.Fatalf("got %+v, %v; want the snapshots %v, intact", v, err, numbers)
	}
}

func at(t *testing.T, path string, number int64) *Snapshot {
	t.Helper()
	return open(t, fmt.Sprintf("%s@%d", path, number))
}

func wantExcept(t *testing.T, s snapshot.Series, other snapshot.Reader, mine, theirs content) {
	t.Helper()
	var want, got []string
	for key, value := range mine {
		if strings.Contains(key, " ") && theirs[key] != value {
			want = append(want, key)
		}
	}
	entries, err := s.Except(t.Context(), other)
	check(t, err)
	for _, e := range entries {
		got = append(got, e.String())
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Fatalf("Except (-want +got):\n%s", diff)
	}
}

func TestSeries(t *testing.T) {
	pods := func(values ...string) content {
		c := content{}
		for i, value := range values {
			if value != "" {
				c.with("Pod", "x", fmt.Sprint("p", i), `},"v":"`+value+`"`)
			}
		}
		return c
	}
	// p0 stays, p1 changes and changes back, p2 goes and p3 comes.
	all := []content{pods("a", "a", "a"), pods("a", "b", "a"), pods("a", "a", "", "a"), pods("a", "a", "", "a")}
	path, elsewhere := tempPath(t, "s.db"), tempPath(t, "other.db")
	for _, c := range all {
		save(t, path, c)
	}
	save(t, elsewhere, all[1])

	latest := open(t, path)
	for i, want := range [][]int64{{1, 1, 1, 0}, {1, 2, 1, 0}, {1, 3, 3, 3}, {1, 3, 3, 3}} {
		s, err := latest.At(t.Context(), int64(i+1))
		check(t, err)
		wantContent(t, s, all[i])
		if past, err := snapshot.Past(t.Context(), s); err != nil || len(past) != i+1 {
			t.Errorf("the past of @%d is %v (%v)", i+1, past, err)
		}
		for p, want := range want {
			got, err := s.LastChange(t.Context(), snapshot.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "x", Name: fmt.Sprint("p", p)})
			if err != nil || got != want {
				t.Errorf("at @%d, p%d last changed in %d, want %d (%v)", i+1, p, got, want, err)
			}
		}
		wantExcept(t, latest, s, all[3], all[i])
		wantExcept(t, open(t, elsewhere), s, all[1], all[i])
		wantExcept(t, latest, struct{ snapshot.Reader }{s}, all[3], nil)
	}
}

func TestAReaderOutlivesThePruningOfWhatItDoesNotHave(t *testing.T) {
	path, ctx := tempPath(t, "s.db"), t.Context()
	gone := snapshot.Ref{APIVersion: "v1", Kind: "Secret", Name: "gone"}
	save(t, path, sample().with(gone.Kind, "", gone.Name, "}"))
	save(t, path, sample())
	s := open(t, path)
	save(t, path, content{})
	later, err := s.At(ctx, 3)
	check(t, err)
	wantExcept(t, s, later, sample(), nil)
	s = at(t, path, 2)
	prune(t, path, PruneOptions{Keep: Retention{Count: 2}})
	entries, err := s.List(ctx, snapshot.Query{Kind: gone.GroupKind()})
	if last, otherErr := s.LastChange(ctx, gone); len(entries) > 0 || last != 0 || err != nil || otherErr != nil {
		t.Errorf("got %v, and a last change in %d (%v, %v)", entries, last, err, otherErr)
	}
}

func TestPruneErasesAndGivesSpaceBack(t *testing.T) {
	const mark = "only-in-the-first"
	random := rand.New(rand.NewPCG(3, 4))
	first := sample()
	for i := range 600 {
		noise := fmt.Sprintf("%s-%x", mark, random.Uint64())
		// The names fall between those that stay, and so share their blocks.
		first.with("Pod", "shop", fmt.Sprintf("web-%d-%s", i/2, noise), fmt.Sprintf(
			`,"labels":{"a":%[1]q},"ownerReferences":[{"uid":%[1]q}],"managedFields":[%[1]q]},"spec":{"nodeName":%[1]q}`, noise))
	}
	first.with(mark, mark, "x", "}")
	first["logs/shop/"+mark+"/app/current.log"] = mark
	path := tempPath(t, "s.db")
	save(t, path, first)
	save(t, path, sample())
	before, opts := readBytes(t, path), PruneOptions{Keep: Retention{Count: 1}, DryRun: true}
	if p := prune(t, path, opts); len(p.Removed) != 1 || readBytes(t, path) != before {
		t.Fatalf("a dry run changed the file, or would remove %v", p.Removed)
	}

	opts.DryRun, opts.Routine = false, true
	if size, alone := prune(t, path, opts).BytesAfter, len(readBytes(t, sampleDatabase(t))); size > int64(alone)*5/4 {
		t.Errorf("the file has %d bytes, and one with only that snapshot %d", size, alone)
	}
	if n := strings.Count(readBytes(t, path), mark); n > 0 {
		t.Errorf("the file still holds pruned text %d times", n)
	}
	s := open(t, path)
	wantNoValueWith(t, s, mark)
	wantContent(t, s, sample())
	wantIntact(t, path, 2)
}

func TestRoutinePruneOfALargeFileErasesWithoutRewriting(t *testing.T) {
	// Noise does not compress, and so is in the file as it is.
	noise := make([]byte, sqlfile.QuickToRewrite+100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	stays, goes := string(noise[:sqlfile.QuickToRewrite]), string(noise[sqlfile.QuickToRewrite:])
	path := tempPath(t, "s.db")
	save(t, path, content{"stays": stays, "goes": goes})
	save(t, path, content{"stays": stays})
	excerpt := goes[50_000:50_032]
	if !strings.Contains(readBytes(t, path), excerpt) {
		t.Fatal("the excerpt is not in the file to begin with")
	}
	pruned := prune(t, path, PruneOptions{Keep: Retention{Count: 1}, Routine: true})
	if pruned.BytesAfter != pruned.BytesBefore || strings.Contains(readBytes(t, path), excerpt) {
		t.Errorf("the file was rewritten, or still holds what was pruned: %+v", pruned)
	}
}

func TestAReaderIsToldOfThePruningOfItsSnapshot(t *testing.T) {
	path, ctx := sampleDatabase(t), t.Context()
	s := open(t, path)
	entries, err := s.List(ctx, snapshot.Query{Kind: snapshot.PodKind, Name: "web-7"})
	check(t, err)
	later := sample().with("Pod", "shop", "web-7", "}")
	delete(later, "logs/shop/web-0/app/current.log")
	save(t, path, later)
	kept := open(t, path)
	prune(t, path, PruneOptions{Keep: Retention{Count: 1}})

	second := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"List":       second(s.List(ctx, snapshot.Query{Kind: snapshot.PodKind})),
		"List some":  second(s.List(ctx, snapshot.Query{Kind: snapshot.PodKind, Labels: labels.SelectorFromSet(labels.Set{"app": "web"})})),
		"Pods":       second(s.Pods(ctx, snapshot.Query{Name: "web-7"}, nil)),
		"Load":       second(snapshot.LoadOne(ctx, s, entries[0], snapshot.Whole)),
		"Load lean":  second(snapshot.LoadOne(ctx, s, entries[0], snapshot.Lean)),
		"Files":      second(s.Files(ctx, "")),
		"ReadFile":   second(s.ReadFile(ctx, "logs/shop/web-0/app/current.log")),
		"History":    second(s.History(ctx)),
		"LastChange": second(s.LastChange(ctx, entries[0].Ref)),
		"Except":     second(s.Except(ctx, kept)),
		"Except it":  second(kept.Except(ctx, s)),
		"At":         second(kept.At(ctx, 1)),
	} {
		if !errors.Is(err, snapshot.ErrPruned) || !strings.Contains(err.Error(), path+": snapshot @1 was pruned") {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
	wantContent(t, kept, later)
}

func TestReadersDoNotWaitForAWriteUnderWay(t *testing.T) {
	path := sampleDatabase(t)
	db, err := sqlfile.Open(path, sqlfile.ForWriting)
	check(t, err)
	defer db.Close()
	tx, err := db.Transaction(t.Context())
	check(t, err)
	defer tx.Rollback()
	_, err = tx.Exec("UPDATE block_bodies SET data = zeroblob(2000000)") // several times SQLite's cache
	check(t, err)
	impatient, err := sqlfile.OpenChecked(t.Context(), path, "mode=ro")
	check(t, err)
	s, err := openSnapshot(t.Context(), impatient, "")
	check(t, err)
	defer s.Close()
	wantContent(t, s, sample())
}

func TestADatabaseHoldsOneCluster(t *testing.T) {
	path := tempPath(t, "s.db")
	for i, step := range []struct {
		id      string
		save    func(context.Context, string, snapshot.Source) (Saved, error)
		refused bool
	}{
		{"", Save, false}, {"a", Save, false}, {"", Save, false}, {"b", Save, true}, {"a", Save, false},
		{"b", SaveAnyCluster, false}, {"b", Save, false}, {"a", Save, true},
	} {
		before, _ := os.ReadFile(path)
		_, err := step.save(t.Context(), path, content{}.source(snapshot.Manifest{Cluster: snapshot.Cluster{ID: step.id}}))
		if !step.refused {
			check(t, err)
		} else if !errors.Is(err, ErrOtherCluster) || readBytes(t, path) != string(before) {
			t.Errorf("step %d changed the file, or gave the error %v", i, err)
		}
	}
	wantOnlyFile(t, path)
}

func TestAJournalThatOutlivedItsDatabaseIsNotPlayedBack(t *testing.T) {
	path := killedMidWrite(t)
	check(t, os.Remove(path))
	want := content{}.with("Node", "", "new", "}")
	save(t, path, want)
	wantContent(t, open(t, path), want)
	wantIntact(t, path, 1)
	wantOnlyFile(t, path)
}

func TestPruneErasesTheLosersAmongDuplicates(t *testing.T) {
	const mark = "only-in-the-first"
	path := tempPath(t, "s.db")
	kept := content{}.with("Pod", "x", "a", "}").with("Pod", "x", "b", "}")
	_, err := Save(t.Context(), path, func(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		check(t, write(w, "Pod x/a", content{}.with("Pod", "x", "a", `,"uid":"`+mark+`"}`)["Pod x/a"]))
		return kept.source(snapshot.Manifest{})(ctx, w)
	})
	check(t, err)
	save(t, path, kept)
	prune(t, path, PruneOptions{Keep: Retention{Count: 1}})
	wantNoValueWith(t, open(t, path), mark)
	wantContent(t, open(t, path), kept)
}

func wantNoValueWith(t *testing.T, s *Snapshot, text string) {
	t.Helper()
	for in := range sqlfile.Tables {
		for id, data := range valuesOf(t, s.db, in) {
			if strings.Contains(data, text) {
				t.Errorf("%s %d still holds %q", in, id, text)
			}
		}
	}
}
