package listing

import (
	"context"
	"iter"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"cmt/fixtures/build"
	"cmt/snapshot"
)

// cluster opens testdata/cluster.yaml as captured at noon on 1 January 2026.
func cluster(t *testing.T) snapshot.Reader {
	t.Helper()
	return build.Edit(t, build.FromPath(t, "testdata/cluster.yaml"), func(m *snapshot.Manifest) {
		m.CapturedAt = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	})
}

func find(t *testing.T, r snapshot.Reader, args string, q Query) *Result {
	t.Helper()
	found, err := Find(t.Context(), r, strings.Fields(args), q)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func names(l *List) string {
	var all []string
	for _, item := range l.Items {
		all = append(all, item.Name)
	}
	return strings.Join(all, " ")
}

func TestFieldSelectors(t *testing.T) {
	r := cluster(t)
	const noField, compound = "error: have no field", "error: holds an object"
	for _, c := range []struct{ args, selector, want string }{
		{"pods", "status.phase!=Running", "job"},
		{"pods", "spec.host=worker-2,,status.phase==Running", "web-10"},
		{"pods", "spec.nodeName=", "job"},
		{"pods", "metadata.name=web-2,metadata.name=job", ""},
		{"pods", "metadata.namespace!=shop", "job"},
		{"pods", "spec.hostNetwork=false", "job web-10"},
		{"pods", "spec.nodeName = worker-10, spec.hostNetwork = true", "web-2"},
		{"pods", `metadata.labels.example\.com/zone=east`, "web-2"},
		{"pods", `metadata.labels['example.com/zone']!=east`, "job web-10"},
		{"pods", "metadata.labels.unused=x", ""},
		{"pods", "spec.containers[*].name=proxy", "web-2"},
		{"pods", "spec.containers[*].name!=proxy", "job web-10"},
		{"pods", "spec.containers[*].args=a\\,b\\=c", "web-10"},
		{"pods", "status.conditions[?(@.type=='Ready')].status=False", "web-10"},
		{"pods", "..reason=CrashLoopBackOff", "web-10"},
		{"pods", "metadata.managedFields[*].manager=kubelet", "web-2"},
		{"pods", "spec.priorityClassName!=high", "job web-10 web-2"},
		{"pods", "metadata.deletionTimestamp!=", ""},
		{"pods", "spec.extension=yes", "job"},
		{"pods", "metadata.namespace=shop,spec.extension=yes", ""},
		{"pods", "spec.nodename=worker-2", noField},
		{"pods", "status.phaze!=Running", noField},
		{"pods", "spec.containers.name=app", noField},
		{"pods", "metadata.labels.example.com/zone=east", noField},
		{"pods", "metadata.name=absent,spec.typo=x", noField},
		{"pods", "status=Running", compound},
		{"pods", "metadata.name=absent,status=Running", compound},
		{"pods,nodes", "spec.nodeName=worker-2", noField},
		{"nodes", "spec.unschedulable=false", "worker-10 worker-2"},
		{"events", "involvedObject.kind=Node", "new-form"},
		{"events", "regarding.kind=Pod,source=kubelet", "classic"},
		{"events", "source=scheduler", "new-form once"},
		{"widgets", "spec.size=2", "b"},
		{"widgets", "spec.unused!=x", "a b c"},
		{"widgets", "spec.ports[*].name=x", ""},
		{"widgets", "spec.tags.any=x", ""},
		{"widgets", "spec.every=1h", "a"},
		{"widgets", "spec.sise=2", noField},

		{"pods", "status.phase", "error: expected =, == or !="},
		{"pods", "status.phase in (Running)", "error: expected =, == or !="},
		{"pods", "status.phase=a=b", "error: unescaped character"},
		{"pods", "a=b,status[=c", "error: column 12"},
	} {
		var found *Result
		fields, err := ParseFieldSelector(c.selector)
		if err == nil {
			found, err = Find(t.Context(), r, []string{c.args}, Query{Fields: fields})
		}
		if message, wantError := strings.CutPrefix(c.want, "error: "); wantError || err != nil {
			if !wantError || err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("%s %s: got error %v, want %s", c.args, c.selector, err, c.want)
			}
		} else if got := names(found.List); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.args, c.selector, got, c.want)
		}
	}
}

func TestSort(t *testing.T) {
	r := cluster(t)
	for _, c := range []struct{ args, by, want string }{
		{"nodes", "name", "1e3 worker-2 worker-10"},
		{"nodes", "{.metadata.name}", "1e3 worker-2 worker-10"},
		{"nodes", ".status.capacity.memory", "1e3 worker-10 worker-2"},
		{"nodes", "VERSION", "1e3 worker-2 worker-10"},
		{"pods", "restarts", "job web-2 web-10"},
		{"pods", "age", "web-2 web-10 job"},
		{"pods", ".metadata.creationTimestamp", "job web-10 web-2"},
		{"pods", "status", "job web-10 web-2"},
		{"pods", "node", "job web-10 web-2"},
		{"pods", "IP", "job web-2 web-10"},
		{"pods", "nominated-node", "job web-10 web-2"},
		{"pods", "status.startTime", "job web-2 web-10"},
		{"pods", "spec.priority", "job web-10 web-2"},
		{"events", "last seen", "repeating classic new-form once"},
		{"events", ".lastTimestamp", "once new-form classic repeating"},
		{"widgets", "size", "c b a"},
		{"widgets", "spec.every", "c b a"},
		{"widgets", "spec.weight", "b c a"},
		{"pods,nodes", "restarts", "1e3 worker-10 worker-2 job web-2 web-10"},
	} {
		found := find(t, r, c.args, Query{})
		if err := found.Sort(t.Context(), c.by); err != nil || names(found.List) != c.want {
			t.Errorf("%s by %s: got %q, %v; want %q", c.args, c.by, names(found.List), err, c.want)
		}
	}
	for by, want := range map[string]string{
		"restart": "neither a field nor a column (NAME, READY, STATUS, RESTARTS", "no such": "neither",
		".spec.typo": "neither", ".spec[": "bad JSONPath", ".status": "holds an object",
	} {
		if err := find(t, r, "pods", Query{}).Sort(t.Context(), by); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("by %s: got %v, want %s", by, err, want)
		}
	}
}

// indexOnlyReader fails a test that reads a pod's body.
type indexOnlyReader struct {
	snapshot.Reader
	t *testing.T
}

func (r indexOnlyReader) Load(ctx context.Context, entries []snapshot.Entry, detail snapshot.Detail) iter.Seq2[snapshot.Object, error] {
	if len(entries) > 0 && entries[0].GroupKind() == snapshot.PodKind {
		r.t.Error("pod bodies were loaded")
	}
	return r.Reader.Load(ctx, entries, detail)
}

func TestPodsAreListedFromTheIndex(t *testing.T) {
	fields, err := ParseFieldSelector("status.phase=Running,spec.nodeName!=,status.podIP!=,metadata.name!=x,metadata.namespace=shop")
	if err != nil {
		t.Fatal(err)
	}
	found := find(t, indexOnlyReader{cluster(t), t}, "pods", Query{Labels: labels.Set{"app": "web"}.AsSelector(), Fields: fields})
	for _, by := range []string{".metadata.creationTimestamp", ".spec.nodeName", "restarts"} {
		if err := found.Sort(t.Context(), by); err != nil {
			t.Fatal(err)
		}
	}
	const want = "Name|Ready|Status|Restarts|Age|IP|Node|Nominated Node|Readiness Gates\n" +
		"web-2|2/2|Running|9|90s|10.0.0.9|worker-10|<none>|<none>\n" +
		"web-10|0/1|CrashLoopBackOff|10 (2m30s ago)|119m|10.0.0.10|worker-2|<none>|<none>\n"
	if got := tableText(t, found.List); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestArguments(t *testing.T) {
	r := cluster(t)
	for args, want := range map[string]string{
		"po web-2 job":                  "web-2 job",
		"pod/web-2 no/1e3 Pod.v1/web-2": "web-2 1e3",
		"wd,widgets,":                   "a b c",
		"all job":                       "job",
	} {
		if found := find(t, r, args, Query{}); names(found.List) != want || len(found.Misses) > 0 || found.Single {
			t.Errorf("%s: got %q, %+v", args, names(found.List), found)
		}
	}
	for _, args := range [][]string{
		{}, {"pod/"}, {"/a"}, {"pod/shop/web-2"}, {"pods", "shop/web-2"}, {"pod/web-2", "job"}, {"pods", ""}, {"pods,,nodes"},
	} {
		if _, err := Find(t.Context(), r, args, Query{}); err == nil {
			t.Errorf("%q: no error", args)
		}
	}
}
