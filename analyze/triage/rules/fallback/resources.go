package fallback

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/logs"
	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// describe gives the kubectl command. A custom kind gets its group, since several may have its name.
func describe(r snapshot.Ref) string {
	if kind := r.GroupKind(); !facts.IsBuiltin(kind) {
		r.Kind = kind.String()
	}
	return phrase.Kubectl("describe", r)
}

// listedUnready returns the objects that a resource's status lists as its parts that are not well.
func listedUnready(p *triage.Pass, status gjson.Result, listed bool) (nodes []*graph.Node) {
	if name := status.Get("name").Str; listed && status.IsObject() && name != "" {
		kind := schema.FromAPIVersionAndKind(status.Get("apiVersion").Str, status.Get("kind").Str).GroupKind()
		if n, presence := p.Find(kind, status.Get("namespace").Str, name); presence == graph.Present {
			return []*graph.Node{n}
		}
	}
	for key, value := range status.ForEach {
		if value.Type == gjson.JSON {
			unready := facts.ContainsAny(strings.ToLower(key.Str), "nonready", "notready", "unready", "unhealthy")
			nodes = append(nodes, listedUnready(p, value, unready || listed && status.IsArray())...)
		}
	}
	return nodes
}

// hasOnlyDrifted recognises a GitOps tool's word that what it applied was changed since, and still works.
func hasOnlyDrifted(message string) bool {
	return facts.ContainsAny(message, "Modified(", "DriftDetected") &&
		!facts.ContainsAny(message, "NotReady(", "ErrApplied(", "WaitApplied(")
}

// isHistory reports whether a resource is one run of something, such as a backup or a pipeline, that
// ended over a day ago. The last of its kind stays current for as long as a weekly schedule takes.
func isHistory(p *triage.Pass, o triage.Object) bool {
	const week = 8 * 24 * time.Hour
	ended := facts.TimeOf(o.Get("status.[completionTimestamp,completionTime,finishedAt].0"))
	return p.Beyond(ended, week) ||
		p.Beyond(ended, facts.History) && newestOf(p, siblings{o.GroupKind(), o.Namespace}).After(ended)
}

type siblings struct {
	kind      schema.GroupKind
	namespace string
}

var newestOf = triage.SharedBy(func(p *triage.Pass, s siblings) (newest time.Time) {
	for _, n := range p.ListIn(s.kind, s.namespace).Items {
		newest = snapshot.MaxTime(newest, n.Created)
	}
	return newest
})

// keptByName holds the kept files by their base names, without the extension.
var keptByName = triage.Shared(func(p *triage.Pass) map[string]logs.File {
	files := map[string]logs.File{}
	for _, f := range p.Kept() {
		files[strings.TrimSuffix(path.Base(f.Path), ".log")] = f
	}
	return files
})

// addOwnLog gives the reason from the log that a collector kept of one resource, as of a backup:
// KIND_NAME.log, or NAME-logs. The first error is taken, since the rest may follow from it.
func addOwnLog(p *triage.Pass, o triage.Object, made *triage.Observation) {
	const quoted = 3
	kind := strings.ToLower(o.Kind)
	files := keptByName(p)
	f := cmp.Or(files[kind+"_"+o.Name], files[kind+"-"+o.Name+"-logs"], files[o.Name+"-logs"])
	if !f.IsKept() {
		return
	}
	var reasons []string
	count := 0
	for r := range p.Open(f).Records() {
		if !r.AtLeast(record.Error) {
			continue
		}
		count++
		if reason := phrase.Brief(r.Summary()); len(reasons) < quoted && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
			made.WithEvidence(facts.Quote(f, r.Line, reason))
		}
	}
	if count > 0 {
		made.Message += fmt.Sprintf("; its log has %s: %s", words.Count(count, "error"), reasons[0])
		made.WithFix("Fix what its log names, and run it again. 'cmt files' prints the log, %s.", path.Base(f.Path))
	}
}
