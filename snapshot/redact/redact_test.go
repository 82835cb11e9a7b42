package redact

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"cmt/snapshot"
	"cmt/snapshot/skim"
)

const canary = "canary7f3a9c"

func object(kind, name, version, fields string) string {
	return fmt.Sprintf(`{"apiVersion":"v1","kind":%q,"metadata":{"name":%q,"resourceVersion":%q},%s}`, kind, name, version, fields)
}

// planted has a credential in each place that the manifest counts.
func planted(t *testing.T) *memory {
	t.Helper()
	m := (&memory{}).add(t,
		`{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a","annotations":{"kubectl.kubernetes.io/last-applied-configuration":`+
			skim.Quote(`{"kind":"Secret","stringData":{"a":"`+canary+`"}}`)+`}},"data":{"a":"`+encodeBase64(canary)+`","b":"eA==","c":""}}`,
		object("Secret", "b", "1", `"type":"helm.sh/release.v1","data":{"release":"`+encodeBase64(canary)+`"}`),
		object("Pod", "a", "1", `"spec":{"containers":[{"args":["--token","`+canary+`"],"env":[{"name":"PASSWORD","value":"`+canary+`"}]}]}`),
		object("ConfigMap", "a", "1", `"data":{"a":"`+encodeBase64("password="+canary)+`"}`),
		object("Event", "a", "1", `"message":"GET https://a:`+canary+`@example.com"`),
		object("Widget", "a", "1", `"spec":{"apiKey":"`+canary+`"}`),
	)
	m.files = []snapshot.File{
		{Name: snapshot.Log{Namespace: "a", Pod: "a", Container: "a"}.FileName(), Data: []byte("token=" + canary + "\n")},
		{Name: snapshot.OpenAPIDir + "api/v1.json", Data: []byte(`{"password":"abc"}`)},
	}
	m.manifest = snapshot.Manifest{
		Cluster:  snapshot.Cluster{Server: "https://me:" + canary + "@example.com"},
		Coverage: snapshot.Coverage{{State: snapshot.Failed, Reason: "GET /a?token=" + canary}},
		Problems: []snapshot.Problem{{File: "a", Message: "bad line: password=" + canary}},
	}
	return m
}

func TestSource(t *testing.T) {
	in := planted(t)
	out := in.through(t, newRedactor(t, testKey, Config{}))
	checkEqual(t, "redaction", out.manifest.Redaction, &snapshot.Redaction{KeyID: testKey.id(), CopiesRemoved: true, Removed: map[string]int{
		"Secret values": 2, "Helm releases": 1, "annotations": 1, "arguments": 1, "env values": 1, "ConfigMaps": 1,
		"events": 1, "other fields": 1, "logs": 1, "manifest": 3,
	}})
	all := fmt.Sprintf("%s %s %v", out.objects, out.files, out.manifest)
	if strings.Contains(all, canary) || strings.Contains(all, encodeBase64(canary)) {
		t.Errorf("a credential is left in %s", all)
	}
	checkEqual(t, "schema", out.files[1], in.files[1])
	checkEqual(t, "the source's own manifest", in.manifest, planted(t).manifest)
}

func noKey(t *testing.T) *Redactor {
	t.Helper()
	r, err := New(func() Key { t.Error("the key was loaded"); return otherKey }, Config{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRedactingTwiceChangesNothing(t *testing.T) {
	once := planted(t).through(t, newRedactor(t, testKey, Config{}))
	twice := once.through(t, noKey(t))
	checkEqual(t, "objects", twice.objects, once.objects)
	checkEqual(t, "files", twice.files, once.files)
	checkEqual(t, "manifest", twice.manifest, once.manifest)
}

func TestCleanObjectIsNotCopied(t *testing.T) {
	in := (&memory{}).add(t, object("Pod", "a", "1", `"spec":{}`))
	out := in.through(t, noKey(t))
	if &out.objects[0].JSON[0] != &in.objects[0].JSON[0] {
		t.Error("the object was copied")
	}
	checkEqual(t, "redaction", out.manifest.Redaction, &snapshot.Redaction{Removed: map[string]int{}, CopiesRemoved: true})
}

func TestOnlyTheCopyThatIsKeptCounts(t *testing.T) {
	secret := func(version string, values int) string {
		return object("Secret", "a", version, `"stringData":{`+strings.Repeat(`"a":"x",`, values)+`"b":""}`)
	}
	for _, c := range []struct {
		name          string
		first, second string
		want          int
	}{
		{"the same", secret("9", 1), secret("9", 1), 1},
		{"newer last", secret("9", 1), secret("10", 2), 2},
		{"newer first", secret("10", 2), secret("9", 1), 2},
		{"newer is clean", secret("10", 0), secret("9", 1), 0},
		{"no versions", secret("", 2), secret("", 0), 0},
	} {
		out := (&memory{}).add(t, c.first, c.second).through(t, newRedactor(t, testKey, Config{}))
		checkEqual(t, c.name, out.manifest.Redaction.Removed["Secret values"], c.want)
	}
}

func TestConcurrentWritersLoadTheKeyOnce(t *testing.T) {
	var loads atomic.Int32
	r, err := New(func() Key { loads.Add(1); return testKey }, Config{})
	if err != nil {
		t.Fatal(err)
	}
	in := planted(t)
	manifest, err := r.Source(func(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		var writers errgroup.Group
		for range 8 {
			writers.Go(func() error { _, err := in.source(ctx, w); return err })
		}
		return &in.manifest, writers.Wait()
	})(t.Context(), &memory{})
	if err != nil {
		t.Fatal(err)
	}
	checkEqual(t, "redaction", manifest.Redaction, in.through(t, r).manifest.Redaction)
	checkEqual(t, "loads", loads.Load(), 1)
}

func TestSourceFails(t *testing.T) {
	failure := errors.New("no cluster")
	manifest, err := noKey(t).Source(func(context.Context, snapshot.Writer) (*snapshot.Manifest, error) {
		return nil, failure
	})(t.Context(), &memory{})
	if manifest != nil || !errors.Is(err, failure) {
		t.Errorf("got %v and %v", manifest, err)
	}
}
