package page

import (
	"cmp"
	"strings"

	"cmt/analyze/triage"
	"cmt/report/summary"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A model is what the templates show.
type model struct {
	Subject
	Manifest *snapshot.Manifest
	Cluster  string
	// ShortID tells apart the clusters that have no name.
	ShortID string
	Verdict string
	// Mood is the worst severity, or "Healthy", or "Unknown" if much was not seen.
	Mood string
	// Unredacted says that either snapshot may hold secrets.
	Unredacted bool
	Redaction  string

	Causes, Hygiene, Ignored deck
	Gaps                     gaps

	Capacity   *capacity
	NodeMap    nodeMap
	Histograms []histogram
	Loads      []loadTable

	Timeline *story
	Logs     *patternList
	History  *trend
	Changes  *changes
	Data     *data

	inventory *inventory
}

func newModel(s Subject, inv *inventory, c *capacity, d *data, p past, room room) *model {
	manifest := s.Cluster.Manifest()
	m := &model{
		Subject: s, Manifest: manifest, Verdict: view.Verdict(s.Report), Mood: moodOf(s.Report),
		Cluster:    words.Shorten(cmp.Or(summary.ClusterName(manifest), manifest.Origin+" data"), 100),
		Unredacted: manifest.Redaction == nil, Redaction: summary.Redaction(manifest),
		Gaps: newGaps(s, inv, room), Capacity: c, NodeMap: newNodeMap(inv, c, room), Histograms: c.histograms(),
		Loads: []loadTable{
			newLoadTable(snapshot.NodeKind.Kind, c.nodes, room),
			newLoadTable(snapshot.NamespaceKind.Kind, c.namespaces, room),
		},
		Timeline: newStory(s, p, room), Logs: newPatternList(p.patterns, room),
		History: newTrend(s, room), Data: d, inventory: inv,
	}
	if summary.ClusterName(manifest) == "" {
		m.ShortID, _, _ = strings.Cut(manifest.Cluster.ID, "-")
	}
	m.addFindings(room)
	if s.Comparison != nil {
		m.Changes = newChanges(s.Comparison, room)
		m.Changes.lendSuspects(m.Causes)
		m.Changes.link(m.Causes)
		m.Unredacted = m.Unredacted || s.Comparison.Before.Redaction == nil
	}
	return m
}

// UpgradeText is the verdict on the upgrade, as the terminal shows it.
func (m *model) UpgradeText() string {
	var text strings.Builder
	view.Upgrade(term.Screen{Writer: &text, Width: 120}, m.Upgrade, false)
	return strings.TrimSpace(text.String())
}

func (m *model) addFindings(room room) {
	const fewFindings = 2
	causes := view.Problems(m.Report.Findings)
	m.Causes, m.Hygiene = newDeck(causes, "finding-", room), newDeck(m.Report.Findings[len(causes):], "finding-", room/4)
	for _, c := range m.Causes.Cards {
		c.Open = len(causes) <= fewFindings
	}
	var ignored []triage.Finding
	reasons := map[string]string{}
	for _, i := range m.Report.Ignored {
		ignored, reasons[i.ID] = append(ignored, i.Finding), i.Reason
	}
	m.Ignored = newDeck(ignored, "ignored-", room/4)
	for _, c := range m.Ignored.all() {
		c.Reason = reasons[c.ID]
	}
}

func moodOf(r *triage.Report) string {
	switch {
	case len(r.Findings) > 0 && r.Findings[0].Severity != triage.Info:
		return string(r.Findings[0].Severity)
	case r.NewSince != nil || r.Pods.Failing > 0:
		return string(triage.Info)
	case r.Scope == triage.UnknownScope || len(r.Undecided) > 0:
		return "Unknown"
	}
	return "Healthy"
}

func (m *model) title() string {
	title := m.Cluster + ": " + m.Verdict
	if m.Changes != nil {
		title = m.Cluster + ": " + m.Changes.Verdict
	}
	if m.Unredacted {
		return "NOT REDACTED " + title
	}
	return title
}

// NodeStrip divides the nodes by readiness.
func (m *model) NodeStrip() strip {
	n := m.Report.Nodes
	return newStrip(n.Total, tally{"Healthy", n.Ready}, tally{"Degraded", m.NodesDown()})
}

// NodesDown counts the nodes that are not ready.
func (m *model) NodesDown() int { return m.Report.Nodes.Total - m.Report.Nodes.Ready }

// PodStrip divides the pods by readiness.
func (m *model) PodStrip() strip {
	p := m.Report.Pods
	return newStrip(p.Total, tally{"Healthy", p.Ready}, tally{"Unknown", p.Total - p.Ready - p.Failing}, tally{"Degraded", p.Failing})
}
