package kept

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/logs"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A testCase is JUnit's.
type testCase struct {
	Name    string       `xml:"name,attr"`
	Skipped *struct{}    `xml:"skipped"`
	Failure *testFailure `xml:"failure"`
	Error   *testFailure `xml:"error"`
}

type testFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// failureNoise matches what Ginkgo puts before a reason: a line with a place in the source, a verdict, a time.
var failureNoise = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\S+\.go:\d+\s+|\[[A-Z]+\] |\w{3} +\d+ [\d:.]+: )*`)
})

func (f *testFailure) reason() string {
	text := cmp.Or(strings.TrimSpace(f.Text), f.Message)
	first, rest, _ := strings.Cut(failureNoise().ReplaceAllString(text, ""), "\n")
	if strings.HasSuffix(first, ":") || first == "Expected" { // Only a heading.
		first += " " + rest
	}
	return phrase.Brief(first)
}

// results are those of one plugin.
type results struct {
	ran               int
	reasons, evidence []string
}

// read takes the tests before any damage to the file.
func (r *results) read(f logs.File, text string) {
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if err != nil {
			return
		}
		start, _ := token.(xml.StartElement)
		line, _ := decoder.InputPos()
		var test testCase
		if start.Name.Local != "testcase" || decoder.DecodeElement(&test, &start) != nil || test.Skipped != nil {
			continue
		}
		r.ran++
		if failure := cmp.Or(test.Failure, test.Error); failure != nil {
			r.reasons = append(r.reasons, failure.reason())
			r.evidence = append(r.evidence, facts.Quote(f, line, words.Joined(test.Name, failure.reason())))
		}
	}
}

// pluginOf returns the name in Sonobuoy's plugins/NAME/results, or "".
func pluginOf(f logs.File) string {
	if before, _, found := strings.Cut(f.Path, "/results/"); found {
		return path.Base(before)
	}
	return ""
}

const pluginLabel = "sonobuoy-plugin"

// pluginPods holds the pods in which Sonobuoy runs tests.
var pluginPods = triage.Shared(func(p *triage.Pass) []*graph.Node {
	return facts.Filter(p.List(snapshot.PodKind).Items, func(n *graph.Node) bool { return n.Labels.Has(pluginLabel) })
})

func testsFailed(p *triage.Pass) []*triage.Observation {
	var plugins []string
	byPlugin := map[string]*results{}
	for _, f := range named(p, "junit*.xml") {
		plugin := pluginOf(f)
		if byPlugin[plugin] == nil {
			plugins, byPlugin[plugin] = append(plugins, plugin), new(results)
		}
		byPlugin[plugin].read(f, p.Open(f).String())
	}
	var all []*triage.Observation
	for _, plugin := range plugins {
		r := byPlugin[plugin]
		if len(r.reasons) == 0 {
			continue
		}
		failed := len(r.reasons)
		slices.Sort(r.reasons)
		made := about(p, cluster, triage.Warning, "%d of %s failed: %s", failed,
			words.Count(r.ran, strings.TrimSpace(plugin+" test")), phrase.Some(slices.Compact(r.reasons))).
			WithEvidence(r.evidence...).
			WithFix("Fix what the tests name, and run them again. 'cmt files' prints their whole output.")
		made.Detail = plugin
		// The pod that ran them exits with an error for that reason alone.
		made.Harms = facts.Filter(pluginPods(p), func(n *graph.Node) bool {
			return n.Labels.Get(pluginLabel) == plugin && n.Pod.Failing
		})
		if len(made.Harms) > 0 {
			made.At, made.Subject = made.Harms[0], made.Harms[0].Ref
		}
		all = append(all, made)
	}
	return all
}

// leftByTests recognises a namespace of the end-to-end tests that is older than their present run.
func leftByTests(p *triage.Pass, namespace *graph.Node) bool {
	if !namespace.Labels.Has("e2e-framework") || !namespace.Labels.Has("e2e-run") {
		return false
	}
	return p.Beyond(namespace.Created, time.Hour) ||
		slices.ContainsFunc(pluginPods(p), func(n *graph.Node) bool { return n.Created.After(namespace.Created) })
}

func testLeftovers(p *triage.Pass, o triage.Object) []*triage.Observation {
	made := triage.Remark(o.Node, triage.Info, "an earlier run of the end-to-end tests left its namespaces behind").
		WithEvidence(fmt.Sprintf("namespace %s has the label e2e-run, and was created %s", o.Name,
			phrase.Ago(p.Clock, o.Created))).
		WithFix("Their pods can fail later runs. When none is under way: kubectl delete namespace -l e2e-run.")
	made.SharedCause, made.Endangers, made.Capped = "e2e-run", []*graph.Node{o.Node}, true
	return triage.Only(made)
}

func isFixture(p *triage.Pass, o *triage.Observation) []triage.Link {
	namespace, presence := p.Find(snapshot.NamespaceKind, "", o.Subject.Namespace)
	if presence != graph.Present || !leftByTests(p, namespace) {
		return nil
	}
	return []triage.Link{{Cause: namespace, Rule: leftoversRule, Evidence: "tests break their objects on purpose"}}
}
