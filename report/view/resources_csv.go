package view

import (
	"cmp"
	"io"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/resources"
	"cmt/snapshot"
)

// ResourcesCSV prints a row for each group, or with no grouping one for the total,
// so that a column can be summed. Amounts are those of the JSON, and empty where that has none.
func ResourcesCSV(w io.Writer, r *resources.Report, by resources.Grouping) error {
	groups := r.Groups
	if by == "" {
		groups = []resources.Group{{Name: "total", Sums: r.Total}}
	}
	title, key, _ := strings.Cut(string(by), "=")
	header := []string{cmp.Or(key, title, "name"), "kind", "unavailable", "nodes", "pods"}
	names := groupNames(r.Total, true)
	for _, name := range names {
		for _, figure := range []string{"capacity", "allocatable", "requests", "limits", "free", "usage"} {
			header = append(header, string(name)+"_"+figure+unitSuffix(name))
		}
		header = append(header, string(name)+"_usage_percent_of_requests")
	}
	rows := CSVRows(w)
	rows.Columns(header)
	for _, g := range groups {
		row := []any{g.Name, g.Kind, g.Unavailable, g.Nodes, g.Pods}
		for _, name := range names {
			row = append(row, csvFigures(g.Sums, name)...)
		}
		if err := rows.Row(row); err != nil {
			return err
		}
	}
	return rows.Close()
}

func unitSuffix(name corev1.ResourceName) string {
	switch name {
	case corev1.ResourceCPU:
		return "_millicores"
	case corev1.ResourceMemory, corev1.ResourceEphemeralStorage:
		return "_bytes"
	}
	return ""
}

func csvFigures(s resources.Sums, name corev1.ResourceName) []any {
	all := []resources.Amounts{s.Capacity, s.Allocatable, s.Requests, s.Limits, s.Free, s.Usage}
	cells := make([]any, len(all)+1)
	for i, amounts := range all {
		if amount, has := amounts[name]; has {
			cells[i] = snapshot.Units(name, amount)
		}
	}
	if percent, has := s.UsageOfRequests[name]; has {
		cells[len(all)] = percent
	}
	return cells
}
