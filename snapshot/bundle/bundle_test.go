package bundle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cmt/snapshot"
)

func wantError(t *testing.T, path string, opts Options, want ...string) {
	t.Helper()
	_, err := tryRead(t, path, opts)
	if err == nil {
		t.Fatalf("no error, want %q", want)
	}
	if path != "-" {
		want = append(want, path+": ")
	}
	for _, words := range want {
		if !strings.Contains(err.Error(), words) {
			t.Errorf("error %q lacks %q", err, words)
		}
	}
}

func TestNoObjects(t *testing.T) {
	database := "SQLite format 3\x00" + strings.Repeat("\x00\x01", 600)
	for name, tc := range map[string]struct{ content, want string }{
		"empty":               {"", "(it is empty); looked for JSON or YAML"},
		"prose":               {"Dear support,\nit is broken.\n", "must-gather"},
		"other JSON":          {`{"name": "left-pad"}`, "no Kubernetes objects found"},
		"list of nothing":     {listJSON(), "no Kubernetes objects found"},
		"items with no type":  {`{"items": [{"metadata": {"name": "a"}}]}`, "nothing tells its kind"},
		"table":               {"NAME   READY   STATUS\nweb    1/1     Running\n", "-o yaml"},
		"table of events":     {"LAST SEEN   TYPE\n1m   Normal\n", "-o yaml"},
		"description":         {"Name:         web\nNamespace:    demo\nLabels:\n  a: b\n", "-o yaml"},
		"cluster-info's note": {"Cluster info dumped to out\n", "name that folder"},
		"refusal":             {`{"kind": "Status", "status": "Failure", "message": "pods is forbidden"}`, "permission was denied"},
		"picture":             {"\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR\x00\x00", "not text in UTF-8"},
		"7z":                  {"7z\xbc\xaf\x27\x1c\x00\x04\x01\x02", "unpack it first"},
		"compressed database": {string(compress(t, "gz", []byte(database))), "unpack it and name the file"},
		"archived database":   {string(zipOf(t, filesOf("a/snapshot.db", database))), "a/snapshot.db: this is a database"},
		"empty zip":           {string(zipOf(t, nil)), "it is empty"},
		"stub of a gzip":      {"\x1f\x8b\x08", "cut off"},
		"host bundle":         {string(tarOf(t, filesOf("version.yaml", "apiVersion: troubleshoot.sh/v1beta2\n"))), "laid out as a troubleshoot bundle"},
	} {
		t.Run(name, func(t *testing.T) { wantError(t, save(t, "source", []byte(tc.content)), Options{}, tc.want) })
	}
	wantError(t, t.TempDir(), Options{}, "it is empty")
	wantError(t, filepath.Join(t.TempDir(), "absent"), Options{}, "no such file")
	wantError(t, "-", Options{Stdin: strings.NewReader("")}, "standard input: no Kubernetes objects")
}

func TestEmptyTypedListIsAnAnswer(t *testing.T) {
	got := readBytes(t, []byte(`{"kind": "PodList", "apiVersion": "v1", "metadata": {"resourceVersion": "7"}, "items": []}`))
	want := snapshot.Coverage{{Kind: "Pod", Resource: "pods", State: snapshot.Complete, ResourceVersion: "7"}}
	if diff := cmp.Diff(want, got.Coverage); diff != "" {
		t.Error(diff)
	}
}

func TestLimits(t *testing.T) {
	pod := podJSON("a")
	withSpec := func(spec string) string { return strings.TrimSuffix(pod, "}") + `,"spec":` + spec + "}" }
	large := withSpec(`"` + strings.Repeat("x", 200_000) + `"`)
	deep := func(levels int) string { return withSpec(strings.Repeat("[", levels) + strings.Repeat("]", levels)) }
	const podYAML = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"
	laughs := []byte(podYAML + "a0: &a0 [lol, lol]\n")
	for i := range 40 {
		laughs = fmt.Appendf(laughs, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, tc := range map[string]struct {
		content []byte
		limits  Limits
		want    string
		// passes says that the default limits let it through.
		passes bool
	}{
		"file":           {[]byte(large), Limits{UnpackedBytes: 1024}, "more than 1 KiB; raise the limit with --max-unpacked-size", true},
		"gzip":           {compress(t, "gz", []byte(large)), Limits{UnpackedBytes: 100_000}, "--max-unpacked-size", true},
		"tar":            {compress(t, "zst", tarOf(t, filesOf("a", pod, "unread.md", large))), Limits{UnpackedBytes: 100_000}, "--max-unpacked-size", true},
		"zip":            {zipOf(t, filesOf("a", large)), Limits{UnpackedBytes: 100_000}, "--max-unpacked-size", true},
		"tar entries":    {tarOf(t, filesOf("a", pod, "b", pod, "c", pod)), Limits{Entries: 2}, "more files and folders than 2; raise the limit with --max-entries", true},
		"zip entries":    {zipOf(t, filesOf("a", pod, "b", pod, "c", pod)), Limits{Entries: 2}, "--max-entries", true},
		"object":         {[]byte(large), Limits{ObjectBytes: 1000}, "line 1: an object is larger than 1000 bytes; raise the limit with --max-object-size", true},
		"unnamed so far": {[]byte(`{"spec":"` + strings.Repeat("x", 200_000) + `",` + pod[1:]), Limits{ObjectBytes: 1000}, "--max-object-size", true},
		"item":           {tarOf(t, filesOf("x/pods.json", listJSON(pod, large))), Limits{ObjectBytes: 1000}, "x/pods.json: line 3: an object is larger", true},
		"YAML object":    {[]byte(podYAML + "spec:\n" + strings.Repeat("- x\n", 1000)), Limits{ObjectBytes: 1000}, "--max-object-size", true},
		"YAML line":      {[]byte("items:\n- " + large + "\n"), Limits{ObjectBytes: 1000}, "--max-object-size", true},
		"aliases":        {laughs, Limits{}, "--max-object-size", false},
		"alias ratio":    {[]byte(podYAML + "spec: [&a " + strings.Repeat("x", 5000) + strings.Repeat(", *a", 100) + "]"), Limits{}, "aliases make an object more than 50 times as large; raise the limit with --max-object-size", false},
		"JSON values":    {[]byte(`{"spec":[` + strings.Repeat("1,", 1_000_000) + `1],` + pod[1:]), Limits{}, "line 1: an object has more than 1000000 values; raise the limit with --max-object-size", false},
		"YAML values":    {[]byte(podYAML + "spec: [" + strings.Repeat("1,", 1_000_000) + "1]"), Limits{}, "more than 1000000 values", false},
		"nesting":        {[]byte(deep(20)), Limits{Nesting: 20}, "more than 20 levels deep; raise the limit with --max-nesting", true},
		"deep JSON":      {[]byte(deep(20_000)), Limits{}, "--max-nesting", false},
		"deep YAML":      {[]byte(podYAML + "spec: " + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000)), Limits{}, "--max-nesting", false},
		"deep and open":  {[]byte(podYAML + "spec: " + strings.Repeat("{a: ", 20_000)), Limits{}, "--max-nesting", false},
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, "source", tc.content)
			wantError(t, path, Options{Limits: tc.limits}, tc.want)
			if tc.passes {
				read(t, path)
			}
		})
	}
	aliased := podYAML + "spec: [&a " + strings.Repeat("x", 5000) + strings.Repeat(", *a", 100) + "]"
	if _, err := tryRead(t, save(t, "source", []byte(aliased)), Options{Limits: Limits{ObjectBytes: 128 << 20}}); err != nil {
		t.Error("with twice the limit:", err)
	}
	numbers := strings.Repeat("1,", 1_000_000)
	read(t, saveFolder(t, filesOf("pods.json", listJSON(pod), "a.json", `{"metadata":[`+numbers+"1]}", "b.yaml", "metadata: ["+numbers+"1]")))
	// The limit is on one object, not on the list or on other files beside it.
	dir := saveFolder(t, filesOf("pods.json", listJSON(slices.Repeat([]string{pod}, 100)...), "metrics.json", `{"a":"`+strings.Repeat("x", 200_000)+`"}`))
	if _, err := tryRead(t, dir, Options{Limits: Limits{ObjectBytes: 1000}}); err != nil {
		t.Error(err)
	}
}

func TestFileOfJunkIsAbandoned(t *testing.T) {
	got := readBytes(t, []byte(podJSON("a")+strings.Repeat("[]\n", 100_010)+podJSON("b")))
	want := []string{"damage source: holds too much that is no object; the rest was not read"}
	if diff := cmp.Diff(want, got.problems()) + cmp.Diff([]string{"Pod demo/a"}, got.names()); diff != "" {
		t.Error(diff)
	}
}

func TestLongLogKeepsItsEnd(t *testing.T) {
	dir := saveFolder(t, filesOf("cluster-resources/nodes.json", `[{"metadata":{"name":"n"}}]`,
		"cluster-resources/pods/logs/a/b/c.log", strings.Repeat("an early line\n", 100)+"the end\n"))
	got, err := tryRead(t, dir, Options{Limits: Limits{ObjectBytes: 30}})
	must(t, err)
	if log := got.files["logs/a/b/c/current.log"]; log != "an early line\nthe end\n" || len(got.Problems) != 1 {
		t.Errorf("log %q, problems %v", log, got.Problems)
	}
}

func TestLogNamesMakeNoOddPaths(t *testing.T) {
	var text strings.Builder
	text.WriteString(podJSON("a") + "\n")
	for _, names := range []string{".. of pod ../..", "c of pod a/b/c", " of pod a/b", `c of pod a/b\c`, "c\x1b of pod a/b"} {
		fmt.Fprintf(&text, "==== START logs for container %s ====\nx\n==== END logs for container %[1]s ====\n", names)
	}
	if got := readBytes(t, []byte(text.String())); len(got.files) > 0 || len(got.Problems) != 5 {
		t.Errorf("files %v, problems %v", got.files, got.Problems)
	}
}

// manyPods returns enough for several batches, each name many times over.
func manyPods() string {
	var items []string
	for i := range 5000 {
		items = append(items, fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p%d"},"spec":{"priority":%d}}`, i%700, i))
	}
	return listJSON(items...)
}

// A laggard is slow to take the first objects, so that later ones could overtake them.
type laggard struct{ *result }

func (w laggard) WriteObject(o snapshot.Object) error {
	if o.Get("spec.priority").Int() == 0 {
		time.Sleep(30 * time.Millisecond)
	}
	return w.result.WriteObject(o)
}

func openText(t *testing.T, text string, opts Options) *Bundle {
	t.Helper()
	opts.Stdin = strings.NewReader(text)
	b, err := Open(t.Context(), "-", opts)
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	return b
}

func TestLaterDuplicateWins(t *testing.T) {
	got := newResult()
	_, err := openText(t, manyPods(), Options{}).Read(t.Context(), laggard{got})
	must(t, err)
	for name, o := range got.objects {
		if written := o.Get("spec.priority").Int(); written < 5000-700 {
			t.Fatalf("%s is item %d", name, written)
		}
	}
}

type failingWriter struct {
	*result
	fail func() error
}

func (w failingWriter) WriteObject(snapshot.Object) error { return w.fail() }

func TestWriterErrorEndsTheRead(t *testing.T) {
	full := errors.New("disk full")
	_, err := openText(t, manyPods(), Options{}).Read(t.Context(), failingWriter{newResult(), func() error { return full }})
	if !errors.Is(err, full) || err.Error() != full.Error() {
		t.Errorf("got %v", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := openText(t, manyPods(), Options{}).Read(ctx, failingWriter{newResult(), func() error { cancel(); return nil }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestProgress(t *testing.T) {
	text := manyPods()
	var reports []int64
	b := openText(t, string(compress(t, "gz", []byte(text))), Options{Progress: func(done, total int64) {
		if reports = append(reports, done); total != int64(len(text)) {
			t.Errorf("total %d, want %d", total, len(text))
		}
	}})
	_, err := b.Read(t.Context(), newResult())
	must(t, err)
	if len(reports) < 3 || !slices.IsSorted(reports) || reports[len(reports)-1] != b.Size() {
		t.Errorf("size %d, reports %v", b.Size(), reports)
	}
}

func TestLongPipe(t *testing.T) {
	r, w, err := os.Pipe()
	must(t, err)
	defer r.Close()
	go func() {
		defer w.Close()
		filler := io.MultiReader(strings.NewReader(podJSON("a")+"\n"),
			bytes.NewReader(bytes.Repeat([]byte("# "+strings.Repeat("x", 1<<16)+"\n"), 300)), strings.NewReader(podJSON("b")))
		_, _ = io.Copy(w, filler) // a failure shows as a missing pod
	}()
	path := fmt.Sprintf("/dev/fd/%d", r.Fd())
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	if diff := cmp.Diff([]string{"Pod demo/a", "Pod demo/b"}, read(t, path).names()); diff != "" {
		t.Error(diff)
	}
}

func TestCompressedFilesKeepTheirNames(t *testing.T) {
	const untyped = `{"items": [{"metadata": {"name": "n1"}}]}`
	for _, path := range []string{
		save(t, "nodes.json.zst", compress(t, "zst", []byte(untyped))),
		save(t, "nodes.json", compress(t, "gz", compress(t, "xz", []byte(untyped)))),
		saveFolder(t, filesOf("dump/nodes.json.gz", string(compress(t, "gz", []byte(untyped))), "notes.txt", "hello")),
		"testdata/nodes.tar.bz2",
	} {
		if got := read(t, path); got.objects["Node n1"].Name == "" || len(got.Problems) > 0 {
			t.Errorf("%s: objects %v, problems %v", path, got.names(), got.Problems)
		}
	}
}

func TestFolderBelowTheRoot(t *testing.T) {
	dir := saveFolder(t, filesOf("cluster-resources/pvcs/demo.json", `[{"metadata": {"name": "data", "namespace": "demo"}}]`))
	if got := read(t, filepath.Join(dir, "cluster-resources")); got.format != "troubleshoot" || len(got.objects) != 1 {
		t.Errorf("%s with %v", got.format, got.names())
	}
}

func TestCutArchiveProvesNoAbsence(t *testing.T) {
	whole := tarOf(t, filesOf("collected.timestamp", "", "namespaces/demo/v1/pod/a.yaml", podJSON("a"), "namespaces/demo/v1/pod/b.yaml", podJSON("b")))
	got := readBytes(t, whole[:3*512])
	want := []string{"damage source: the archive is cut off; files may be missing"}
	if diff := cmp.Diff(want, got.problems()); diff != "" || len(got.objects) != 1 {
		t.Error(diff, got.names())
	}
	if diff := cmp.Diff([]string{"failed pods demo"}, got.listings()); diff != "" {
		t.Error(diff)
	}
}

func TestTimesInTarHeaders(t *testing.T) {
	created := time.Date(2024, 5, 1, 10, 0, 0, 0, time.UTC)
	const node = `{"apiVersion":"v1","kind":"Node","metadata":{"name":"n","creationTimestamp":"2024-05-01T12:00:00+02:00"}}`
	soon, late := created.Add(3*time.Minute), created.AddDate(1, 0, 0)
	for name, tc := range map[string]struct {
		files        []string
		packed, want time.Time
	}{
		"troubleshoot":          {[]string{"cluster-resources/nodes.json", "[" + node + "]"}, soon, soon},
		"troubleshoot repacked": {[]string{"cluster-resources/nodes.json", "[" + node + "]"}, late, created},
		"Velero":                {[]string{"resources/nodes/cluster/n.json", node}, late, late},
		"Velero repacked":       {[]string{"resources/", "", "resources/nodes/cluster/n.json", node}, late, created},
		"plain":                 {[]string{"nodes.json", node}, soon, created},
	} {
		got := readBytes(t, tarAt(t, filesOf(tc.files...), tc.packed))
		if got.CapturedAt != tc.want || got.TimeInferred != tc.want.Equal(created) {
			t.Errorf("%s: %s (inferred: %t), want %s", name, got.CapturedAt, got.TimeInferred, tc.want)
		}
	}
}

func TestPackedLogs(t *testing.T) {
	const pods = `{"kind": "PodList", "apiVersion": "v1", "items": [
		{"metadata": {"name": "web", "namespace": "shop"}, "spec": {"containers": [{"name": "app"}]}}]}`
	gz := func(text string) string { return string(compress(t, "gz", []byte(text))) }
	node := zipOf(t, filesOf("logs/kernel.log", "EXT4-fs error\n", "etc/config.yaml", "token: canary\n"))
	got := readBytes(t, zipOf(t, filesOf(
		"metadata.yaml", "bundleversion: 0.1.0\n",
		"extra/pods.json.gz", gz(strings.Replace(pods, `"name": "web"`, `"name": "web", "resourceVersion": "1"`, 1)),
		"extra/shop_web_app.log.gz", gz("packed\n"),
		"extra/twice.log", "first\n",
		"extra/twice.log", "second\n",
		"nodes/n1.zip", string(node),
	)))
	for name, want := range map[string]string{
		"logs/shop/web/app/current.log":         "packed\n",
		"files/_/extra/twice.log":               "first\n",
		"files/n1/nodes/n1.zip/logs/kernel.log": "EXT4-fs error\n",
	} {
		if got.files[name] != want {
			t.Errorf("%s is %q, want %q", name, got.files[name], want)
		}
	}
	if len(got.files) != 4 || got.Unread.Files != 1 {
		t.Errorf("want both logs of one name, and the settings unread: %q, %v", got.files, got.inventory)
	}
}

func TestLogThroughLongPipe(t *testing.T) {
	text := strings.Repeat("2026-03-02T11:00:00Z a line of a log that is too long to be held\n", 300_000)
	got, err := tryRead(t, "-", Options{Stdin: strings.NewReader(text)})
	must(t, err)
	if kept := got.files["files/_/standard input"]; kept != text {
		t.Errorf("%d bytes were kept of %d", len(kept), len(text))
	}
}

func TestHugeStrayFileCostsNothingElse(t *testing.T) {
	source := saveFolder(t, filesOf(
		"cluster-resources/nodes.json", `[{"metadata": {"name": "n1"}}]`,
		"app/stats.json", `{"metadata": "`+strings.Repeat("x", 500)+`"}`,
	))
	got, err := tryRead(t, source, Options{Limits: Limits{ObjectBytes: 200}})
	must(t, err)
	if len(got.objects) != 1 || got.Unread.Files != 1 {
		t.Errorf("objects %v, files %v", got.names(), got.inventory)
	}
}

func TestProgramsOwnTimesAreNoKubelets(t *testing.T) {
	const uid = "0b5c7f3e-1111-2222-3333-444455556666"
	got := read(t, saveFolder(t, filesOf("shop_db_"+uid+"/mysql/0.log", "2026-03-02T11:00:00.123456Z 0 [Note] ready\n")))
	if got.Logs.Timestamps || got.countFiles(snapshot.LogDir) != 1 {
		t.Errorf("timestamps %t, files %q", got.Logs.Timestamps, got.files)
	}
}
