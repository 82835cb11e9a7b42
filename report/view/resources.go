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
	"cmt/snapshot/words"
)

const barWidth = 10

// Resources prints the groups, if there are any, then the total per resource.
// With wide, the groups have every figure and not only the main ones.
func Resources(s term.Screen, r *resources.Report, by resources.Grouping, wide bool) {
	f := figures{report: r}
	if len(r.Groups) > 0 {
		var each [][]corev1.ResourceName
		for _, name := range groupNames(r.Total, wide) {
			each = append(each, []corev1.ResourceName{name})
		}
		printFitting(s, slices.Concat(each...), each, func(names []corev1.ResourceName, bars bool) *term.Table {
			return f.groups(by, f.groupColumns(names, wide, bars))
		})
		fmt.Fprintln(s)
	}
	qualifier := ""
	if r.LowerBound || r.NodesLowerBound {
		qualifier = " (lower bounds)"
	}
	s.Paragraph(term.Bold, fmt.Sprintf("Total: %s, %s", words.Count(r.Total.Pods, "pod"), words.Count(r.Total.Nodes, "node"))+qualifier)
	printFitting(s, []string{"CAPACITY", "ALLOCATABLE", "REQUESTS", "LIMITS", "FREE", "USAGE"},
		[][]string{{"CAPACITY", "ALLOCATABLE", "FREE"}, {"REQUESTS", "LIMITS", "USAGE"}}, f.totals)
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
type figures struct{ report *resources.Report }

// amount is "-" for a resource that amounts lacks.
func amount(amounts resources.Amounts, name corev1.ResourceName) term.Cell {
	if q, has := amounts[name]; has {
		return term.Cell{Text: words.Quantity(name, q)}
	}
	return term.Cell{Text: "-", Color: term.Dim}
}

// share gives an amount with its percentage of whole, cut off as kubectl does.
// A lower bound is marked ">=".
func (f figures) share(name corev1.ResourceName, part, whole resource.Quantity) (term.Cell, float64) {
	cell := term.Cell{Text: words.Quantity(name, part)}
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
	if withBar && !math.IsNaN(fraction) {
		cell.Text += " " + term.Bar(fraction, barWidth)
	}
	return cell
}

// free is marked "<=" if pods may be missing, which would hold some of it.
func (f figures) free(sums resources.Sums, name corev1.ResourceName) term.Cell {
	cell := amount(sums.Free, name)
	if room := sums.Free[name]; f.report.LowerBound && !room.IsZero() {
		cell.Text = "<=" + cell.Text
	}
	return cell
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

// usageOfRequests is "-" without metrics or a request.
func usageOfRequests(sums resources.Sums, name corev1.ResourceName) term.Cell {
	percent, has := sums.UsageOfRequests[name]
	if !has {
		return term.Cell{Text: "-", Color: term.Dim}
	}
	cell := term.Cell{Text: fmt.Sprintf("%d%%", percent)}
	if percent > 100 {
		cell.Color = term.Yellow
	}
	return cell
}

func (f figures) totals(headers []string, bars bool) *term.Table {
	total := f.report.Total
	table := &term.Table{Header: []string{"RESOURCE"}}
	for _, header := range headers {
		if header != "USAGE" || total.Usage != nil {
			table.Right, table.Header = append(table.Right, len(table.Header)), append(table.Header, header)
		}
	}
	for _, name := range total.Names() {
		whole := total.Allocatable[name]
		cells := map[string]term.Cell{
			"RESOURCE": {Text: string(name)}, "CAPACITY": amount(total.Capacity, name), "ALLOCATABLE": amount(total.Allocatable, name),
			"REQUESTS": f.requested(name, total.Requested(name), whole, bars), "LIMITS": f.optional(total.Limits, name, whole),
			"FREE": f.free(total, name), "USAGE": f.optional(total.Usage, name, whole),
		}
		var row []term.Cell
		for _, header := range table.Header {
			row = append(row, cells[header])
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

func (f figures) groups(by resources.Grouping, columns []groupColumn) *term.Table {
	title, key, _ := strings.Cut(string(by), "=")
	table := &term.Table{Header: []string{strings.ToUpper(cmp.Or(key, title))}}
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
		} else if g.Kind != "" {
			row = append(row, term.Cell{Text: g.Kind})
		}
		table.AddCells(row...)
	}
	return table
}

func isUsual(name corev1.ResourceName) bool {
	return name == corev1.ResourceCPU || name == corev1.ResourceMemory
}

// groupNames returns the resources that get columns.
func groupNames(total resources.Sums, wide bool) []corev1.ResourceName {
	return slices.DeleteFunc(total.Names(), func(name corev1.ResourceName) bool {
		requested := total.Requests[name]
		return name == corev1.ResourcePods || !wide && !isUsual(name) && requested.IsZero()
	})
}

func (f figures) groupColumns(names []corev1.ResourceName, wide, bars bool) []groupColumn {
	total := f.report.Total
	ofNodes := slices.ContainsFunc(f.report.Groups, func(g resources.Group) bool { return g.Nodes > 0 })
	// Groups of pods have no room of their own, and are measured against all.
	whole := func(g resources.Group, name corev1.ResourceName) resource.Quantity {
		if ofNodes {
			return g.Allocatable[name]
		}
		return total.Allocatable[name]
	}
	columns := []groupColumn{{"PODS", func(g resources.Group) term.Cell { return term.Cell{Text: words.Number(g.Pods)} }}}
	for _, name := range names {
		usual := isUsual(name)
		add := func(wanted bool, figure string, cell func(resources.Group) term.Cell) {
			if wanted {
				columns = append(columns, groupColumn{strings.ToUpper(string(name)) + " " + figure, cell})
			}
		}
		_, used := total.Usage[name]
		add(wide && ofNodes, "CAPACITY", func(g resources.Group) term.Cell { return amount(g.Capacity, name) })
		add(wide && ofNodes, "ALLOCATABLE", func(g resources.Group) term.Cell { return amount(g.Allocatable, name) })
		add(true, "REQUESTS", func(g resources.Group) term.Cell {
			return f.requested(name, g.Requests[name], whole(g, name), usual && bars)
		})
		add(wide || usual, "LIMITS", func(g resources.Group) term.Cell { return f.optional(g.Limits, name, whole(g, name)) })
		add(ofNodes, "FREE", func(g resources.Group) term.Cell { return f.free(g.Sums, name) })
		add(used, "USAGE", func(g resources.Group) term.Cell { return f.optional(g.Usage, name, whole(g, name)) })
		add(used && !ofNodes, "USE/REQ", func(g resources.Group) term.Cell { return usageOfRequests(g.Sums, name) })
	}
	return columns
}

func explanations(all []resources.Explanation) *term.Table {
	table := &term.Table{Header: []string{"POD", "FIGURE", "AMOUNT", "SET BY"}, Right: []int{2}, Wrap: true}
	for _, e := range all {
		var terms []string
		for _, t := range e.Terms {
			if terms = append(terms, t.Source); len(e.Terms) > 1 {
				terms[len(terms)-1] += " " + words.Quantity(e.Resource, t.Amount)
			}
		}
		setBy := strings.Join(terms, " + ")
		if e.Outweighed != nil {
			setBy += fmt.Sprintf(" (the running containers add up to %s)", words.Quantity(e.Resource, *e.Outweighed))
		}
		table.Add(e.Pod.Namespace+"/"+e.Pod.Name, string(e.Resource)+" "+strings.TrimSuffix(e.Side, "s"), words.Quantity(e.Resource, e.Amount), setBy)
	}
	return table
}

// printFitting prints one table of the whole, or if a terminal would break its
// lines, a table of each part. Bars go where they fit.
func printFitting[T any](s term.Screen, whole T, parts []T, table func(of T, bars bool) *term.Table) {
	if s.Width == 0 {
		table(whole, false).Print(s)
		return
	}
	var tables []*term.Table
	tooWide := func(t *term.Table) bool { return !t.Fits(s) }
	for _, layout := range [][]T{{whole}, parts} {
		for _, bars := range []bool{true, false} {
			tables = nil
			for _, of := range layout {
				tables = append(tables, table(of, bars))
			}
			if !slices.ContainsFunc(tables, tooWide) {
				printApart(s, tables)
				return
			}
		}
	}
	printApart(s, tables)
}

func printApart(s term.Screen, tables []*term.Table) {
	for i, t := range tables {
		if i > 0 {
			fmt.Fprintln(s)
		}
		t.Print(s)
	}
}
