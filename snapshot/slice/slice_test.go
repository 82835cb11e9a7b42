package slice_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/slice"
	"cmt/store"
)

var payrolls = regexp.MustCompile(`(?i).{0,40}(payroll|salar|hr-).{0,20}`)

const discovery = `{"groups":[{"name":"example.com"},{"name":"hr-apps.example.org"},{"name":"batch"}],"resources":[
{"groupVersion":"batch/v1","resources":[{"name":"jobs","kind":"Job"}]},
{"groupVersion":"example.com/v1","resources":[{"name":"widgets","kind":"Widget"},{"name":"salaries","kind":"Salary"},
  {"name":"salaries/scale","kind":"Scale"}]},
{"groupVersion":"hr-apps.example.org/v1","resources":[{"name":"bonuses","kind":"Bonus"}]}]}`

const schemas = `{"openapi":"3.0.0","paths":{"/apis/example.com/v1/widgets":{},"/apis/example.com/v1/salaries/{name}":{}},
"components":{"schemas":{"Meta":{},
"Widget":{"description":"Made by payroll.","x-kubernetes-group-version-kind":[{"group":"example.com","kind":"Widget"}]},
"SalaryList":{"x-kubernetes-group-version-kind":[{"group":"example.com","kind":"SalaryList"}]}}}}`

func tenants(t *testing.T) snapshot.Reader {
	t.Helper()
	return build.Edit(t, build.FromPath(t, "testdata/tenants.yaml"), func(m *snapshot.Manifest) {
		m.Cluster = snapshot.Cluster{Name: "api:6443", Context: "payroll/api:6443/admin", Namespace: "payroll"}
		m.Coverage = append(slices.Clone(m.Coverage),
			snapshot.Listing{Group: "payroll.example.org", State: snapshot.Failed, Reason: "payroll.example.org/v1 is unavailable"},
			snapshot.Listing{Kind: "Secret", State: snapshot.Forbidden, Reason: `"system:serviceaccount:payroll:ci" cannot list`})
		m.Problems = []snapshot.Problem{
			{File: "namespaces/hr-lost/pods.yaml", Message: "cut short"},
			{File: "pods/payroll.json", Message: "cut short"},
			{File: "pods/shop.json", Message: "cut short"},
			{File: "all.yaml", Message: "payroll/salaries has no kind"},
		}
	},
		snapshot.File{Name: snapshot.DiscoveryFile, Data: []byte(discovery)},
		snapshot.File{Name: "openapi/v3/apis/example.com/v1.json", Data: []byte(schemas)},
		snapshot.File{Name: "openapi/v3/apis/hr-apps.example.org/v1.json", Data: []byte(`{}`)},
		snapshot.File{Name: "logs/shop/web-1/app/current.log", Data: []byte("started\n")},
		snapshot.File{Name: "logs/payroll/salary-run-1/app/current.log", Data: []byte("paid\n")})
}

func cut(t *testing.T, r snapshot.Reader, namespaces string, exclude ...string) snapshot.Reader {
	t.Helper()
	types, err := catalog.Load(t.Context(), r)
	must(t, err)
	part, err := types.Slice(strings.Fields(namespaces), nil, exclude)
	must(t, err)
	s, err := store.InMemory(t.Context(), slice.Copy(r, part))
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func objects(t *testing.T, r snapshot.Reader) (all []snapshot.Object) {
	t.Helper()
	for _, kind := range r.Manifest().Kinds {
		for o, err := range snapshot.Objects(t.Context(), r, snapshot.Query{Kind: kind.GroupKind()}, snapshot.Whole) {
			must(t, err)
			all = append(all, o)
		}
	}
	return all
}

func namesOf(t *testing.T, r snapshot.Reader, kind string) string {
	t.Helper()
	var names []string
	for _, o := range objects(t, r) {
		if o.Kind == kind {
			names = append(names, o.Name)
		}
	}
	return strings.Join(names, " ")
}

// everything returns all of r as text.
func everything(t *testing.T, r snapshot.Reader) string {
	t.Helper()
	m := r.Manifest()
	parts := []string{m.Cluster.Context, m.Cluster.Namespace}
	for _, l := range m.Coverage {
		parts = append(parts, l.Name(), l.Namespace, l.Reason, l.Absent)
	}
	for _, p := range m.Problems {
		parts = append(parts, p.String())
	}
	for _, o := range objects(t, r) {
		parts = append(parts, string(o.JSON))
	}
	files, err := r.Files(t.Context(), "")
	must(t, err)
	for _, name := range files {
		data, err := r.ReadFile(t.Context(), name)
		must(t, err)
		parts = append(parts, name, string(data))
	}
	return strings.Join(parts, "\n")
}

func TestKeepsWhatIsUsed(t *testing.T) {
	whole := tenants(t)
	wanted := func(o snapshot.Object) bool { return o.Namespace == "shop" || o.Get("metadata.labels.want").Exists() }
	counts := map[string]int{}
	for _, o := range objects(t, whole) {
		if wanted(o) {
			counts[o.Kind]++
		}
	}
	for _, o := range objects(t, cut(t, whole, "shop")) {
		if !wanted(o) {
			t.Errorf("%s was kept", o.Ref)
		}
		counts[o.Kind]--
	}
	for kind, lost := range counts {
		if lost > 0 {
			t.Errorf("%d of kind %s were lost", lost, kind)
		}
	}
}

func TestNamesNoOtherTenant(t *testing.T) {
	whole := tenants(t)
	for name, r := range map[string]snapshot.Reader{
		"shop":               cut(t, whole, "shop"),
		"with default":       cut(t, whole, "shop default"),
		"without namespaces": cut(t, whole, "shop", "namespaces"),
		"a slice of a slice": cut(t, cut(t, whole, "shop payroll"), "shop"),
	} {
		for _, leak := range payrolls.FindAllString(everything(t, r), -1) {
			t.Errorf("%s: %s", name, leak)
		}
	}
}

func TestKeepsWhatIsItsOwn(t *testing.T) {
	text := everything(t, cut(t, tenants(t), "shop"))
	for _, want := range []string{
		`"images":[{"names":["docker.io/library/nginx:1"]}]`,
		`"volumesInUse":["kubernetes.io/csi/disk.example.com^vol-1"]`,
		`"subjects":[{"kind":"ServiceAccount","name":"web","namespace":"shop"},{"kind":"User","name":"ann"}]`,
		`"storage":"ssd"`, `"apiGroups":["storage.k8s.io"]`, `"values":["retail","withheld-`, `"shop":{"owner":"ann"}`,
		`"name":"jobs"`, `"name":"widgets"`, `"filtered":true`, `"/apis/example.com/v1/widgets"`, `"Meta":{}`, "Made by withheld-",
		"pods/shop.json: cut short", " has no kind", "cannot list", "started",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the slice lacks %s", want)
		}
	}
}

func TestRenamedObjectsStayLinked(t *testing.T) {
	r := cut(t, tenants(t), "shop")
	for _, o := range objects(t, r) {
		if role := o.Get("roleRef.name").Str; role != "" && !slices.Contains(strings.Fields(namesOf(t, r, "ClusterRole")), role) {
			t.Errorf("%s names the role %s, which is not in the slice", o.Ref, role)
		}
	}
}

func TestCoverage(t *testing.T) {
	whole := tenants(t)
	r := cut(t, whole, "shop default")
	coverage := r.Manifest().Coverage
	for _, kind := range whole.Manifest().Kinds {
		lost := r.Manifest().Count(kind.GroupKind()) < kind.Count
		if l := coverage.Of(kind.GroupKind()); lost && l.State == snapshot.Complete || l.Missed() {
			t.Errorf("the list of %s is %s", kind.Kind, l.State)
		}
	}
	if got, l := namesOf(t, r, "Event"), coverage.Of(snapshot.EventKind, "default"); got != "e1 e3" || l.State != snapshot.Filtered {
		t.Errorf("the Events are %q, and %s", got, l.State)
	}
	if missed := coverage.Missed(); len(missed) != 3 {
		t.Errorf("the lists that could not be read are %v", missed)
	}
	for _, r := range []snapshot.Reader{r, cut(t, r, "shop")} {
		l := r.Manifest().Coverage.Of(schema.GroupKind{Group: "node.k8s.io", Kind: "RuntimeClass"})
		if !l.RulesOut("gone") || l.RulesOut("hr-sandbox") || l.RulesOut("other") {
			t.Errorf("the list of RuntimeClasses is %+v", l)
		}
	}
}

func TestWhatWaitsKeepsItsCandidates(t *testing.T) {
	r := cut(t, build.FromYAML(t, `
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: payroll}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop}, status: {phase: Pending}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c, namespace: shop}, spec: {storageClassName: fsat}}
- {apiVersion: v1, kind: Node, metadata: {name: a}}
- {apiVersion: v1, kind: Node, metadata: {name: payroll-1}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: payroll-ssd}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: spare}, spec: {storageClassName: fsat}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: unlike}, spec: {storageClassName: fast}}
`), "shop")
	for kind, want := range map[string]string{"Node": "a withheld-1", "StorageClass": "fast", "PersistentVolume": "spare"} {
		if got := namesOf(t, r, kind); got != want {
			t.Errorf("of kind %s it kept %q, want %q", kind, got, want)
		}
	}
}

func TestExcludedPodsStillChooseNodes(t *testing.T) {
	r := cut(t, tenants(t), "shop", "pods")
	if nodes, pods := namesOf(t, r, "Node"), namesOf(t, r, "Pod"); nodes != "node-a" || pods != "" {
		t.Errorf("it kept the nodes %q and the pods %q", nodes, pods)
	}
}

func TestSameBytesEveryTime(t *testing.T) {
	whole := tenants(t)
	if first, second := everything(t, cut(t, whole, "shop")), everything(t, cut(t, whole, "shop")); first != second {
		t.Errorf("first:\n%s\nthen:\n%s", first, second)
	}
}

func TestNamesInOtherForms(t *testing.T) {
	text := everything(t, cut(t, build.FromYAML(t, `
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop}, spec: {nodeName: a}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: salarycalc, namespace: payroll}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: bonus, namespace: payroll}}
- apiVersion: v1
  kind: Node
  metadata:
    name: a
    annotations:
      process: killed salarycalc
      pod: evicted salarycalc-5d8f7c9b6-x7k2p
      job: evicted bonus-29312345-x7k2p
      url: a%2Fpayroll%2Fb
      base64: cGF5cm9sbC9i
      word: a bonus-disk
- {apiVersion: example.com/v1, kind: Policy, metadata: {name: p}, spec: {namespaces: [shop, "sh*", "hr-*"]}}
`), "shop"))
	for _, leak := range regexp.MustCompile(`payroll|salary|bonus-2|cGF5|hr-`).FindAllString(text, -1) {
		t.Errorf("the slice has %s", leak)
	}
	for _, want := range []string{"a bonus-disk", `"sh*"`} {
		if !strings.Contains(text, want) {
			t.Errorf("the slice lacks %s", want)
		}
	}
}
