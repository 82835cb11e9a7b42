package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sync/errgroup"

	"cmt/snapshot"
	"cmt/store/internal/sqlfile"
)

func TestNothingIsLostInAnyFormat(t *testing.T) {
	manifest := snapshot.Manifest{
		Name: "monday", Origin: snapshot.CaptureOrigin, CapturedAt: time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC),
		Cluster:   snapshot.Cluster{ID: "id", Context: "lab", Namespace: "shop"},
		Coverage:  snapshot.Coverage{{Kind: "Pod", Resource: "pods", State: snapshot.Complete, ResourceVersion: "7"}},
		Problems:  []snapshot.Problem{{File: "logs/shop/web-2/app/current.log", Message: "gone"}},
		Redaction: &snapshot.Redaction{KeyID: "k", Removed: map[string]int{"logs": 1}},
	}
	src := sample().source(manifest)
	manifest.Kinds = []snapshot.KindCount{{Version: "v1", Kind: "Node", Count: 1}, {Version: "v1", Kind: "Pod", Namespaced: true, Count: 300}}

	// Each is made from the one before.
	for _, name := range []string{"odd ?#% name@2.db", "s.tar.gz", "s.tar.zst", "s.tar", "again.db"} {
		path := tempPath(t, name)
		_, err := Save(t.Context(), path, src)
		check(t, err)
		wantOnlyFile(t, path)
		info, err := os.Stat(path)
		check(t, err)
		if info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
		s := open(t, path)
		wantContent(t, s, sample())
		if diff := cmp.Diff(&manifest, s.Manifest(), cmpopts.EquateEmpty(), cmpopts.IgnoreFields(manifest, "Checksum")); diff != "" {
			t.Errorf("manifest of %s (-want +got):\n%s", name, diff)
		}
		src = Read(path, Options{})
	}
}

func TestTarballIsReproducible(t *testing.T) {
	a, b := tempPath(t, "a.tar.gz"), tempPath(t, "b.tar.gz")
	save(t, a, sample())
	save(t, b, sample())
	if readBytes(t, a) != readBytes(t, b) {
		t.Error("the same snapshot gave different tarballs")
	}
}

func TestOnlyChangesAreStored(t *testing.T) {
	path := tempPath(t, "s.db")
	changed := sample().with("Pod", "shop", "web-7", "}")
	changed["logs/shop/web-0/app/previous.log"] = changed["logs/shop/web-0/app/current.log"]
	for _, c := range []content{sample(), sample(), changed} {
		save(t, path, c)
	}
	db, bodies := open(t, path).db, 0
	for _, data := range valuesOf(t, db, sqlfile.Bodies) {
		bodies += strings.Count(data, "\n")
	}
	if contents := len(valuesOf(t, db, sqlfile.Contents)); bodies != 301+1 || contents != 3 {
		t.Errorf("stored %d bodies and %d contents, want 302 and 3", bodies, contents)
	}
}

func TestTheNewerDuplicateWins(t *testing.T) {
	s, err := InMemory(t.Context(), func(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		var errs []error
		for _, o := range [][2]string{
			{"a", `,"resourceVersion":"10"},"won":true`}, {"a", `,"resourceVersion":"9"}`},
			{"b", `}`}, {"b", `},"won":true`},
		} {
			for key, value := range (content{}).with("Pod", "x", o[0], o[1]) {
				errs = append(errs, write(w, key, value))
			}
		}
		return &snapshot.Manifest{}, errors.Join(errs...)
	})
	check(t, err)
	defer s.Close()
	wantContent(t, s, content{}.with("Pod", "x", "a", `,"resourceVersion":"10"},"won":true`).with("Pod", "x", "b", `},"won":true`))
	if got := s.Manifest().Objects(); got != 2 {
		t.Errorf("counted %d objects, want 2", got)
	}
}

func TestAFailedSourceChangesNothing(t *testing.T) {
	for _, name := range []string{"s.db", "s.tar.gz"} {
		path := tempPath(t, name)
		save(t, path, sample())
		before := readBytes(t, path)
		for _, dest := range []string{path, path + ".new.db"} {
			_, err := Save(t.Context(), dest, func(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
				_, err := sample().source(snapshot.Manifest{})(ctx, w)
				return nil, errors.Join(err, errors.New("the cluster went away"))
			})
			wantError(t, err, "went away")
		}
		wantOnlyFile(t, path)
		if readBytes(t, path) != before {
			t.Errorf("%s changed", name)
		}
	}
}

func TestSaveRefusesToDestroy(t *testing.T) {
	foreign := tempPath(t, "other.db")
	check(t, os.WriteFile(foreign, nil, 0o600))
	tamper(t, foreign, "CREATE TABLE precious (x)")
	notes, bundle := tempPath(t, "notes.db"), tempPath(t, "bundle.tar.gz")
	check(t, errors.Join(os.WriteFile(notes, []byte("notes"), 0o600), os.WriteFile(bundle, []byte("bundle"), 0o600)))
	for _, path := range []string{foreign, notes, bundle} {
		before := readBytes(t, path)
		_, err := Save(t.Context(), path, sample().source(snapshot.Manifest{}))
		if wantError(t, err, path, "is not a"); readBytes(t, path) != before {
			t.Errorf("%s changed", path)
		}
	}
}

func TestAnEmptyFileBecomesADatabase(t *testing.T) {
	path := tempPath(t, "mktemp")
	check(t, os.WriteFile(path, nil, 0o644))
	save(t, path, sample())
	wantContent(t, open(t, path), sample())
}

func TestWritersAndReadersAtOnce(t *testing.T) {
	path := tempPath(t, "s.db")
	var writers errgroup.Group
	contents, numbers := make([]content, 4), make([]int64, 4)
	for i := range contents {
		contents[i] = sample().with("ConfigMap", "shop", fmt.Sprint("writer-", i), "}")
		writers.Go(func() error {
			saved, err := Save(t.Context(), path, contents[i].source(snapshot.Manifest{}))
			if numbers[i] = saved.Number; err != nil {
				return err
			}
			s, err := Open(t.Context(), fmt.Sprintf("%s@%d", path, saved.Number), Options{})
			if err != nil {
				return err
			}
			defer s.Close()
			got, err := readAll(t.Context(), s)
			if err == nil && !maps.Equal(got, contents[i]) {
				err = fmt.Errorf("snapshot %d is not what writer %d saved", saved.Number, i)
			}
			return err
		})
	}
	check(t, writers.Wait())
	if slices.Sort(numbers); !slices.Equal(numbers, []int64{1, 2, 3, 4}) {
		t.Errorf("the snapshots are numbered %v", numbers)
	}
	wantOnlyFile(t, path)
}

func TestASlowSourceHoldsNoLock(t *testing.T) {
	path := tempPath(t, "s.db")
	save(t, path, sample())
	slow, err := Save(t.Context(), path, func(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		m, err := sample().source(snapshot.Manifest{})(ctx, w)
		wantContent(t, open(t, path), sample())
		save(t, path, content{})
		return m, err
	})
	if err != nil || slow.Number != 3 {
		t.Errorf("the slow snapshot is number %d, want 3 (%v)", slow.Number, err)
	}
}

func TestDuplicatesInTwoVersions(t *testing.T) {
	ingress := func(apiVersion string, resourceVersion int) string {
		return fmt.Sprintf(`{"apiVersion":%q,"kind":"Ingress","metadata":{"name":"a","resourceVersion":"%d"}}`, apiVersion, resourceVersion)
	}
	const beta, stable = "extensions/v1beta1", "networking.k8s.io/v1"
	for _, tc := range []struct{ first, second, version string }{
		{ingress(beta, 1), ingress(stable, 1), "v1"},
		{ingress(stable, 1), ingress(beta, 1), "v1beta1"},
		{ingress(beta, 1), ingress(stable, 2), "v1"},
	} {
		s, err := InMemory(t.Context(), func(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
			return &snapshot.Manifest{}, errors.Join(write(w, "Ingress a", tc.first), write(w, "Ingress a", tc.second))
		})
		check(t, err)
		defer s.Close()
		wantContent(t, s, content{"Ingress a": tc.second})
		wantSame(t, "kinds", []snapshot.KindCount{{Group: "networking.k8s.io", Version: tc.version, Kind: "Ingress", Count: 1}}, s.Manifest().Kinds)
	}
}

func TestWhatCouldNotBeReadIsNotStored(t *testing.T) {
	huge := make([]byte, sqlfile.MaxValueBytes+1) // never touched, and so it takes no memory
	for _, src := range []snapshot.Source{
		func(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
			return &snapshot.Manifest{}, w.WriteFile(snapshot.File{Name: "huge", Data: huge})
		},
		func(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
			return &snapshot.Manifest{}, w.WriteObject(snapshot.Object{JSON: huge})
		},
		content{}.source(snapshot.Manifest{Origin: strings.Repeat("x", snapshot.MaxManifestBytes)}),
	} {
		path := tempPath(t, "s.db")
		_, err := Save(t.Context(), path, src)
		wantError(t, err, "larger than")
		if _, err := os.Stat(path); err == nil {
			t.Error("a database was written")
		}
	}
	var tx sqlfile.Tx
	tx.PutIndex(sqlfile.FileLists, logListID, huge)
	wantError(t, tx.Err, "file_list", "prune")
}

func TestPlainTablesReplaceNoDatabase(t *testing.T) {
	path := sampleDatabase(t)
	_, err := SavePlain(t.Context(), path, content{}.source(snapshot.Manifest{}))
	wantError(t, err, path, "exists")
	wantContent(t, open(t, path), sample())
}

func TestALinkToADatabase(t *testing.T) {
	killed, link := killedMidWrite(t), tempPath(t, "link.db")
	check(t, os.Symlink(killed, link))
	if !sqlfile.HasSideFile(link, "-journal") {
		t.Error("the journal beside the link's target was not found")
	}
	save(t, link, content{})
	wantIntact(t, killed, 1, 2)

	check(t, os.Remove(killed))
	_, err := Save(t.Context(), link, content{}.source(snapshot.Manifest{}))
	wantError(t, err, link, "a link to a file that does not exist")
}
