package page

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cmt/analyze/diff"
	"cmt/analyze/triage"
	"cmt/fixtures/build"
	"cmt/report/view"
	"cmt/snapshot"
)

var (
	hidden = regexp.MustCompile(`(?s)<script.*?</script>|<style>.*?</style>`)
	tags   = regexp.MustCompile(`<[^>]*>`)
)

// prose returns the text that a page has without its scripts.
func prose(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(hidden.ReplaceAllString(page, ""), " "))), " ")
}

// wantInOrder looks for each phrase after the one before it.
func wantInOrder(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		_, rest, found := strings.Cut(text, phrase)
		if !found {
			t.Fatalf("no %q in what follows:\n%.1500s", phrase, text)
		}
		text = rest
	}
}

func TestDemo(t *testing.T) {
	s := demo(t)
	page := written(t, s)
	if len(page) >= 2_000_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
	if written(t, demo(t)) != page {
		t.Error("a second page differs from the first")
	}
	if address := regexp.MustCompile(`(?:href|src)="[^#"][^"]*"`).FindAllString(page, -1); len(address) != 1 || address[0] != `href="data:,"` {
		t.Errorf("the page refers to %q", address)
	}
	phrases := []string{"demo", "v1.34.3", "taken 20", "problems:", "Not captured:", "Root causes"}
	for _, f := range view.Problems(s.Report.Findings) {
		phrases = append(phrases, strings.Join(strings.Fields(f.Message), " "), "Evidence", f.Fix, f.ID)
	}
	wantInOrder(t, prose(page), phrases...)
	wantInOrder(t, prose(page), "deploy/gateway", "Log", "starting gateway", "cannot open the ledger", "Fix")
	if strings.Contains(page, "NOT redacted") {
		t.Error("a redacted page warns of secrets")
	}
}

func TestOneNamespaceHoldsNothingOfAnother(t *testing.T) {
	page := written(t, demo(t, "payments"))
	wantInOrder(t, page, "only payments", "cannot open the ledger", `"worker-2"`)
	for _, foreign := range []string{"thumbnailer", "mailer", "invoices"} {
		if strings.Contains(page, foreign) {
			t.Errorf("the page names %s", foreign)
		}
	}
}

func TestOneNamespaceHoldsItsCausesElsewhere(t *testing.T) {
	page := written(t, demo(t, "orders"))
	const link = `href="#object/NetworkPolicy.networking.k8s.io/warehouse/same-namespace-only"`
	wantInOrder(t, page, `class="chain"`, link, "<dt>Cause", link)
	x := indexOf(t, page)
	for i, name := range x.Name {
		if name == "warehouse" || x.Namespace[i] == "warehouse" && name != "same-namespace-only" {
			t.Errorf("the page holds %s %s", x.Kind[i], name)
		}
	}
}

func TestSecretsAreAnnounced(t *testing.T) {
	redacted := snapshotOf(t, []string{configMap("shop", "a", "b")})
	open := build.Edit(t, redacted, func(m *snapshot.Manifest) { m.Redaction = nil })
	for name, s := range map[string]Subject{"analysis": analyzed(t, open), "before": compared(t, open, redacted), "after": compared(t, redacted, open)} {
		t.Run(name, func(t *testing.T) {
			wantInOrder(t, prose(written(t, s)), "NOT REDACTED", "this page holds secrets", "Capacity")
		})
	}
}

func TestAbsentIsNotEmpty(t *testing.T) {
	loose := build.FromYAML(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}")
	wantInOrder(t, prose(written(t, analyzed(t, loose))), "taken at an unknown time", "the rest is unknown", "allocatable is unknown", "other objects may exist")

	refused := build.Edit(t, snapshotOf(t, []string{node("node-0", "a", "True")}), func(m *snapshot.Manifest) {
		m.Coverage = snapshot.Coverage{{Kind: "Pod", Resource: "pods", State: snapshot.Forbidden}}
	})
	wantInOrder(t, prose(written(t, analyzed(t, refused))), "CPU requested –",
		"Not captured: pods may be missing", "pods (forbidden)")
}

func TestCoverageNamesEachGap(t *testing.T) {
	dump := build.Edit(t, clusterInfo(t), func(m *snapshot.Manifest) { m.Unread = snapshot.FileCount{Files: 3} })
	page := written(t, analyzed(t, dump))
	wantInOrder(t, prose(page), "pods may be missing", "See coverage", "what this report rests on", "Logs 1 log of pods",
		"Not read 3 files", "2 objects that the snapshot does not hold",
		"Listed only in some namespaces", "pods mail , shop", "Usual kinds that were not listed", "secrets")
}

func TestTextGetsNoMadeUpTime(t *testing.T) {
	page := written(t, analyzed(t, build.FromYAML(t, transcript)))
	wantInOrder(t, prose(page), "taken at an unknown time", "From text")
}

func TestLowerBoundsAreMarked(t *testing.T) {
	loadOf := func(s Subject, name string) string {
		x := indexOf(t, written(t, s))
		return strings.Join(x.Loads[slices.Index(x.Name, name)+1], "\n")
	}
	dump := analyzed(t, clusterInfo(t))
	wantInOrder(t, loadOf(dump, "node-0"), "CPU: requests at least 2 (50%), limits at least 12", "pods may be missing")
	wantInOrder(t, loadOf(dump, "shop"), "CPU: requests 1 (25%), limits 6")
	wantInOrder(t, loadOf(analyzed(t, clusterInfo(t), "shop"), "node-0"), "at least 1 (25%)", "only the pods of shop")
}

func TestNoLowerBoundIsZero(t *testing.T) {
	objects := []string{pod("a", "25m", true), node("node-0", "a", "True"), node("node-1", "a", "True")}
	text := prose(written(t, analyzed(t, snapshotOf(t, objects), "shop")))
	wantInOrder(t, text, "at least 1 pod", "no pods seen")
	wantInOrder(t, text, "By node", "node-0 ≥ 1 ≥ 25m", "node-1 – –", "requests none seen")
	if zero := regexp.MustCompile(`(≥|at least) (0\b|<|\S+ \(<)`).FindString(text); zero != "" {
		t.Errorf("the page says %q", zero)
	}
}

func TestEventsOutliveTheirObjects(t *testing.T) {
	page := written(t, analyzed(t, clusterInfo(t)))
	x := indexOf(t, page)
	for name, want := range map[string]string{"old": "Pod deleted", "front": "Ingress.networking.k8s.io not-captured"} {
		if at := slices.Index(x.Name, name); at < 0 || x.Kind[at]+" "+x.State[at] != want {
			t.Errorf("%s is not listed as %s: %q, %q, %q", name, want, x.Name, x.Kind, x.State)
		}
	}
	wantInOrder(t, page, `"message":"out of disk"`, `"message":"no certificate"`)
}

func TestAnEventWithNoNamespaceProvesNoDeletion(t *testing.T) {
	event := func(name, message string) string {
		return fmt.Sprintf(`{"kind":"Event","metadata":{"name":"%s.1","namespace":"default"},"message":%q,`+
			`"involvedObject":{"kind":"ConfigMap","name":%[1]q}}`, name, message)
	}
	objects := []string{configMap("shop", "web", "a"), event("web", "shop/web is stale"), event("lost", "it is stale")}
	x := indexOf(t, written(t, analyzed(t, snapshotOf(t, objects))))
	var got []string
	for i, kind := range x.Kind {
		if kind == "ConfigMap" {
			got = append(got, x.Namespace[i]+"/"+x.Name[i]+" "+x.State[i])
		}
	}
	if want := []string{"shop/web Healthy", "default/lost not-captured"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLogsOfOtherNamespacesAreNotDenied(t *testing.T) {
	text := prose(written(t, analyzed(t, clusterInfo(t), "shop")))
	wantInOrder(t, text, "holds 0 logs of pods in shop, and 1 in other namespaces")
	if strings.Contains(text, "no logs") {
		t.Error("the page says that there are no logs")
	}
}

func TestAChangeAndItsFindingAgree(t *testing.T) {
	web := snapshot.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}
	for action, want := range map[diff.Action]string{
		diff.Added: "by helm (since edited by kubectl-set)", diff.Modified: "by helm, kubectl-set",
	} {
		s := analyzed(t, snapshotOf(t, nil))
		finding := triage.Finding{ID: "f", Severity: triage.Critical, Subject: web, Message: "it fails"}
		finding.Suspects = []triage.Suspect{{Object: web, Summary: "image changed", By: "kubectl-set"}}
		s.Comparison = &Comparison{s.Cluster.Manifest(), &diff.Report{
			Changes:  []diff.Change{{Action: action, Object: web, By: []string{"helm", "kubectl-set"}}},
			Findings: diff.Findings{New: []triage.Finding{finding}},
		}}
		wantInOrder(t, written(t, s),
			`id="new-f"`, "by kubectl-set", `href="#edit-1"`, `id="edit-1"`, want, `href="#new-f"`)
	}
}

func TestAFindingAndItsSubjectsCardLink(t *testing.T) {
	with := func(pressure, ready string) snapshot.Reader {
		conditions := fmt.Sprintf(`[{"type":"MemoryPressure","status":%q},{`, pressure)
		return snapshotOf(t, []string{strings.Replace(node("node-0", "a", ready), "[{", conditions, 1)})
	}
	up := with("False", "True")
	down := with("Unknown", "Unknown")
	wantInOrder(t, written(t, compared(t, up, down)), `id="new-`, `href="#edit-1"`, `id="edit-1"`,
		"next to a new finding", `"message">status.conditions[type=Ready].status went from True`, `href="#new-`,
		`id="finding-`, `href="#edit-1"`)
	back := written(t, compared(t, down, up))
	wantInOrder(t, back, `id="resolved-`, `href="#edit-1"`, `id="edit-1"`, `href="#resolved-`)
	if strings.Contains(back, "next to a new finding") {
		t.Error("a resolved finding is called new")
	}
}

func TestCapacity(t *testing.T) {
	objects := []string{pod("a", "1", true), pod("b", "2", true), node("node-0", "a", "True"), node("node-1", "a", "True")}
	wantInOrder(t, prose(written(t, analyzed(t, snapshotOf(t, objects)))),
		"CPU: requests 3 (37%), limits 12 (150%), allocatable 8",
		"By node", "node-0", "CPU: requests 3 (75%), limits 12 (300%), allocatable 4", "node-1", "CPU: requests 0 (0%)",
		"By namespace", "shop", "CPU: requests 3 (37%)")
}

func TestAbsurdQuantitiesCanBeDrawn(t *testing.T) {
	objects := []string{pod("a", "1e400", true), pod("b", "-5", true), strings.Replace(node("node-0", "a", "True"), `"4"`, `"1e400"`, 1)}
	for i := range fewNodes {
		objects = append(objects, strings.Replace(node(fmt.Sprint("empty-", i), "a", "True"), `"4"`, `"0"`, 1))
	}
	if length := regexp.MustCompile(`"(NaN|[+-]Inf|-[\d.]+)%"`).FindString(written(t, analyzed(t, snapshotOf(t, objects)))); length != "" {
		t.Errorf("the page has the length %s", length)
	}
}

func TestManyNodes(t *testing.T) {
	var objects []string
	for i := range 250 {
		ready := "True"
		if i%10 == 1 {
			ready = "Unknown"
		}
		objects = append(objects, node(fmt.Sprintf("node-%d", i), []string{"east", "west"}[i%2], ready))
	}
	page := written(t, analyzed(t, snapshotOf(t, objects)))
	wantInOrder(t, prose(page), "25 Degraded", "225 Healthy", "east 125 nodes node-0: Healthy", "west 125 nodes, 25 in trouble node-1: Degraded")
	if cells, crosses := strings.Count(page, `tabindex="-1"><title>`), strings.Count(page, `href="#m-Degraded" x=`); cells != 250 || crosses != 25 {
		t.Errorf("the map has %d cells and %d crosses, want 250 and 25", cells, crosses)
	}
}

func TestHistory(t *testing.T) {
	wantInOrder(t, prose(written(t, withHistory(t, decline(t)))),
		"History @1, 2026-01-01 12:00:00 UTC to @3", "CPU requested 1 → 2 (50%)",
		"Only some changes are shown", "cmt diff SOURCE@1 SOURCE@3",
		"New within this history", "since @3", "ConfigMap web is missing", "ConfigMap web was removed", "not at @2",
		"Snapshots", "1 (25%)", "2 (50%)", "2 (50%)")
}

func TestComparison(t *testing.T) {
	after := decline(t)
	before := must(after.At(t.Context(), 2))
	wantInOrder(t, prose(written(t, compared(t, before, after))),
		"1 new finding", "New findings", "ConfigMap web is missing", "was removed",
		"What changed", "ConfigMap web", "next to a new finding", "ConfigMap colours", "data.mode - blue + green", "added mail ConfigMap fresh")
	wantInOrder(t, prose(written(t, compared(t, after, before))), "Resolved", "ConfigMap web is missing")
}

func TestResolvedFindingsAreOfThePast(t *testing.T) {
	broken := demoSeries(t)
	healthy := must(broken.At(t.Context(), 1))
	resolved, _, _ := strings.Cut(prose(written(t, compared(t, broken, healthy, "mail"))), "What changed")
	wantInOrder(t, resolved, "Resolved", "deploy/mailer was 0/2 ready affected 2 pods", "As it was", "Evidence")
	if strings.Contains(resolved, "Fix") {
		t.Error("a resolved finding offers a fix")
	}
}

func TestTextStaysText(t *testing.T) {
	page := written(t, hostile(t))
	for _, raw := range []string{"<img", "<!--", "\x1b", "\u202e"} {
		if strings.Contains(page, raw) {
			t.Errorf("the page holds %q", raw)
		}
	}
	wantInOrder(t, prose(page), markup+`\u202e`, "fatal: "+markup)
}
