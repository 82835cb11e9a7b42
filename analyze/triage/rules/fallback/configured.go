package fallback

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
)

func isConfigured(p *triage.Pass, n *graph.Node) bool {
	return p.HasHealthConfig() && isConfiguredKind(p, n.GroupKind())
}

var isConfiguredKind = triage.SharedBy(func(p *triage.Pass, kind schema.GroupKind) bool {
	return facts.IsBuiltin(kind) && p.HasHealthConfig(kind)
})

// degradedByConfig is for a built-in kind what resourceDegraded is for a custom one.
func degradedByConfig(p *triage.Pass, o triage.Object) []*triage.Observation {
	if !p.DegradedByConfig(o) {
		return nil
	}
	reason := phrase.Brief(p.Health(o).Message)
	made := triage.Observe(o.Node, triage.Symptom, triage.Warning, "%s: %s", phrase.Named(o.Ref), reason).
		WithState(reason).WithEvidence("it is Degraded by the rules of --health-config, or of health.yaml").
		WithFix("Compare it with your rule for its kind: %s.", describe(o.Ref))
	if o.Pod != nil {
		made.Subject = facts.WorkloadOf(p, o.Node)
	}
	made.Corroboration = []string{made.Message}
	return triage.Only(made)
}
