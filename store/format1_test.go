package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/version"

	"cmt/snapshot"
)

// The files in testdata/format1 stand for what users have stored. Neither they
// nor what is expected of them here may ever change. The database had three
// snapshots, of which the first was pruned; the tarball holds the third.

func format1Content(number int64) content {
	c := content{
		"logs/shop/web-1/app/previous.log": "2026-12-25T09:59:00Z panic: \xff\n",
		"discovery.json":                   `{"groups":[],"resources":[]}`,
		"Widget w":                         `{"apiVersion":"example.com/v1beta1","kind":"Widget","metadata":{"name":"w"},"n":12345678901234567890}`,
	}
	pod := func(name, node string) {
		c.with("Pod", "shop", name, `,"uid":"7b0e1c52-3f4d-4a6b-8c9d-0e1f2a3b4c5`+name[len(name)-1:]+`","creationTimestamp":"2026-12-01T00:00:00Z",`+
			`"labels":{"app":"web"},"managedFields":[{"manager":"kubelet"}],"ownerReferences":[{"kind":"ReplicaSet","name":"web","uid":"rs"}]},`+
			`"spec":{"nodeName":"`+node+`","containers":[{"name":"app","resources":{"requests":{"cpu":"250m"}}}]},"status":{"phase":"Running"}`)
	}
	pod("web-1", "n1")
	pod("web-2", map[int64]string{1: "n0", 2: "n2", 3: "n3"}[number])
	return c
}

func format1Manifest(number int64) snapshot.Manifest {
	return snapshot.Manifest{
		Name: map[int64]string{2: "before"}[number], Origin: "cmt", CapturedAt: time.Date(2026, 12, 25, 10, int(number), 0, 0, time.UTC),
		Cluster: snapshot.Cluster{
			ID: "c1", Server: "https://127.0.0.1:6443", Name: "lab", Context: "admin@lab", Namespace: "shop", Version: &version.Info{GitVersion: "v1.34.3"},
		},
		Kinds: []snapshot.KindCount{
			{Version: "v1", Kind: "Pod", Namespaced: true, Count: 2}, {Group: "example.com", Version: "v1beta1", Kind: "Widget", Count: 1},
		},
		Coverage: snapshot.Coverage{
			{Kind: "Pod", Resource: "pods", Namespace: "shop", State: "complete", ResourceVersion: "42"},
			{Kind: "Secret", Resource: "secrets", State: "forbidden", Reason: "no"},
		},
		Problems:  []snapshot.Problem{{File: "logs/shop/web-2/app/current.log", Message: "gone"}},
		Logs:      snapshot.LogInfo{Pods: "failing", MaxLines: 500, MaxBytes: 1024, Timestamps: true},
		Redaction: &snapshot.Redaction{KeyID: "0a1b", Removed: map[string]int{"env": 1}},
	}
}

func wantFormat1(t *testing.T, s *Snapshot, number int64) {
	t.Helper()
	wantContent(t, s, format1Content(number))
	if diff := cmp.Diff(format1Manifest(number), *s.Manifest(), cmpopts.IgnoreFields(snapshot.Manifest{}, "Checksum")); diff != "" {
		t.Errorf("manifest of @%d (-want +got):\n%s", number, diff)
	}
	q := snapshot.Query{Labels: labels.Set{"app": "web"}.AsSelector(), Owners: []types.UID{"rs"}}
	pods, err := s.Pods(t.Context(), q, fields.OneTermEqualSelector("spec.nodeName", "n1"))
	check(t, err)
	if len(pods) != 1 || pods[0].UID != "7b0e1c52-3f4d-4a6b-8c9d-0e1f2a3b4c51" || pods[0].Created.Day() != 1 || pods[0].Requests.Cpu().MilliValue() != 250 {
		t.Errorf("the pods of @%d on n1 are %+v", number, pods)
	}
}

func copyOfFormat1(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	return filepath.Join(dir, name)
}

func TestDatabaseOfFormat1(t *testing.T) {
	path := copyOfFormat1(t, "history.db")
	wantIntact(t, path, 2, 3)
	wantFormat1(t, open(t, path+"@before"), 2)
	wantFormat1(t, open(t, path), 3)

	if saved := save(t, path, sample()); saved.Number != 4 {
		t.Errorf("the next snapshot is @%d", saved.Number)
	}
	prune(t, path, PruneOptions{Keep: Retention{Count: 2}})
	wantIntact(t, path, 3, 4)
	wantFormat1(t, at(t, path, 3), 3)
}

func TestTarballOfFormat1(t *testing.T) {
	path := copyOfFormat1(t, "snapshot.tar.gz")
	wantIntact(t, path, 1)
	wantFormat1(t, open(t, path), 3)
}

// The files above record no damage, which enters the checksum too.
func TestChecksumOfFormat1(t *testing.T) {
	m := snapshot.Manifest{Problems: []snapshot.Problem{
		{File: "a.json", Line: 3, Message: "cut \xff", Damage: true}, {File: "left", Message: "out"}, {File: "b", Message: "bad", Damage: true},
	}}
	// From sha256sum of 16 zero bytes and "a.json:3: cut \ufffdb: bad".
	if got, want := new(checksum).text(&m), "f3f2ef26336e3c4e"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
