package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cmt/analyze/listing"
	"cmt/report/printer"
)

// printFlags say how to order and print objects, for get and the commands like it.
type printFlags struct {
	printer.Options
	output   string
	template string
	order    listing.Order
}

// bindFormat adds the flags that suit a list with an order and columns of its own.
func (f *printFlags) bindFormat(flags *pflag.FlagSet) {
	flags.StringVarP(&f.output, "output", "o", "", "output `format`: "+printer.Formats)
	flags.StringVar(&f.template, "template", "", "the `text` for -o go-template or jsonpath, or the file for their -file forms")
	flags.BoolVar(&f.NoHeaders, "no-headers", false, "print no headings")
}

func (f *printFlags) bind(flags *pflag.FlagSet) {
	f.bindFormat(flags)
	flags.BoolVar(&f.ShowKind, "show-kind", false, "put the kind in front of each name")
	flags.BoolVar(&f.ShowLabels, "show-labels", false, "add a column with all labels")
	flags.StringSliceVarP(&f.LabelColumns, "label-columns", "L", nil, "add a column for each of these label `keys`")
	flags.BoolVar(&f.ShowManagedFields, "show-managed-fields", false, "keep metadata.managedFields")
	flags.StringVar(&f.order.By, "sort-by", "", "sort by a `column or path`, as in restarts or .spec.nodeName")
	flags.BoolVar(&f.order.Reverse, "reverse", false, "reverse the order")
	flags.UintVar(&f.order.Limit, "limit", 0, "print only the first `N` objects, after sorting")
}

// parse reads the format, so that a mistake in it doesn't wait for a large
// source to be opened.
func (f *printFlags) parse(*cobra.Command, []string) (err error) {
	format := f.output
	if f.template != "" {
		format = cmp.Or(format, "go-template") + "=" + f.template
	}
	if f.Format, err = printer.ParseFormat(format); err != nil {
		return usage("--output: %w", err)
	}
	return nil
}

// printList sorts, limits and prints l, which was selected from the given namespaces.
func (a *app) printList(ctx context.Context, l *listing.List, namespaces []string, f printFlags) error {
	if err := l.Arrange(ctx, f.order); err != nil {
		return fmt.Errorf("--sort-by: %w", err)
	}
	f.OneNamespace = len(namespaces) == 1
	return printer.Print(ctx, a.out, l, f.Options)
}
