package store

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"cmt/snapshot"
	"cmt/snapshot/bundle"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

// answers is what can be asked of one snapshot.
type answers struct {
	manifest *snapshot.Manifest
	content  content
	pods     [][]snapshot.Pod
}

func ask(ctx context.Context, source string) (a answers, err error) {
	s, err := Open(ctx, source, Options{})
	if err != nil {
		return a, err
	}
	defer s.Close()
	if a.content, err = readAll(ctx, s); err != nil {
		return a, err
	}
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

// A reader gives the right answer or an error, and Verify calls no snapshot whole
// that gives an error.
func TestRandomDamageToADatabase(t *testing.T) {
	path, ctx := tempPath(t, "s.db"), t.Context()
	save(t, path, smallSample())
	save(t, path, smallSample().with("Pod", "shop", "web-7", "}"))
	original := readBytes(t, path)
	want := map[int64]answers{}
	for _, number := range []int64{1, 2} {
		var err error
		want[number], err = ask(ctx, fmt.Sprint(path, "@", number))
		check(t, err)
	}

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
		case !reflect.DeepEqual(got, want[number]):
			t.Errorf("%s: @%d gives a wrong answer", how, number)
		}
		if outcomes[outcome]++; outcome != "right" && (v.Intact || slices.Contains(v.Whole, number)) {
			t.Errorf("%s: a reader of @%d is %s (%v), but Verify gives %+v", how, number, outcome, err, v)
		}
		// A write is refused, or else what it stores is whole.
		if _, err := Save(ctx, path, smallSample().source(snapshot.Manifest{})); err != nil {
			wantError(t, err, path)
		} else {
			wantContent(t, open(t, path), smallSample())
		}
		if _, err := Prune(ctx, path, PruneOptions{Keep: Retention{Count: 1}}); err != nil {
			wantError(t, err, path)
		}
	}
	if t.Log(outcomes); outcomes["refused"] == 0 || outcomes["right"] == 0 {
		t.Error("the damage was all of one sort")
	}
}

var trials = flag.Int("damage-trials", 60, "how often to damage each file")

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
		// Either the statements are run, or in the table one text is forged into another.
		statements string
		in         sqlfile.Table
		old, with  string
		problem    string
		damaged    []int64
	}{
		{statements: "UPDATE block_managed SET checksum = 0 WHERE id = (SELECT max(id) FROM block_managed)", problem: "checksum does not match", damaged: []int64{2, 3}},
		{statements: "DELETE FROM content", problem: "is missing", damaged: []int64{1, 2, 3}},
		{statements: "DELETE FROM directory", problem: "is missing", damaged: []int64{1, 2, 3}},
		{statements: "UPDATE manifest SET checksum = 0 WHERE id = 2", problem: "manifest 2", damaged: []int64{2}},
		{statements: "DROP TABLE file_list", problem: "no such table: file_list"},
		{in: sqlfile.Entries, old: `"t7"`, with: `"t8"`, problem: "index is wrong about Pod shop/web-7", damaged: []int64{1}},
		{in: sqlfile.Entries, old: `"app":"web"`, with: `"app":"wet"`, problem: "index is wrong about Pod", damaged: []int64{1, 2, 3}},
		{in: sqlfile.Facts, old: "n3", with: "n0", problem: "index is wrong about Pod shop/web-3", damaged: []int64{1, 2, 3}},
		{in: sqlfile.Directories, old: "web-9", with: "web-8", problem: "index is wrong about Pod shop/web-9", damaged: []int64{1, 2, 3}},
		{in: sqlfile.FileLists, old: "openapi", with: "openapx", problem: "@1 do not match the checksum", damaged: []int64{1, 2, 3}},
		{in: sqlfile.Manifests, old: `"count":60`, with: `"count":59`, problem: "@2 has 60 objects of the kind Pod, and was written with 59", damaged: []int64{1, 2, 3}},
		{in: sqlfile.Manifests, old: `"kind":"Node"`, with: `"kind":"Mode"`, problem: "@1 has 0 objects of the kind Mode", damaged: []int64{1, 2, 3}},
		{in: sqlfile.Manifests, old: `"kinds":[{"group":"","version":"v1","kind":"Node","namespaced":false,"count":1},`, with: `"kinds":[`,
			problem: "@2 has 61 objects, and was written with 60", damaged: []int64{1, 2, 3}},
		{in: sqlfile.FileLists, old: "web-0/", with: "web-2/", problem: "file_list 2", damaged: []int64{1, 2, 3}},
		{in: sqlfile.FileLists, old: "openapi/", with: "logs/api", problem: "file_list 1", damaged: []int64{1, 2, 3}},
		{in: sqlfile.Manifests, old: `{"origin"`, with: `{"name":"x","origin"`, problem: "name or time of @3", damaged: []int64{1, 2, 3}},
	} {
		path := tempPath(t, "s.db")
		save(t, path, smallSample())
		for range 2 {
			save(t, path, smallSample().with("Pod", "shop", "web-7", "}"))
		}
		forge(t, path, tc.in, replacing(tc.old, tc.with))
		tamper(t, path, tc.statements)
		v, err := Verify(t.Context(), path, bundle.Options{})
		if err != nil || v.Intact || !slices.Equal(v.Damaged, tc.damaged) || !strings.Contains(strings.Join(v.Problems, "\n"), tc.problem) {
			t.Errorf("got %+v, %v; want %q in %v", v, err, tc.problem, tc.damaged)
		}
	}
}

func TestADatabaseFromAStranger(t *testing.T) {
	const endless = "(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n)"
	for _, statements := range []string{
		"DROP TABLE root; CREATE VIEW root AS SELECT " + endless + " id, 0 checksum, '' data",
		"CREATE VIEW pragma_application_id AS SELECT " + endless,
		"CREATE TRIGGER t AFTER INSERT ON manifest BEGIN DELETE FROM root; END",
		"CREATE VIRTUAL TABLE json_each USING fts5(value)",
		"ALTER TABLE root RENAME data TO old; ALTER TABLE root ADD data aS /* */ (hex(zeroblob(400000000)))",
		"CREATE INDEX i ON root (length(hex(zeroblob(checksum % 2))))",
		"CREATE TABLE t (n CHECK (length(hex(zeroblob(n))) > 0))",
		// Each snapshot that is added would replace the one before.
		"DROP TABLE manifest; CREATE TABLE manifest (id INTEGER PRIMARY KEY, checksum, data, n UNIQUE DEFAULT 1)",
	} {
		path := sampleDatabase(t)
		tamper(t, path, statements)
		before := readBytes(t, path)
		_, openErr := Open(t.Context(), path, Options{})
		_, saveErr := Save(t.Context(), path, content{}.source(snapshot.Manifest{}))
		_, pruneErr := Prune(t.Context(), path, PruneOptions{Keep: Retention{Count: 1}})
		v, verifyErr := Verify(t.Context(), path, bundle.Options{})
		if verifyErr == nil { // It can't be told from damage.
			verifyErr = fmt.Errorf("%s: %s", path, v.Problems)
		}
		for _, err := range []error{openErr, saveErr, pruneErr, verifyErr} {
			wantError(t, err, path, "will not run")
		}
		if readBytes(t, path) != before {
			t.Errorf("%s: the file changed", statements)
		}
	}
}

func TestAFlippedBitInTheSchemaIsDamage(t *testing.T) {
	path := sampleDatabase(t)
	check(t, os.WriteFile(path, []byte(strings.ReplaceAll(readBytes(t, path), "checksum ", "checksul ")), 0o600))
	v, err := Verify(t.Context(), path, bundle.Options{})
	if err != nil || v.Intact || len(v.Problems) != 1 {
		t.Errorf("got %+v, %v; want one problem", v, err)
	}
	_, err = Open(t.Context(), path, Options{})
	wantError(t, err, path, "damaged")
}

func TestValuesFromAStranger(t *testing.T) {
	always := func(data string) func(string) string { return func(string) string { return data } }
	for _, tc := range []struct {
		in     sqlfile.Table
		change func(string) string
		want   string
	}{
		{sqlfile.Bodies, always(strings.Repeat("\n", 1<<20)), "too many lines"},
		{sqlfile.ManagedFields, always(strings.Repeat("99999:x\n", block.MaxObjects)), "have the offset"},
		{sqlfile.Manifests, always(`{"kinds":[{"kind":"Pod","count":-1}]}`), "miscounts the kind"},
		{sqlfile.Manifests, replacing(`"count":300`, `"count":301`), "and its manifest 301"},
		{sqlfile.Manifests, replacing(`"kinds":[`, `"kinds":[{"kind":"Pod","count":300},`), "miscounts the kind"},
		{sqlfile.Manifests, replacing(`"kind":"Node"`, `"kind":"Mode"`), "disagree about"},
		{sqlfile.Entries, always("\x00"), "not in cmt's encoding"},
		{sqlfile.FileLists, replacing("openapi/v3/", "../../../x/"), "not a valid name"},
	} {
		path := sampleDatabase(t)
		forge(t, path, tc.in, tc.change)
		_, err := Save(t.Context(), tempPath(t, "out.tar"), Read(path, Options{}))
		wantError(t, err, tc.want)
	}

	// Exact arithmetic on this would never end.
	path := sampleDatabase(t)
	forge(t, path, sqlfile.Facts, replacing(`"100m","example.com/fpga"`, `"1e999999999","example.c"`))
	pods, err := open(t, path).Pods(t.Context(), snapshot.Query{}, nil)
	if err != nil || !pods[0].Requests.Cpu().IsZero() {
		t.Errorf("the quantity was taken (%v)", err)
	}
}

// Analyzers make room for as many objects as a manifest claims.
func TestAHugeCountIsNotBelieved(t *testing.T) {
	path := sampleDatabase(t)
	forge(t, path, sqlfile.Manifests, replacing(`"count":300`, `"count":4000000000000000000`))
	_, err := Open(t.Context(), path, Options{})
	wantError(t, err, path, "its index has 300")
}

// Repeats compress to nothing, so that a file of a few pages could fill any memory.
func TestListsOfRepeatsAreRefused(t *testing.T) {
	one := block.FirstLines(1)
	for _, removals := range [][]removal{{{2, block.Lines{}}}, {{2, one}, {3, one}}} {
		data := directory{{block: 1, added: 1, lines: one, removals: removals}}.encode()
		wantError(t, new(directory).decode(string(data)), "not in cmt's encoding")
	}
	for _, list := range []fileList{{{}}, {{added: 1, removed: never}, {added: 1, removed: never}}} {
		wantError(t, new(fileList).decode(string(list.encode())), "not in cmt's encoding")
	}
}

// That is what a killed writer can leave if its journal is lost.
func TestNothingIsWrittenUnderAStaleRoot(t *testing.T) {
	withFile := sample()
	withFile["new"] = "file"
	for _, later := range []content{sample().with("Pod", "shop", "new", "}"), smallSample(), withFile} {
		path := sampleDatabase(t)
		stale := valuesOf(t, open(t, path).db, sqlfile.Root)[rootID]
		save(t, path, later)
		forge(t, path, sqlfile.Root, func(string) string { return stale })
		_, err := Save(t.Context(), path, sample().with("Node", "", "new", "}").source(snapshot.Manifest{}))
		wantError(t, err, path, "newer than the root")
		if v, err := Verify(t.Context(), path, bundle.Options{}); err != nil || v.Intact || !slices.Equal(v.Whole, []int64{1}) {
			t.Errorf("got %+v, %v; want damage that spares @1", v, err)
		}
		wantContent(t, open(t, path), sample())
	}
}

// Whatever a stranger puts in the index, with the right checksums, nothing panics.
func FuzzIndex(f *testing.F) {
	for in := range sqlfile.Tables {
		f.Add(uint8(in), uint16(1), []byte{0x7f})
		f.Add(uint8(in), uint16(9), []byte{0xff, 0xff, 0x01})
	}
	original := filepath.Join(f.TempDir(), "s.db")
	for _, c := range []content{smallSample(), smallSample().with("Pod", "shop", "web-7", "}")} {
		if _, err := Save(f.Context(), original, c.source(snapshot.Manifest{})); err != nil {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, in uint8, at uint16, patch []byte) {
		path, ctx := tempPath(t, "s.db"), t.Context()
		check(t, os.WriteFile(path, []byte(readBytes(t, original)), 0o600))
		forge(t, path, sqlfile.Table(int(in)%int(sqlfile.Tables)), func(data string) string {
			from := int(at) % (len(data) + 1)
			return data[:from] + string(patch) + data[min(len(data), from+len(patch)):]
		})
		_, askErr := ask(ctx, path)
		_, verifyErr := Verify(ctx, path, bundle.Options{})
		_, saveErr := Save(ctx, path, content{}.with("Pod", "a", "b", "}").source(snapshot.Manifest{}))
		_, pruneErr := Prune(ctx, path, PruneOptions{Keep: Retention{Count: 2}})
		for _, err := range []error{askErr, verifyErr, saveErr, pruneErr} {
			if err != nil {
				wantError(t, err, path)
			}
		}
	})
}
