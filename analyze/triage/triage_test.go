package triage_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/cluster"
	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

const objects = `{apiVersion: v1, kind: List, items: [
	{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: demo}},
	{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: demo}},
	{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: demo}},
	{apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: other}},
	{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo}, spec: {volumes: [{secret: {secretName: tls}}]}}]}`

func configMap(p *triage.Pass, name string) *graph.Node {
	n, _ := p.Find(snapshot.ConfigMapKind, "demo", name)
	return n
}

// sees is a rule that observes one ConfigMap.
func sees(name, object string, role triage.Role) triage.Rule {
	return triage.Rule{Name: name, CheckCluster: func(p *triage.Pass) []*triage.Observation {
		return triage.Only(triage.Observe(configMap(p, object), role, triage.Warning, "it is broken"))
	}}
}

// blames is a rule that explains another by the trouble of a ConfigMap.
func blames(effect, object, rule string) triage.Rule {
	return triage.Rule{
		Name: "explains-" + effect, Explains: []string{effect},
		Explain: func(p *triage.Pass, _ *triage.Observation) []triage.Link {
			return []triage.Link{{Cause: configMap(p, object), Rule: rule, Evidence: "it says so"}}
		},
	}
}

// sumsUp is a rule that accounts for all that is left by the trouble of a ConfigMap.
func sumsUp(name string) triage.Rule {
	return triage.Rule{Name: name, Review: func(p *triage.Pass, open []*triage.Observation) []*triage.Observation {
		if len(open) < 2 {
			return nil
		}
		o := triage.Remark(configMap(p, "c"), triage.Warning, "they share it")
		o.AccountsFor = slices.Clone(open)
		return triage.Only(o)
	}}
}

func preceding(rule triage.Rule, names ...string) triage.Rule {
	rule.Precedes = names
	return rule
}

func fallback(rule triage.Rule) triage.Rule {
	rule.Fallback = true
	return rule
}

// outcome gives each finding's rule with what it affects, or the error.
func outcome(t *testing.T, c *cluster.Cluster, rules ...triage.Rule) string {
	t.Helper()
	report, err := triage.Analyze(t.Context(), c, triage.Options{Rules: rules})
	if err != nil {
		return err.Error()
	}
	var findings []string
	for _, f := range report.Findings {
		parts := []string{f.Rule}
		for _, r := range f.Affected {
			parts = append(parts, r.Name)
		}
		findings = append(findings, strings.Join(parts, ">"))
	}
	return strings.Join(findings, " ")
}

func TestFolding(t *testing.T) {
	x, y, z := sees("x", "a", triage.Cause), sees("y", "b", triage.Cause), sees("z", "c", triage.Cause)
	first, second := sees("first", "a", triage.Symptom), sees("second", "a", triage.Symptom)
	unfounded := triage.Rule{
		Name: "guess", Explains: []string{"x"},
		Explain: func(p *triage.Pass, _ *triage.Observation) []triage.Link {
			return []triage.Link{{Cause: configMap(p, "b")}}
		},
	}
	c := cluster.New(build.FromYAML(t, objects), cluster.Options{})
	for _, test := range []struct {
		name  string
		rules []triage.Rule
		want  string
	}{
		{"causes stand apart", []triage.Rule{x, y}, "x y"},
		{"a cause explains a cause", []triage.Rule{x, y, blames("x", "b", "")}, "y>a"},
		{"a link admits only the rule that it names", []triage.Rule{x, y, z, blames("x", "b", ""), blames("y", "c", "y")}, "y>a z"},
		{"a chain", []triage.Rule{x, y, z, blames("x", "b", "y"), blames("y", "c", "z")}, "z>b>a"},
		{"a healthy object explains nothing", []triage.Rule{x, blames("x", "b", "")}, "x"},
		{"nothing explains itself", []triage.Rule{x, blames("x", "a", "")}, "x"},
		{"a symptom explains a cause", []triage.Rule{y, first, blames("y", "a", "")}, "first>b"},
		{"a transient does not", []triage.Rule{x, sees("y", "b", triage.Transient), blames("x", "b", "")}, "x"},
		{"in one object", []triage.Rule{x, sees("y", "a", triage.Cause), blames("x", "a", "y")}, "y"},
		{"a circle leaves one", []triage.Rule{x, preceding(y, "x"), blames("x", "b", ""), blames("y", "a", "")}, "y>a"},
		{"no evidence", []triage.Rule{x, y, unfounded}, "rule guess explains ConfigMap demo/a without a cause, or without evidence"},

		{"a review takes the place of what is left", []triage.Rule{x, y, sumsUp("both")}, "both>a>b"},
		{"and sees nothing that is explained", []triage.Rule{x, y, blames("x", "b", ""), sumsUp("both")}, "y>a"},
		{"or that another has taken", []triage.Rule{x, y, sumsUp("both"), sumsUp("too")}, "both>a>b"},

		{"names decide", []triage.Rule{first, second}, "first"},
		{"unless one precedes", []triage.Rule{first, preceding(second, "first", "not-given")}, "second"},
		{"or is a fallback", []triage.Rule{fallback(first), second}, "second"},
		{"a fallback that precedes", []triage.Rule{fallback(preceding(x, "y")), y}, "the fallback x cannot precede y"},
		{"a cycle", []triage.Rule{preceding(x, "x")}, "the rules that x precedes form a cycle"},
		{"namesakes", []triage.Rule{x, x}, "two rules are named x"},
		{"no rules", nil, "there are no rules to apply"},
	} {
		for range 2 {
			if got := outcome(t, c, test.rules...); got != test.want {
				t.Errorf("%s: got %q, want %q", test.name, got, test.want)
			}
			slices.Reverse(test.rules)
		}
	}
}

func TestFoldingFollowsProvidedEdges(t *testing.T) {
	ref := func(name string) snapshot.Ref {
		return snapshot.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "demo", Name: name}
	}
	provider := func(context.Context, snapshot.Reader) ([]graph.Relation, error) {
		return []graph.Relation{{From: ref("a"), To: ref("b"), Link: graph.Link{Type: graph.Uses}}}, nil
	}
	c := cluster.New(build.FromYAML(t, objects), cluster.Options{Providers: []graph.Provider{provider}})
	if got := outcome(t, c, sees("x", "a", triage.Symptom), sees("y", "b", triage.Cause)); got != "y>a" {
		t.Errorf("got %q", got)
	}
}

func TestRanking(t *testing.T) {
	rule := triage.Rule{Name: "all", CheckCluster: func(p *triage.Pass) []*triage.Observation {
		return []*triage.Observation{
			triage.Remark(configMap(p, "a"), triage.Warning, "mild"),
			triage.Remark(configMap(p, "b"), triage.Critical, "severe"),
			triage.Observe(configMap(p, "c"), triage.Cause, triage.Critical, "severe, and down"),
		}
	}}
	c := cluster.New(build.FromYAML(t, objects), cluster.Options{})
	report, err := triage.Analyze(t.Context(), c, triage.Options{Rules: []triage.Rule{rule}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, f.Subject.Name)
	}
	if !slices.Equal(got, []string{"c", "b", "a"}) {
		t.Errorf("the order is %s", got)
	}
}

func TestWhatIsNotCoveredIsUnknown(t *testing.T) {
	var got []string
	ask := triage.Rule{Name: "ask", CheckCluster: func(p *triage.Pass) []*triage.Observation {
		say := func(answer any) { got = append(got, fmt.Sprint(answer)) }
		find := func(kind schema.GroupKind, namespace, name string) {
			_, presence := p.Find(kind, namespace, name)
			say(presence)
		}
		find(snapshot.ConfigMapKind, "demo", "a")
		find(snapshot.ConfigMapKind, "demo", "gone")
		find(snapshot.SecretKind, "demo", "gone")
		find(snapshot.ConfigMapKind, "other", "far")
		say(p.ListIn(snapshot.ConfigMapKind, "demo").Complete)
		say(p.ListIn(snapshot.SecretKind, "demo").Complete)
		say(p.ListIn(snapshot.ConfigMapKind, "other").Complete)
		say(p.List(snapshot.ConfigMapKind).Complete)
		secret, _ := p.Find(snapshot.SecretKind, "demo", "tls")
		say(p.Health(p.Read(secret)).Health)
		say(p.Readiness("n1") == snapshot.NodeUnreported)
		_, captured := p.Records(snapshot.Log{Namespace: "demo", Pod: "web", Container: "app"}, 1)
		say(captured)
		return nil
	}}
	needy := triage.Rule{
		Name: "needy", Needs: []schema.GroupKind{snapshot.SecretKind},
		Check: func(_ *triage.Pass, o triage.Object) []*triage.Observation {
			return triage.Only(triage.Remark(o.Node, triage.Warning, "it has no Secret"))
		},
	}
	// The namespace other is in the snapshot, and in a large cluster not in this analysis.
	opts := triage.Options{Rules: []triage.Rule{ask, needy}, Namespaces: []string{"demo"}}
	report, err := triage.Analyze(t.Context(), cluster.New(build.AsLarge(build.FromYAML(t, objects)), cluster.Options{}), opts)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"present", "missing", "not-captured", "not-captured", "true", "false", "false", "false",
		string(health.Unknown), "true", "false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the answers are %q, want %q", got, want)
	}
	if len(report.Findings) > 0 || len(report.Skipped) != 1 || report.Skipped[0].Lacks != "secrets" {
		t.Errorf("want needy skipped for lack of secrets, got %+v and %+v", report.Findings, report.Skipped)
	}
}

func TestSharedWorkIsDoneOnceInAPass(t *testing.T) {
	var whole, byName atomic.Int32
	count := triage.Shared(func(*triage.Pass) int32 { return whole.Add(1) })
	echo := triage.SharedBy(func(_ *triage.Pass, namespace string) string {
		byName.Add(1)
		return namespace
	})
	rule := triage.Rule{Name: "shares", Check: func(p *triage.Pass, o triage.Object) []*triage.Observation {
		if count(p) != whole.Load() || echo(p, o.Namespace) != o.Namespace {
			t.Errorf("%s got the result of another pass or argument", o.Name)
		}
		return nil
	}}
	c := cluster.New(build.FromYAML(t, objects), cluster.Options{})
	outcome(t, c, rule)
	outcome(t, c, rule)
	if whole.Load() != 2 || byName.Load() != 4 {
		t.Errorf("two passes over two namespaces did the work %d and %d times", whole.Load(), byName.Load())
	}
}
