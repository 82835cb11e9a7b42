// Package view prints the results of analyzers as text for people.
package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/analyze/resources"
	"cmt/report/term"
)

const barWidth = 10

// Resources prints the groups, if there are any, then the total per resource.
// With wide, the groups have every figure and not only the main ones.
func Resources(s term.Screen, r *resources.Report, by resources.Grouping, wide bool) {
	f := figures{screen: s, report: r}
	if len(r.Groups) > 0 {
		f.groups(by, wide).Print(s)
		fmt.Fprintln(s)
	}
	qualifier := ""
	if r.LowerBound || r.NodesLowerBound {
		qualifier = " (lower bounds)"
	}
	s.Paragraph(term.Bold, fmt.Sprintf("Total: %s, %s", term.Count(r.Total.Pods, "pod"), term.Count(r.Total.Nodes, "node"))+qualifier)
	f.totals(r.Total.Names()).Print(s)
	if len(r.Explanations) > 0 {
		fmt.Fprintln(s)
		explanations(r.Explanations).Print(s)
	}
	if len(r.Unparsed) > 0 {
		fmt.Fprintln(s)
		s.Paragraph(term.Yellow, "Unparsed values, left out of the sums:")
		table := term.Table{Header: []string{"OBJECT", "FIELD", "VALUE"}}
		for _, u := range r.Unparsed {
			table.Add(u.Object.String(), u.Field, fmt.Sprintf("%q", u.Value))
		}
		table.Print(s)
	}
}

// figures turns a report's amounts into cells.
type figures struct {
	screen term.Screen
	report *resources.Report
}

// amount is "-" for a resource that amounts lacks.
func amount(amounts resources.Amounts, name corev1.ResourceName) term.Cell {
	if q, has := amounts[name]; has {
		return term.Cell{Text: term.Quantity(name, q)}
	}
	return term.Cell{Text: "-", Color: term.Dim}
}

// share gives an amount with its percentage of whole, cut off as kubectl does.
// A lower bound is marked ">=".
func (f figures) share(name corev1.ResourceName, part, whole resource.Quantity) (term.Cell, float64) {
	cell := term.Cell{Text: term.Quantity(name, part)}
	if f.report.LowerBound {
		cell.Text = ">=" + cell.Text
	}
	if whole.IsZero() {
		return cell, math.NaN()
	}
	percent := resources.Percent(part, whole)
	cell.Text += fmt.Sprintf(" %6s", fmt.Sprintf("(%d%%)", percent))
	return cell, float64(percent) / 100
}

// requested is share for requests, which on a terminal get colour and a bar.
func (f figures) requested(name corev1.ResourceName, part, whole resource.Quantity, withBar bool) term.Cell {
	cell, fraction := f.share(name, part, whole)
	switch {
	case fraction >= 0.95:
		cell.Color = term.Red
	case fraction >= 0.8:
		cell.Color = term.Yellow
	}
	if withBar && f.screen.Width > 0 && !math.IsNaN(fraction) {
		cell.Text += " " + term.Bar(fraction, barWidth)
	}
	return cell
}

// requests counts a pod as requesting one of its node's pod slots.
func requests(sums resources.Sums, name corev1.ResourceName) resource.Quantity {
	if name == corev1.ResourcePods {
		return *resource.NewQuantity(int64(sums.Pods), resource.DecimalSI)
	}
	return sums.Requests[name]
}

// optional is share for limits and usage, which not every resource has.
func (f figures) optional(amounts resources.Amounts, name corev1.ResourceName, whole resource.Quantity) term.Cell {
	part, has := amounts[name]
	if !has {
		return amount(amounts, name)
	}
	cell, _ := f.share(name, part, whole)
	return cell
}

func (f figures) totals(names []corev1.ResourceName) *term.Table {
	total := f.report.Total
	table := &term.Table{Header: []string{"RESOURCE", "CAPACITY", "ALLOCATABLE", "REQUESTS", "LIMITS", "FREE"}, Right: []int{1, 2, 3, 4, 5, 6}}
	if total.Usage != nil {
		table.Header = append(table.Header, "USAGE")
	}
	roomy := f.screen.Width >= 100 || total.Usage == nil
	for _, name := range names {
		whole := total.Allocatable[name]
		row := []term.Cell{
			{Text: string(name)}, amount(total.Capacity, name), amount(total.Allocatable, name),
			f.requested(name, requests(total, name), whole, roomy), f.optional(total.Limits, name, whole), amount(total.Free, name),
		}
		if total.Usage != nil {
			row = append(row, f.optional(total.Usage, name, whole))
		}
		table.AddCells(row...)
	}
	return table
}

// A groupColumn is one figure of one resource.
type groupColumn struct {
	header string
	cell   func(resources.Group) term.Cell
}

func (f figures) groups(by resources.Grouping, wide bool) *term.Table {
	title, key, _ := strings.Cut(string(by), "=")
	table := &term.Table{Header: []string{strings.ToUpper(cmp.Or(key, title))}}
	columns := f.groupColumns(wide)
	for i, c := range columns {
		table.Header, table.Right = append(table.Header, c.header), append(table.Right, i+1)
	}
	if by == resources.ByWorkload {
		table.Header = append(table.Header, "KIND")
	}
	for _, g := range f.report.Groups {
		row := []term.Cell{{Text: g.Name}}
		for _, c := range columns {
			row = append(row, c.cell(g))
		}
		if g.Unavailable != "" {
			row = append(row, term.Cell{Text: g.Unavailable, Color: term.Red})
		}
		table.AddCells(append(row, term.Cell{Text: g.Kind})...)
	}
	return table
}

func (f figures) groupColumns(wide bool) []groupColumn {
	total := f.report.Total
	ofNodes := slices.ContainsFunc(f.report.Groups, func(g resources.Group) bool { return g.Nodes > 0 })
	// Groups of pods have no room of their own, and are measured against all.
	whole := func(g resources.Group, name corev1.ResourceName) resource.Quantity {
		if ofNodes {
			return g.Allocatable[name]
		}
		return total.Allocatable[name]
	}
	columns := []groupColumn{{"PODS", func(g resources.Group) term.Cell { return term.Cell{Text: term.Number(g.Pods)} }}}
	for _, name := range total.Names() {
		usual := name == corev1.ResourceCPU || name == corev1.ResourceMemory
		if requested := total.Requests[name]; name == corev1.ResourcePods || !wide && !usual && requested.IsZero() {
			continue
		}
		add := func(wanted bool, figure string, cell func(resources.Group) term.Cell) {
			if wanted {
				columns = append(columns, groupColumn{strings.ToUpper(string(name)) + " " + figure, cell})
			}
		}
		_, used := total.Usage[name]
		add(wide && ofNodes, "CAPACITY", func(g resources.Group) term.Cell { return amount(g.Capacity, name) })
		add(wide && ofNodes, "ALLOCATABLE", func(g resources.Group) term.Cell { return amount(g.Allocatable, name) })
		add(true, "REQUESTS", func(g resources.Group) term.Cell {
			return f.requested(name, g.Requests[name], whole(g, name), usual && f.screen.Width >= barsFrom(total))
		})
		add(wide || usual, "LIMITS", func(g resources.Group) term.Cell { return f.optional(g.Limits, name, whole(g, name)) })
		add(ofNodes, "FREE", func(g resources.Group) term.Cell { return amount(g.Free, name) })
		add(used, "USAGE", func(g resources.Group) term.Cell { return f.optional(g.Usage, name, whole(g, name)) })
	}
	return columns
}

// barsFrom is the width of a terminal that has room for bars beside the groups' figures.
func barsFrom(total resources.Sums) int {
	if total.Usage != nil {
		return 170
	}
	return 140
}

func explanations(all []resources.Explanation) *term.Table {
	table := &term.Table{Header: []string{"POD", "FIGURE", "AMOUNT", "SET BY"}, Right: []int{2}, Wrap: true}
	for _, e := range all {
		var terms []string
		for _, t := range e.Terms {
			if terms = append(terms, t.Source); len(e.Terms) > 1 {
				terms[len(terms)-1] += " " + term.Quantity(e.Resource, t.Amount)
			}
		}
		setBy := strings.Join(terms, " + ")
		if e.Outweighed != nil {
			setBy += fmt.Sprintf(" (the running containers add up to %s)", term.Quantity(e.Resource, *e.Outweighed))
		}
		table.Add(e.Pod.Namespace+"/"+e.Pod.Name, string(e.Resource)+" "+strings.TrimSuffix(e.Side, "s"), term.Quantity(e.Resource, e.Amount), setBy)
	}
	return table
}
