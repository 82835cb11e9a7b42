// Package kept has the rules for what a bundle holds beside its objects and its containers' logs.
package kept

import (
	"fmt"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/logs"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

const testsRule, leftoversRule = "tests-failed", "test-leftovers"

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	requestCounts := schema.GroupKind{Group: "apiserver.openshift.io", Kind: "APIRequestCount"}
	return []triage.Rule{
		{
			Name: "node-log", CheckCluster: nodeLogs,
			Description: "A node's kernel log or journal has a known error, such as a failing filesystem. A " +
				"warning if it persists up to the capture, otherwise info.",
		},
		{
			Name: "etcd-unwell", CheckCluster: etcdUnwell,
			Description: "etcd has an alarm, or is unhealthy or slow, by what etcdctl said or a node's journal does.",
		},
		{
			Name: "alert-firing", CheckCluster: alertsFiring, Fallback: true,
			Description: "An alert was firing, and no other rule says why. A warning if it is critical, " +
				"otherwise info.",
		},
		{
			Name: testsRule, CheckCluster: testsFailed,
			Description: "A bundle's JUnit results have failed tests.",
		},
		{
			Name: leftoversRule, Kinds: facts.Kinds(snapshot.NamespaceKind), Wants: leftByTests, Check: testLeftovers,
			Explains: []string{
				"unschedulable", "pod-failed", "crash-loop", "image-pull", "probe-fails", "pod-not-ready",
				"target-port-missing", "selector-matches-nothing",
			},
			Explain: isFixture,
			Description: "A run of Kubernetes' end-to-end tests left namespaces behind, in which much is broken " +
				"on purpose.",
		},
		{
			Name: "api-still-called", Kinds: facts.Kinds(requestCounts), Check: apiStillCalled,
			CheckCluster: apisStillCalled,
			Description: "OpenShift has counted requests, in the last day, to an API version that is to be " +
				"removed: a warning if that is by --target-version, otherwise info.",
		},
	}
}

// named returns the kept files whose base names match one of the patterns of [path.Match].
func named(p *triage.Pass, patterns ...string) []logs.File {
	var files []logs.File
	for _, f := range p.Kept() {
		for _, pattern := range patterns {
			if matches, _ := path.Match(pattern, path.Base(f.Path)); matches { // The patterns are valid.
				files = append(files, f)
				break
			}
		}
	}
	return files
}

// A lineCounter gives the lines of ascending offsets in a text, and reads it only once for that.
type lineCounter struct {
	text           string
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	if offset > c.offset {
		c.breaks += strings.Count(c.text[c.offset:offset], "\n")
		c.offset = offset
	}
	return c.breaks + 1
}

// about begins an observation that breaks nothing else, of an object that may not have been captured.
func about(p *triage.Pass, subject snapshot.Ref, s triage.Severity, format string, args ...any) *triage.Observation {
	return &triage.Observation{
		Severity: s, Subject: subject, At: p.Graph.Find(subject), Foreseen: true, Message: fmt.Sprintf(format, args...),
	}
}

func namespaceRef(name string) snapshot.Ref {
	return snapshot.Ref{APIVersion: "v1", Kind: snapshot.NamespaceKind.Kind, Name: name}
}

// cluster is the subject of what lies in no object. The namespace's UID is commonly taken for the cluster's.
var cluster = namespaceRef("kube-system")
