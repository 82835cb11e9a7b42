package cli

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/base64"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"sigs.k8s.io/yaml"

	"cmt/snapshot"
)

// TestCredentialsAppearNowhere runs every command on a snapshot that is full of
// credentials, and searches every output and every file that cmt has written.
func TestCredentialsAppearNowhere(t *testing.T) {
	before, after := readContent(t, demoSnapshot), readContent(t, demoSnapshot)
	planted := &content{objects: plantedObjects(t)}
	after.objects = append(after.objects, planted.objects...)
	after.files = append(after.files, snapshot.File{
		Name: snapshot.Log{Namespace: "shop", Pod: "app", Container: "app"}.FileName(), Data: []byte("error: password=CANARY-log refused\n"),
	})
	after.manifest.Cluster.Server = "https://admin:CANARY-server@127.0.0.1"
	tour := newTour(t, before, after)
	tour.types += ",routes,oauthclients,oauthaccesstokens,buildconfigs,machineconfigs,helmreleases,helmcharts"

	searched := map[string]time.Time{}
	searchHome := func() {
		for _, path := range filesWithCanaries(t, tour.home, searched) {
			t.Errorf("%s holds a credential", path)
		}
	}
	tour.midway = searchHome
	tour.inspect = func(r run) {
		if found := findCanary([]byte(r.stdout + r.stderr)); found != "" {
			t.Errorf("cmt %s -o %s shows %q", r.line, r.format, found)
		}
		searchHome()
	}

	// A large source goes through the cache.
	list, err := os.ReadFile(filepath.Join(tour.inputs, "list.json"))
	check(t, err)
	large := filepath.Join(tour.inputs, "large.json")
	check(t, os.WriteFile(large, append(list, bytes.Repeat([]byte{'\n'}, 2<<20)...), 0o600))
	tour.inspect(tour.cmt("info", large))
	if cached := tour.cmt("cache"); !strings.Contains(cached.stdout, "large.json") {
		t.Errorf("the cache was not filled: %s", cached.stdout)
	}
	tour.visit(planted.refs(func(o snapshot.Object) bool { return o.Kind == "Pod" || o.Kind == "Deployment" || o.Name == "s" }))
	tour.checkAnswered()

	// The search does find them where they are, and what was kept raw is redacted on its way out.
	raw := filepath.Join(tour.inputs, "raw.db")
	tour.cmt("import", "--no-redact", large, raw)
	tour.inspect(tour.cmt("export", raw, filepath.Join(tour.home, "from-raw.db")))
	tour.inspect(tour.cmt("import", raw, filepath.Join(tour.home, "from-raw.db")))
	if got, want := filesWithCanaries(t, tour.inputs, searched), []string{"1.tar.zst", "large.json", "list.json", "raw.db"}; !slices.Equal(got, want) {
		t.Errorf("found credentials in the inputs %v, want %v", got, want)
	}
}

var encodingCall = regexp.MustCompile(`^(?s)(.*?)(base64|gzip|zip)\((.*)\)(.*)$`)

// plantedObjects reads testdata/credentials.yaml.
func plantedObjects(t *testing.T) (objects []object) {
	t.Helper()
	text, err := os.ReadFile("testdata/credentials.yaml")
	check(t, err)
	var lines []string
	for line := range strings.SplitSeq(string(text), "\n") {
		encoded := encodeCalls(t, line)
		if line != encoded && findCanary([]byte(encoded)) == "" && !strings.HasPrefix(line, "#") {
			t.Errorf("the search would miss %s", line)
		}
		lines = append(lines, encoded)
	}
	check(t, yaml.Unmarshal([]byte(strings.Join(lines, "\n")), &objects))
	for _, o := range objects {
		if o["kind"] != "StorageClass" {
			o["metadata"].(object)["namespace"] = "shop"
		}
	}
	return objects
}

func encodeCalls(t *testing.T, text string) string {
	t.Helper()
	call := encodingCall.FindStringSubmatch(text)
	if call == nil || strings.HasPrefix(text, "#") {
		return text
	}
	var encoded bytes.Buffer
	var w io.Writer
	var closer io.Closer
	switch call[2] {
	case "base64":
		encoder := base64.NewEncoder(base64.StdEncoding, &encoded)
		w, closer = encoder, encoder
	case "gzip":
		encoder := gzip.NewWriter(&encoded)
		w, closer = encoder, encoder
	default:
		archive := zip.NewWriter(&encoded)
		w, _ = archive.Create("original") // A buffer can't fail.
		closer = archive
	}
	_, err := io.WriteString(w, encodeCalls(t, call[3]))
	check(t, err)
	check(t, closer.Close())
	return call[1] + encoded.String() + call[4]
}

// findCanary returns the text at a planted credential, under any layers of
// base64, gzip, zip and zstd, or "".
func findCanary(data []byte) string {
	for _, canary := range []string{"CANARY", "canary7f3a9c"} {
		if i := bytes.Index(data, []byte(canary)); i >= 0 {
			return string(data[i:min(len(data), i+30)])
		}
	}
	if inflated := inflate(data); inflated != nil {
		return findCanary(inflated)
	}
	seen := map[string]bool{}
	for run := range bytes.FieldsFuncSeq(data, func(r rune) bool { return !isBase64(r) }) {
		if len(run) < len("Q0FOQVJZ") || seen[string(run)] {
			continue
		}
		seen[string(run)] = true
		// Other text may run into it, so that it starts at any of four offsets.
		for offset := range 4 {
			decoded, _ := base64.RawStdEncoding.AppendDecode(nil, run[offset:]) // The end may be cut.
			if found := findCanary(decoded); found != "" {
				return found
			}
		}
	}
	return ""
}

func isBase64(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '/' <= r && r <= '9' || r == '+'
}

// inflate returns as much as can be read of compressed data, and nil for any other.
func inflate(data []byte) (inflated []byte) {
	var r io.Reader
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b\x08")):
		r, err = gzip.NewReader(bytes.NewReader(data))
	case bytes.HasPrefix(data, []byte("\x28\xb5\x2f\xfd")):
		r, err = zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1))
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		var archive *zip.Reader
		if archive, err = zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
			r, err = archive.File[0].Open()
		}
	}
	if r != nil && err == nil {
		inflated, _ = io.ReadAll(r)
	}
	return inflated
}

// filesWithCanaries searches the files that have changed since they were last searched.
func filesWithCanaries(t *testing.T, dir string, searched map[string]time.Time) (names []string) {
	t.Helper()
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path := filepath.Join(dir, name)
		info, err := entry.Info()
		if err != nil || searched[path].Equal(info.ModTime()) {
			return err
		}
		searched[path] = info.ModTime()
		data, err := os.ReadFile(path)
		if findCanary(data) != "" || bytes.HasPrefix(data, []byte("SQLite format 3")) && cellHasCanary(t, path) {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// cellHasCanary searches each value of a database, since pages cut compressed blocks apart.
func cellHasCanary(t *testing.T, path string) bool {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+path+"?mode=ro")
	check(t, err)
	defer db.Close()
	column := func(query string) (values []string) {
		rows, err := db.QueryContext(t.Context(), query)
		check(t, err)
		defer rows.Close()
		for rows.Next() {
			var value string
			check(t, rows.Scan(&value))
			values = append(values, value)
		}
		check(t, rows.Err())
		return values
	}
	for _, query := range column(`SELECT format('SELECT "%w" FROM "%w" WHERE length("%w") > 5', c.name, t.name, c.name)
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`) {
		if slices.ContainsFunc(column(query), func(value string) bool { return findCanary([]byte(value)) != "" }) {
			return true
		}
	}
	return false
}
