package view

import (
	"slices"

	"cmt/report/term"
	"cmt/snapshot/capture"
)

// Contexts prints a kubeconfig's contexts, with the outcome of a ping if they had one.
func Contexts(s term.Screen, contexts []capture.Context) {
	header := []string{"CURRENT", "NAME", "CLUSTER", "USER", "NAMESPACE", "SERVER"}
	table := term.Table{Header: header}
	for _, c := range contexts {
		row := []term.Cell{{}, {Text: c.Name}, {Text: c.Cluster}, {Text: c.User}, {Text: c.Namespace}, {Text: c.Server}}
		if c.Current {
			row[0].Text, row[1].Color = "*", term.Bold
		}
		if c.Reachable != nil {
			table.Header = slices.Concat(header, []string{"VERSION", "REACHABLE"})
			row = append(row, term.Cell{Text: c.Version}, reachability(c))
		}
		table.AddCells(row...)
	}
	table.Print(s)
}

func reachability(c capture.Context) term.Cell {
	switch {
	case !*c.Reachable:
		return term.Cell{Text: "no: " + c.Error, Color: term.Red}
	case c.Error != "":
		return term.Cell{Text: "yes, but: " + c.Error, Color: term.Yellow}
	}
	return term.Cell{Text: "yes", Color: term.Green}
}
