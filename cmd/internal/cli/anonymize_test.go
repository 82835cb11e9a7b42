package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cmt/analyze/cluster"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/snapshot/redact"
	"cmt/snapshot/redact/anonymize"
	"cmt/store"
)

func TestAnonymizingKeepsFindings(t *testing.T) {
	t.Setenv("CMT_REDACTION_KEY", "the key of the stand-ins")
	public, _ := filepath.Glob("../../../../shared/bundles/mustgather*") // The pattern is valid.
	for _, source := range append(public, demoSnapshot, stagedFaults) {
		r := build.FromPath(t, source)
		hidden, err := store.InMemory(t.Context(), anonymize.Source(snapshot.Copy(r, snapshot.Slice{}), r, redact.LoadKey(nil)))
		check(t, err)
		want := findingsByUID(t, r)
		if diff := cmp.Diff(want, findingsByUID(t, hidden)); diff != "" || len(want) == 0 {
			t.Errorf("%s has %d findings, and anonymizing changes:\n%s", source, len(want), diff)
		}
		lost := cmp.Diff(countsByKind(r), countsByKind(hidden))
		if check(t, hidden.Close()); lost != "" {
			t.Errorf("%s lost objects:\n%s", source, lost)
		}
	}
}

// countsByKind leaves out groups, which may be in the owner's domain.
func countsByKind(r snapshot.Reader) map[string]int {
	counts := map[string]int{}
	for _, k := range r.Manifest().Kinds {
		counts[k.Kind] += k.Count
	}
	return counts
}

// ownDomain uses its domain for hosts, labels and an API group.
const ownDomain = `
apiVersion: v1
kind: Node
metadata: {name: kestrel01.dc1.examplecorp.com, labels: {kubernetes.io/hostname: kestrel01, examplecorp.com/team: a}}
status: {addresses: [{type: InternalIP, address: 10.20.30.40}]}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop, labels: {app.examplecorp.com/site: shop-examplecorp-com}}
spec: {containers: [{name: web, image: "web:1", env: [{name: DB_HOST, value: oradb7}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec: {selector: {app.examplecorp.com/site: shop-examplecorp-com}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: conf, namespace: shop}
data: {BASE: "dc=examplecorp,dc=com", ALLOW: '^www\.examplecorp\.com|10\.20\.30\.40$', NFS: "filer9:/export", URL: "http://billing3"}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gears.parts.examplecorp.com}
spec: {group: parts.examplecorp.com, scope: Namespaced, names: {kind: Gear, plural: gears}, versions: [{name: v1, served: true}]}
---
apiVersion: parts.examplecorp.com/v1
kind: Gear
metadata: {name: g, namespace: shop}
`

func TestAnonymizingKeepsReferences(t *testing.T) {
	t.Setenv("CMT_REDACTION_KEY", "the key of the stand-ins")
	path := filepath.Join(t.TempDir(), "cluster.yaml")
	check(t, os.WriteFile(path, []byte(ownDomain), 0o600))
	r := build.FromPath(t, path)
	hidden, err := store.InMemory(t.Context(), anonymize.Source(snapshot.Copy(r, snapshot.Slice{}), r, redact.LoadKey(nil)))
	check(t, err)
	defer hidden.Close()

	leak := regexp.MustCompile(`examplecorp|kestrel|oradb7|filer9|billing3|20\W+30\W+40`)
	if found := leak.FindString(fmt.Sprint(*hidden.Manifest())); found != "" {
		t.Errorf("the manifest still has %s", found)
	}
	var entries []snapshot.Entry
	for _, k := range hidden.Manifest().Kinds {
		ofKind, err := hidden.List(t.Context(), snapshot.Query{Kind: k.GroupKind()})
		check(t, err)
		entries = append(entries, ofKind...)
	}
	byKind := map[string]snapshot.Object{}
	for o, err := range hidden.Load(t.Context(), entries, snapshot.Whole) {
		check(t, err)
		byKind[o.Kind] = o
		if leak.Match(o.JSON) {
			t.Errorf("a name is left in %s", o.JSON)
		}
	}
	if labels, selector := byKind["Pod"].Get("metadata.labels").Raw, byKind["Service"].Get("spec.selector").Raw; labels != selector {
		t.Errorf("the labels are %s, and the selector is %s", labels, selector)
	}
	crd, group := byKind["CustomResourceDefinition"], byKind["Gear"].GroupKind().Group
	if crd.Name != "gears."+group || crd.Get("spec.group").Str != group {
		t.Errorf("%s does not define the group %s", crd.JSON, group)
	}
}

// findingsByUID describes findings without the names of objects.
func findingsByUID(t *testing.T, r snapshot.Reader) (findings []string) {
	t.Helper()
	uid := func(ref snapshot.Ref) string {
		entries, err := r.List(t.Context(), snapshot.Query{Kind: ref.GroupKind(), Name: ref.Name})
		check(t, err)
		if i := slices.IndexFunc(entries, func(e snapshot.Entry) bool { return e.Namespace == ref.Namespace }); i >= 0 {
			return string(entries[i].UID)
		}
		return ref.Kind + " in " + ref.Namespace
	}
	report, err := triage.Analyze(t.Context(), cluster.New(r, cluster.Options{}), triage.Options{Rules: rules.All()})
	check(t, err)
	for _, f := range report.Findings {
		var affected []string
		for _, ref := range f.Affected {
			affected = append(affected, uid(ref))
		}
		slices.Sort(affected)
		findings = append(findings, fmt.Sprint(f.Rule, " ", f.Severity, " ", uid(f.Subject), affected))
	}
	slices.Sort(findings)
	return findings
}
