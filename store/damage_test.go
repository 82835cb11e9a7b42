package store

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
	"cmt/snapshot/bundle"
	"cmt/store/internal/block"
)

// answers is what can be asked of one snapshot.
type answers struct {
	// These have checksums of their own.
	manifest *snapshot.Manifest
	bodies   []string
	// These come from the index.
	files []string
	pods  [][]snapshot.Pod
}

func ask(ctx context.Context, source string) (a answers, err error) {
	s, err := Open(ctx, source, Options{})
	if err != nil {
		return a, err
	}
	defer s.Close()
	all, err := readAll(ctx, s)
	if err != nil {
		return a, err
	}
	for key, value := range all {
		if strings.Contains(key, " ") && strings.HasPrefix(value, `{"apiVersion"`) {
			a.bodies = append(a.bodies, value)
		} else {
			a.files = append(a.files, key+value)
		}
	}
	slices.Sort(a.bodies)
	slices.Sort(a.files)
	for _, q := range []snapshot.Query{
		{}, {Namespaces: []string{"shop"}}, {Owners: []types.UID{"rs"}}, {Labels: labels.SelectorFromSet(labels.Set{"app": "web"})},
	} {
		pods, err := s.Pods(ctx, q, nil)
		if err != nil {
			return a, err
		}
		a.pods = append(a.pods, pods)
	}
	a.manifest = s.Manifest()
	return a, nil
}

func smallSample() content {
	c := sample()
	for i := 60; i < 300; i++ {
		delete(c, fmt.Sprint("Pod shop/web-", i))
	}
	return c
}

// harm flips a bit of a byte that is in use, wipes a sector or cuts data short.
func harm(random *rand.Rand, original string) (data []byte, how string) {
	data = []byte(original)
	at := random.IntN(len(data))
	for data[at] == 0 {
		at = random.IntN(len(data))
	}
	switch random.IntN(8) {
	case 0:
		return data[:at], fmt.Sprint("cut at ", at)
	case 1:
		clear(data[at&^511 : min(len(data), at&^511+512)])
		return data, fmt.Sprint("wiped at ", at)
	}
	data[at] ^= 1 << random.IntN(8)
	return data, fmt.Sprint("flipped at ", at)
}

// Verify calls no snapshot whole that gives any other answer than before. With an
// imprint, a reader gives the right answer or an error. Without, the index can
// mislead it, but no object comes back altered.
func TestRandomDamageToADatabase(t *testing.T) {
	t.Run("with an imprint", func(t *testing.T) { testRandomDamage(t, true) })
	t.Run("without", func(t *testing.T) { testRandomDamage(t, false) })
}

func testRandomDamage(t *testing.T, imprinted bool) {
	t.Helper()
	path, ctx := tempPath(t, "s.db"), t.Context()
	save(t, path, smallSample())
	save(t, path, smallSample().with("Pod", "shop", "web-7", "}"))
	if !imprinted {
		tamper(t, path, "")
	}
	original := readBytes(t, path)
	want := map[int64]answers{}
	for _, number := range []int64{1, 2} {
		var err error
		want[number], err = ask(ctx, fmt.Sprint(path, "@", number))
		check(t, err)
	}
	stored := sets.New(slices.Concat(want[1].bodies, want[2].bodies)...)

	random, outcomes := rand.New(rand.NewPCG(5, 6)), map[string]int{}
	for range *trials {
		data, how := harm(random, original)
		check(t, os.WriteFile(path, data, 0o600))
		v, _ := Verify(ctx, path, bundle.Options{})
		number := 1 + random.Int64N(2)
		got, err := ask(ctx, fmt.Sprint(path, "@", number))
		outcome := "right"
		switch {
		case err != nil:
			outcome = "refused"
			wantError(t, err, path)
		case reflect.DeepEqual(got, want[number]), v.Intact && cmp.Equal(got, want[number], cmp.AllowUnexported(got), cmpopts.EquateEmpty()):
		case imprinted || !reflect.DeepEqual(got.manifest, want[number].manifest) || !stored.HasAll(got.bodies...):
			t.Errorf("%s: @%d gives a wrong answer", how, number)
		default:
			outcome = "misled by the index"
		}
		if outcomes[outcome]++; outcome != "right" && (v.Intact || slices.Contains(v.Whole, number)) {
			t.Errorf("%s: a reader of @%d is %s (%v), but Verify gives %+v", how, number, outcome, err, v)
		}
		_, saveErr := Save(ctx, path, content{}.source(snapshot.Manifest{}))
		_, pruneErr := Prune(ctx, path, PruneOptions{Keep: Retention{Count: 1}})
		for _, err := range []error{saveErr, pruneErr} {
			if err != nil || imprinted && outcome != "right" {
				wantError(t, err, path)
			}
		}
	}
	if t.Log(outcomes); outcomes["refused"] == 0 || outcomes["right"] == 0 {
		t.Error("the damage was all of one sort")
	}
}

var trials = flag.Int("damage-trials", 40, "how often to damage each file")

// A checksum that fails speaks for itself, so the rest can still be read.
func TestADamagedLogCostsOnlyThatLog(t *testing.T) {
	const log = "logs/shop/web-0/app/current.log"
	path := sampleDatabase(t)
	stored := string(block.Seal([]byte(sample()[log])).Data)
	check(t, os.WriteFile(path, []byte(strings.Replace(readBytes(t, path), stored, "x"+stored[1:], 1)), 0o600))
	s := open(t, path)
	_, err := s.ReadFile(t.Context(), log)
	wantError(t, err, path, log, "checksum")
	if pods, err := s.Pods(t.Context(), snapshot.Query{}, nil); len(pods) != 300 {
		t.Errorf("found %d pods, want 300 (%v)", len(pods), err)
	}
}

func TestRandomDamageToATarball(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, name := range []string{"s.tar.gz", "s.tar.zst", "s.tar"} {
		path := tempPath(t, name)
		save(t, path, smallSample())
		wantIntact(t, path, 1)
		original, found := readBytes(t, path), 0
		for range *trials / 3 {
			data, how := harm(random, original)
			check(t, os.WriteFile(path, data, 0o600))
			if v, err := Verify(t.Context(), path, bundle.Options{}); err != nil || !v.Intact {
				found++
			} else if got, err := readAll(t.Context(), open(t, path)); err != nil || !reflect.DeepEqual(got, smallSample()) {
				t.Errorf("%s, %s: Verify finds nothing, but the content differs (%v)", name, how, err)
			}
		}
		if found == 0 {
			t.Errorf("%s: no damage was found", name)
		}
	}
}

func TestVerifyTellsInheritedDamageFromNew(t *testing.T) {
	for _, name := range []string{"s.db", "s.tar.gz"} {
		path := tempPath(t, name)
		_, err := Save(t.Context(), path, sample().source(snapshot.Manifest{Problems: []snapshot.Problem{{File: "a", Message: "cut \xff", Damage: true}}}))
		check(t, err)
		wantIntact(t, path, 1)
	}
}

func TestVerifyNamesTheSnapshotsThatAreHit(t *testing.T) {
	for _, tc := range []struct {
		statements, problem string
		damaged             []int64
	}{
		{"UPDATE block SET managed_checksum = 0 WHERE id = (SELECT max(id) FROM block)", "checksum does not match", []int64{2, 3}},
		{"UPDATE version SET created = 1 WHERE removed = 2", "index is wrong about Pod shop/web-7", []int64{1}},
		{"UPDATE version SET removed = 3 WHERE removed = 2", "@2 has 62 objects, and was written with 61", []int64{2}},
		{"UPDATE pod SET node = 'n0' WHERE id = (SELECT max(id) FROM pod)", "index is wrong about Pod shop/web-7", []int64{2, 3}},
		{"UPDATE labelset SET value = replace(value, 'web', 'wet')", "index is wrong about Pod", []int64{1, 2, 3}},
		{"UPDATE file SET name = 'x' WHERE name LIKE 'openapi%'", "@1 do not match the checksum", []int64{1, 2, 3}},
		{"DELETE FROM content", "current.log: checksum does not match", []int64{1, 2, 3}},
		{"UPDATE snapshot SET name = 'x' WHERE id = 3", "name or time of @3", []int64{3}},
		{"UPDATE snapshot SET checksum = 0 WHERE id = 2", "@2: the manifest", []int64{2}},
		{"DROP TABLE file", "no such table: file", nil},
	} {
		path := tempPath(t, "s.db")
		save(t, path, smallSample())
		for range 2 {
			save(t, path, smallSample().with("Pod", "shop", "web-7", "}"))
		}
		tamper(t, path, tc.statements)
		v, err := Verify(t.Context(), path, bundle.Options{})
		if err != nil || v.Intact || !slices.Equal(v.Damaged, tc.damaged) || !strings.Contains(strings.Join(v.Problems, "\n"), tc.problem) {
			t.Errorf("%s: got %+v, %v; want %q in %v", tc.statements, v, err, tc.problem, tc.damaged)
		}
	}
}

func TestADatabaseFromAStranger(t *testing.T) {
	const endless = "(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n)"
	for _, statements := range []string{
		"DROP TABLE snapshot; CREATE VIEW snapshot AS SELECT " + endless + " id, '' name, '' captured_at",
		"CREATE VIEW pragma_application_id AS SELECT " + endless,
		"CREATE TRIGGER t AFTER INSERT ON snapshot BEGIN DELETE FROM version; END",
		"CREATE VIRTUAL TABLE json_each USING fts5(value)",
		"ALTER TABLE kind RENAME kind TO old; ALTER TABLE kind ADD kind aS /* */ (hex(zeroblob(400000000)))",
	} {
		path := sampleDatabase(t)
		tamper(t, path, statements)
		before := readBytes(t, path)
		_, openErr := Open(t.Context(), path, Options{})
		_, saveErr := Save(t.Context(), path, content{}.source(snapshot.Manifest{}))
		_, pruneErr := Prune(t.Context(), path, PruneOptions{Keep: Retention{Count: 1}})
		_, verifyErr := Verify(t.Context(), path, bundle.Options{})
		for _, err := range []error{openErr, saveErr, pruneErr, verifyErr} {
			wantError(t, err, path, "will not run")
		}
		if readBytes(t, path) != before {
			t.Errorf("%s: the file changed", statements)
		}
	}
}

func TestValuesFromAStranger(t *testing.T) {
	reseal := func(table, checksum, data, text string) string {
		sealed := block.Seal([]byte(text))
		return fmt.Sprintf("UPDATE %s SET %s = %d, %s = x'%x'", table, checksum, sealed.Checksum, data, sealed.Data)
	}
	for want, statements := range map[string]string{
		"too many lines":       reseal("block", "bodies_checksum", "bodies", strings.Repeat("\n", 1<<20)),
		"have the offset":      reseal("block", "managed_checksum", "managed", strings.Repeat("99999:x\n", block.MaxObjects)),
		"disagree about":       reseal("snapshot", "checksum", "manifest", `{"kinds":[{"kind":"Pod","count":-1}]}`),
		"and its manifest 300": "DELETE FROM version WHERE name = 'web-7'",
		`has the name "other"`: "UPDATE version SET name = 'other' WHERE name = 'web-7'",
		"not a valid name":     "UPDATE file SET name = '../../x' WHERE name LIKE 'openapi%'",
	} {
		path := sampleDatabase(t)
		tamper(t, path, statements)
		_, err := Save(t.Context(), tempPath(t, "out.tar"), Read(path, Options{}))
		wantError(t, err, want)
	}

	// Exact arithmetic on this would never end.
	path := sampleDatabase(t)
	tamper(t, path, `UPDATE pod_demand SET value = replace(value, '100m', '1e999999999')`)
	pods, err := open(t, path).Pods(t.Context(), snapshot.Query{}, nil)
	if err != nil || !pods[0].Requests.Cpu().IsZero() {
		t.Errorf("the quantity was taken (%v)", err)
	}
}
