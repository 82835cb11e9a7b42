package fields_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"cmt/analyze/diff/fields"
)

func parse(t *testing.T, text string) gjson.Result {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(data)
}

func compare(t *testing.T, before, after string, opts fields.Options) string {
	t.Helper()
	var found []string
	for _, c := range fields.Compare(parse(t, before), parse(t, after), opts) {
		from, to := c.Texts()
		found = append(found, fmt.Sprintf("%s %s>%s", c.Path, from, to))
	}
	return strings.Join(found, "; ")
}

func TestCompare(t *testing.T) {
	for _, test := range []struct{ name, before, after, want string }{
		{"containers by name", `containers: [{name: a, image: x}, {name: b, image: z}]`, `containers: [{name: b, image: w}, {name: a, image: x}]`, "containers[name=b].image z>w"},
		{"conditions by type", `conditions: [{type: A, status: "1"}, {type: B}]`, `conditions: [{type: B}, {type: A, status: "1"}]`, ""},
		{"one port on two protocols", `ports: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}]`, `ports: [{port: 53, protocol: UDP, targetPort: 5}, {port: 53, protocol: TCP}]`,
			"ports[port=53,protocol=UDP].targetPort nothing>5"},
		{"one volume mounted twice", `volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /b}]`, `volumeMounts: [{name: v, mountPath: /b}]`,
			`volumeMounts[mountPath=/a] {"mountPath":"/a","name":"v"}>nothing`},
		{"a repeated key", `env: [{name: A, value: "1"}, {name: A, value: "2"}]`, `env: [{name: A, value: "1"}, {name: A, value: "3"}]`, "env[1].value 2>3"},
		{"order of variables", `env: [{name: A}, {name: B}]`, `env: [{name: B}, {name: A}]`, ""},
		{"order of variables that refer to each other", `env: [{name: A}, {name: B, value: $(A)}]`, `env: [{name: B, value: $(A)}, {name: A}]`, `env ["A","B"]>["B","A"]`},
		{"order of init containers", `initContainers: [{name: a}, {name: b}]`, `initContainers: [{name: b}, {name: a}]`, `initContainers ["a","b"]>["b","a"]`},
		{"order of arguments", `args: [a, b]`, `args: [b, a]`, `args ["a","b"]>["b","a"]`},
		{"one argument", `args: [a, b]`, `args: [a, c]`, "args[1] b>c"},
		{"order of a role's rules and verbs", `rules: [{verbs: [get, list]}, {resources: [a]}]`, `rules: [{resources: [a]}, {verbs: [list, get]}]`, ""},
		{"a set whose items are all written anew", `rules: [{resources: [a], verbs: [get, list]}, {resources: [b], verbs: [get, watch]}]`,
			`rules: [{resources: [b], verbs: [watch, get]}, {resources: [a], verbs: [list, get]}]`, ""},
		{"a change within such a set", `rules: [{resources: [a], verbs: [get, list]}, {resources: [b], verbs: [get]}]`,
			`rules: [{resources: [b], verbs: [delete]}, {resources: [c], apiGroups: [x]}, {resources: [a], verbs: [list, get]}]`,
			`rules[0].verbs[0] get>delete; rules[1] nothing>{"apiGroups":["x"],"resources":["c"]}`},
		{"a move beside a change", `x: [{a: 1}, {a: 2}, {a: 3}]`, `x: [{a: 2}, {a: 1}, {a: 4}]`, "x[0].a 1>2; x[1].a 2>1; x[2].a 3>4"},
		{"order of readiness gates", `readinessGates: [{conditionType: a}, {conditionType: b}]`, `readinessGates: [{conditionType: b}, {conditionType: a}]`, ""},
		{"order of envFrom", `envFrom: [{prefix: a}, {prefix: b}]`, `envFrom: [{prefix: b}, {prefix: a}]`, "envFrom[0].prefix a>b; envFrom[1].prefix b>a"},
		{"insertion into a list without keys", `x: [{a: 1}, {a: 2}]`, `x: [{a: 0}, {a: 1}, {a: 2}]`, `x[0] nothing>{"a":0}`},

		{"quantities", `requests: {cpu: 1000m, memory: 1Gi, example.com/gpu: "1"}`, `requests: {cpu: 1, memory: 1024Mi, example.com/gpu: 1}`, ""},
		{"quantities of a custom resource", `spec: {heap: 2Gi, workerCPU: "0.5"}`, `spec: {heap: 2048Mi, workerCPU: 500m}`, ""},
		{"a share of a CPU", `{cpuMax: 250m, cpuDriverVersion: "1.10"}`, `{cpuMax: "0.25", cpuDriverVersion: "1.1"}`, "cpuDriverVersion 1.10>1.1"},
		{"quantities of a LimitRange", `limits: [{type: Pod, max: {example.com/gpu: 1}}]`, `limits: [{type: Pod, max: {example.com/gpu: "1"}}]`, ""},
		{"unequal quantities", `limits: {memory: 1Gi}`, `limits: {memory: 1G}`, "limits.memory 1Gi>1G"},
		{"quantities in a ConfigMap", `data: {memory: 1Gi}`, `data: {memory: 1024Mi}`, "data.memory 1Gi>1024Mi"},
		{"quantities in a variable", `env: [{name: A, value: 1Gi}]`, `env: [{name: A, value: 1024Mi}]`, "env[name=A].value 1Gi>1024Mi"},
		{"versions", `target: {version: "1.10"}`, `target: {version: "1.1"}`, "target.version 1.10>1.1"},
		{"a number and its text", `targetPort: 80`, `targetPort: "80"`, `targetPort 80>"80"`},
		{"long numbers", `id: 9007199254740992`, `id: 9007199254740993`, "id 9007199254740992>9007199254740993"},

		{"empty and absent", `{a: {}, b: [], c: null, d: "", e: {f: {}}}`, `{}`, ""},
		{"empty label", `labels: {}`, `labels: {a.b/c: ""}`, `labels["a.b/c"] nothing>""`},
		{"empty with a meaning", `{volume: {}, storageClassName: ""}`, `volume: {emptyDir: {}}`, `storageClassName "">nothing; volume.emptyDir nothing>{}`},
		{"another type", `a: {b: 1}`, `a: [1]`, `a {"b":1}>[1]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := compare(t, test.before, test.after, fields.Options{}); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestLiteral(t *testing.T) {
	got := compare(t, `{env: [{name: A}, {name: B}], cpu: 1000m}`, `{env: [{name: B}, {name: A}], cpu: "1"}`, fields.Options{Literal: true})
	if want := `cpu 1000m>1; env ["A","B"]>["B","A"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLineDiff(t *testing.T) {
	changes := fields.Compare(parse(t, `conf: "a\nb\nc\nd\ne\n"`), parse(t, `conf: "a\nb\nc\nd\nE\n"`), fields.Options{})
	if diff := cmp.Diff([]string{"@@ -3,3 +3,3 @@", " c", " d", "-e", "+E"}, changes[0].Lines); diff != "" {
		t.Error(diff)
	}
}

func TestHiddenValues(t *testing.T) {
	const one, oneAgain, other = "REDACTED-aaaaaaaa-1111111111111111", "REDACTED-aaaaaaaa-2222222222222222", "REDACTED-bbbbbbbb-3333333333333333"
	for _, test := range []struct {
		before, after string
		incomparable  bool
	}{
		{one, oneAgain, false},
		{one, other, true},
		{one, "plain", true},
		{"db://u:" + one + "@a", "db://u:" + other + "@a", true},
		{"db://u:" + one + "@a", "db://u:" + other + "@b", false},
		{"db://u:" + one + "@a", "db://u:" + one + "@b", false},
		{"***HIDDEN***:80", "10.0.0.1:80", true},
		{"***HIDDEN***:80", "10.0.0.1:81", false},
		{"a", "b", false},
	} {
		changes := fields.Compare(parse(t, fmt.Sprintf("v: %q", test.before)), parse(t, fmt.Sprintf("v: %q", test.after)), fields.Options{})
		if got := changes[0].Incomparable; got != test.incomparable {
			t.Errorf("%s and %s: incomparable is %t", test.before, test.after, got)
		}
	}
}

func TestSummary(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{`image: r.example:5000/a:1.4.2`, `image: r.example:5000/a:1.5.O`, "image went from 1.4.2 to 1.5.O"},
		{`image: r.example:5000/a`, `image: r.example:5000/b`, "image went from r.example:5000/a to r.example:5000/b"},
		{`{}`, `spec: {template: {spec: {hostNetwork: true}}}`, "hostNetwork was set to true"},
		{`data: {a: b}`, `{}`, "data.a was removed"},
		{`a: "1\n2\n"`, `a: "1\n3\n"`, "a changed"},
		{`a: b`, `a: ` + strings.Repeat("x", 99), "a went from b to " + strings.Repeat("x", 99)},
	} {
		if got := fields.Compare(parse(t, test.before), parse(t, test.after), fields.Options{})[0].Summary(); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestPattern(t *testing.T) {
	image := append(fields.PathOf("spec", "containers"), fields.Step{Name: "name=app", Item: true}, fields.Step{Name: "image"})
	chart := fields.PathOf("metadata", "labels", "helm.sh/chart")
	for _, test := range []struct {
		path           fields.Path
		match, noMatch []string
	}{
		{
			image,
			[]string{image.String(), "spec", ".spec.containers", "{.spec.containers[*].image}", "spec.containers[].image", "spec.containers.image", "spec.containers.app", "spec.containers[name=a*]", "spec.*.image", "/spec/containers/*/image"},
			[]string{"spe", "image", "spec.containers[name=db].image", "spec.containers.image.tag"},
		},
		{
			chart,
			[]string{chart.String(), "metadata.labels.helm.sh/chart", `metadata.labels.helm\.sh/chart`, "metadata.labels['helm.sh/chart']", "metadata.labels.helm.sh/*", "*.labels", "/metadata/labels/helm.sh~1chart"},
			[]string{"metadata.labels.helm", "metadata.annotations"},
		},
	} {
		for i, text := range append(test.match, test.noMatch...) {
			pattern, err := fields.ParsePattern(text)
			if want := i < len(test.match); err != nil || pattern.Matches(test.path) != want {
				t.Errorf("%s on %s: error %v, want a match: %t", text, test.path, err, want)
			}
		}
	}
	for _, text := range []string{"", ".", "spec[0"} {
		if _, err := fields.ParsePattern(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestExcerptsShowWhereTextsPart(t *testing.T) {
	same, kept := strings.Repeat("x", 99), strings.Repeat("x", 15)
	if before, after := fields.Excerpts(same+"a", same+"b", 60); before != "..."+kept+"a" || after != "..."+kept+"b" {
		t.Errorf("got %q and %q", before, after)
	}
}
