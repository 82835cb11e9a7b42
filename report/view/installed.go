package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"cmt/analyze/health"
	"cmt/analyze/installed"
	"cmt/report/term"
	"cmt/snapshot/words"
)

// installedSections name each type, and the columns that it has before its health.
var installedSections = []struct {
	of      installed.Type
	noun    string
	columns []string
}{
	{installed.HelmRelease, "Helm release", []string{"NAMESPACE", "NAME", "CHART", "VERSION", "REVISION", "STATUS"}},
	{installed.OLMOperator, "OLM operator", []string{"NAMESPACE", "NAME", "VERSION", "CHANNEL", "STATUS"}},
	{installed.ClusterOperator, "cluster operator", []string{"NAME", "VERSION"}},
	{installed.AddOn, "add-on", []string{"NAMESPACE", "NAME", "VERSION"}},
}

// Installed prints a table for each type of software, and under it what is not Healthy and why.
func Installed(s term.Screen, items []installed.Item) {
	first := true
	for _, section := range installedSections {
		table := term.Table{Header: slices.Concat(section.columns, []string{"HEALTH"}), Wrap: true}
		var ailing []installed.Item
		counts := map[health.Status]int{}
		for _, item := range items {
			if item.Type != section.of {
				continue
			}
			table.AddCells(installedRow(item, section.columns)...)
			counts[item.Health]++
			if item.Health == health.Degraded || item.Health == health.Progressing {
				ailing = append(ailing, item)
			}
		}
		if table.Len() == 0 {
			continue
		}
		if !first {
			fmt.Fprintln(s)
		}
		first = false
		printTotals(s, section.noun, func(status health.Status) int { return counts[status] }, health.Statuses()...)
		table.Print(s)
		for _, item := range ailing {
			s.Indented("  ", verdictColors[item.Health], words.Joined(installedName(item), brief(item.Message)))
		}
	}
}

func installedName(item installed.Item) string {
	if item.Namespace == "" {
		return item.Name
	}
	return item.Name + " (" + item.Namespace + ")"
}

func installedRow(item installed.Item, columns []string) []term.Cell {
	texts := map[string]string{
		"NAMESPACE": item.Namespace, "NAME": item.Name, "CHART": item.Chart, "VERSION": item.Version,
		"STATUS": item.Status, "CHANNEL": item.Channel,
	}
	if item.Revision > 0 {
		texts["REVISION"] = strconv.Itoa(item.Revision)
	}
	var row []term.Cell
	for _, column := range columns {
		row = append(row, term.Cell{Text: cmp.Or(texts[column], "-")})
	}
	return append(row, term.Cell{Text: string(item.Health), Color: verdictColors[item.Health]})
}
