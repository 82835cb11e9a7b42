package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

// content is what a snapshot holds: each object's JSON under its Ref's text,
// and each file under its name.
type content map[string]string

func (c content) with(kind, namespace, name, rest string) content {
	ref := snapshot.Ref{Kind: kind, Namespace: namespace, Name: name}
	c[ref.String()] = fmt.Sprintf(`{"apiVersion":"v1","kind":%q,"metadata":{"name":%q,"namespace":%q%s}`, kind, name, namespace, rest)
	return c
}

func (c content) source(m snapshot.Manifest) snapshot.Source {
	return func(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		for _, key := range slices.Sorted(maps.Keys(c)) {
			if err := write(w, key, c[key]); err != nil {
				return nil, err
			}
		}
		return &m, nil
	}
}

func write(w snapshot.Writer, key, value string) error {
	if !strings.Contains(key, " ") {
		return w.WriteFile(snapshot.File{Name: key, Data: []byte(value)})
	}
	o, err := snapshot.NewObject([]byte(value), schema.GroupVersionKind{})
	if err != nil {
		return err
	}
	return w.WriteObject(o)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func tempPath(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(t.TempDir(), name)
}

func save(t *testing.T, path string, c content) Saved {
	t.Helper()
	saved, err := Save(t.Context(), path, c.source(snapshot.Manifest{}))
	check(t, err)
	return saved
}

func open(t *testing.T, source string) *Snapshot {
	t.Helper()
	s, err := Open(t.Context(), source, Options{})
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func readAll(ctx context.Context, r snapshot.Reader) (content, error) {
	c := content{}
	for _, kind := range r.Manifest().Kinds {
		for o, err := range snapshot.Objects(ctx, r, snapshot.Query{Kind: kind.GroupKind()}, snapshot.Whole) {
			if err != nil {
				return nil, err
			}
			c[o.String()] = string(o.JSON)
		}
	}
	names, err := r.Files(ctx, "")
	for _, name := range names {
		data, err := r.ReadFile(ctx, name)
		if err != nil {
			return nil, err
		}
		c[name] = string(data)
	}
	return c, err
}

func wantContent(t *testing.T, r snapshot.Reader, want content) {
	t.Helper()
	got, err := readAll(t.Context(), r)
	check(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("content (-want +got):\n%s", diff)
	}
}

// tamper runs SQL on a database, as another program might.
func tamper(t *testing.T, path, statements string) {
	t.Helper()
	db, err := sqlfile.Open(path, "mode=rw")
	check(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statements)
	check(t, err)
}

// forge changes the content of every value in a table, and gives it the right
// checksum, as a stranger might.
func forge(t *testing.T, path string, in sqlfile.Table, change func(string) string) {
	t.Helper()
	db, err := sqlfile.Open(path, sqlfile.ForWriting)
	check(t, err)
	defer db.Close()
	tx, err := db.Transaction(t.Context())
	check(t, err)
	for id, data := range valuesOf(t, tx, in) {
		tx.Put(in, id, block.Seal([]byte(change(data))))
	}
	check(t, errors.Join(tx.Err, tx.Commit()))
}

func replacing(old, with string) func(string) string {
	return func(data string) string { return strings.ReplaceAll(data, old, with) }
}

func valuesOf(t *testing.T, q sqlfile.Querier, in sqlfile.Table) map[int64]string {
	t.Helper()
	values := map[int64]string{}
	var id int64
	var value block.Sealed
	check(t, sqlfile.EachRow(t.Context(), q, "SELECT id, checksum, data FROM "+in.String(), func() (err error) {
		value.Checksum ^= in.Place(id)
		values[id], err = value.Text()
		return err
	}, &id, &value.Checksum, &value.Data))
	return values
}

func readBytes(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func wantOnlyFile(t *testing.T, path string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	check(t, err)
	if len(entries) != 1 || entries[0].Name() != filepath.Base(path) {
		t.Errorf("the folder holds %v, want only %s", entries, filepath.Base(path))
	}
}

// sample has more pods than fit in a block, and a file of each sort.
func sample() content {
	c := content{
		"logs/shop/web-0/app/current.log": "started\n\xff\x00binary\n",
		"logs/shop/web-1/app/current.log": "",
		"openapi/v3/api/v1.json":          `{"openapi":"3.0.0"}`,
	}
	c.with("Node", "", "n1", `,"uid":"sixteen-letters!"},"unknown":{"big":12345678901234567890,"empty":{}}`)
	for i := range 300 {
		c.with("Pod", "shop", fmt.Sprintf("web-%d", i), fmt.Sprintf(
			`,"uid":"00000000-0000-4000-8000-%012d","labels":{"app":"web","shard":"%d"},"managedFields":[{"manager":"m%d"}],`+
				`"ownerReferences":[{"kind":"ReplicaSet","name":"web","uid":"rs"},{"kind":"PodUsage","name":"t","uid":"t%d"}]},`+
				`"spec":{"nodeName":"n%d","containers":[{"resources":{"requests":{"cpu":"100m","example.com/fpga":"1"}}}]},"status":{"phase":"Running"}`,
			i, i%3, i, i%100, i%10))
	}
	return c
}
