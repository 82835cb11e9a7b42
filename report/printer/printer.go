// Package printer writes a listing in the output formats of kubectl get, and
// as CSV.
package printer

import (
	"context"
	"fmt"
	"strings"

	"cmt/analyze/listing"
	"cmt/report/term"
	"cmt/snapshot"
)

// Options say how to print. The zero value gives kubectl's table with -A.
type Options struct {
	Format Format
	// Single prints a list's one object by itself, with no List around it.
	Single bool
	// OneNamespace leaves out the NAMESPACE column.
	OneNamespace      bool
	NoHeaders         bool
	ShowKind          bool
	ShowLabels        bool
	LabelColumns      []string
	ShowManagedFields bool
}

// Print writes l to s.
func Print(ctx context.Context, s term.Screen, l *listing.List, o Options) error {
	p := printer{Options: o, out: s, list: l}
	p.Single = o.Single && len(l.Items) == 1
	if o.Format.print == nil {
		return printTables(ctx, p)
	}
	return o.Format.print(ctx, p)
}

type printer struct {
	Options
	out  term.Screen
	list *listing.List
}

// detail leaves managedFields out unless the flag or a template asks for them.
func (p printer) detail() snapshot.Detail {
	if p.ShowManagedFields || strings.Contains(p.Format.template, "managedFields") {
		return snapshot.Whole
	}
	return snapshot.Lean
}

func printNames(_ context.Context, p printer) error {
	for _, item := range p.list.Items {
		if _, err := fmt.Fprintln(p.out, term.Safe(qualified(item, item.Name))); err != nil {
			return err
		}
	}
	return nil
}

// qualified gives "pod/NAME" or "deployment.apps/NAME".
func qualified(item listing.Item, name string) string {
	return strings.ToLower(item.GroupKind().String()) + "/" + name
}
