package kept

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// alertsIn finds the alerts in an answer of Alertmanager, or of Prometheus' /alerts or /rules.
func alertsIn(answer gjson.Result) []gjson.Result {
	if answer.IsArray() {
		return answer.Array()
	}
	alerts := answer.Get("data.alerts").Array()
	for _, group := range answer.Get("data.groups").Array() {
		for _, rule := range group.Get("rules").Array() {
			alerts = append(alerts, rule.Get("alerts").Array()...)
		}
	}
	return alerts
}

// firing passes over what is pending, silenced or inhibited, and what had run out by the capture.
func firing(p *triage.Pass, alert gjson.Result) bool {
	return (alert.Get("state").Str == "firing" || alert.Get("status.state").Str == "active") &&
		!p.Beyond(facts.TimeOf(alert.Get("endsAt")), p.Manifest.ClockSkew())
}

func alertsFiring(p *triage.Pass) []*triage.Observation {
	var all []*triage.Observation
	for _, f := range named(p, "alerts.json", "*_alerts.json", "rules.json") {
		lines := lineCounter{text: p.Open(f).String()}
		for _, alert := range alertsIn(gjson.Parse(lines.text)) {
			labels := alert.Get("labels")
			severity := strings.ToLower(labels.Get("severity").Str)
			if !firing(p, alert) || !slices.Contains([]string{"critical", "warning"}, severity) {
				continue
			}
			made := observeAlert(p, alert)
			if severity == "critical" {
				made.Severity = triage.Warning
			}
			text := cmp.Or(alert.Get("annotations.description").Str, alert.Get("annotations.message").Str, labels.Raw)
			made.WithEvidence(facts.Quote(f, lines.at(alert.Index), text))
			made.Corroboration = []string{made.Message}
			all = append(all, made)
		}
	}
	return all
}

func observeAlert(p *triage.Pass, alert gjson.Result) *triage.Observation {
	labels, notes := alert.Get("labels"), alert.Get("annotations")
	name := labels.Get("alertname").Str
	head := "alert " + name + " is firing"
	if since := facts.TimeOf(alert.Get("[activeAt,startsAt].0")); !since.IsZero() {
		head = fmt.Sprintf("%s (it began %s)", head, phrase.Ago(p.Clock, since))
	}
	summary := cmp.Or(notes.Get("summary").Str, notes.Get("message").Str, notes.Get("description").Str)
	made := about(p, alertSubject(p, labels), triage.Info, "%s", words.Joined(head, phrase.Brief(summary)))
	made.SharedCause, made.State = name, "alert "+name
	made.WithFix("Fix what the alert describes, or silence it in Alertmanager.")
	if runbook := notes.Get("runbook_url").Str; runbook != "" {
		made.WithFix("Follow its runbook: %s", runbook)
	}
	if made.At != nil {
		made.Role, made.Endangers = triage.Symptom, []*graph.Node{made.At}
	}
	return made
}

// alertLabels name objects. The last ones may be no more than where the metric was scraped.
var alertLabels = []struct {
	label string
	kind  schema.GroupKind
}{
	{"persistentvolumeclaim", snapshot.PVCKind},
	{"deployment", snapshot.DeploymentKind},
	{"statefulset", snapshot.StatefulSetKind},
	{"daemonset", snapshot.DaemonSetKind},
	{"job_name", snapshot.JobKind},
	{"horizontalpodautoscaler", snapshot.HPAKind},
	{"poddisruptionbudget", snapshot.PDBKind},
	{"resourcequota", snapshot.ResourceQuotaKind},
	{"name", schema.GroupKind{Group: "config.openshift.io", Kind: "ClusterOperator"}},
	{"node", snapshot.NodeKind},
	{"instance", snapshot.NodeKind},
	{"pod", snapshot.PodKind},
	{"service", snapshot.ServiceKind},
}

func alertSubject(p *triage.Pass, labels gjson.Result) snapshot.Ref {
	namespace := cmp.Or(labels.Get("exported_namespace").Str, labels.Get("namespace").Str)
	for _, l := range alertLabels {
		for _, in := range []string{namespace, ""} {
			if n, presence := p.Find(l.kind, in, labels.Get(l.label).Str); presence == graph.Present {
				return n.Ref
			}
		}
	}
	if namespace == "" {
		return cluster
	}
	return namespaceRef(namespace)
}
