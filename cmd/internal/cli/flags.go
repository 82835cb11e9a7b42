package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/listing"
	"cmt/snapshot"
)

// unlimited, given to arguments, allows any number of further ones.
const unlimited = -1

// arguments wants the named arguments, and allows so many optional ones after them.
func arguments(optional int, required ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch most := len(required) + optional; {
		case len(args) < len(required):
			return usage("missing %s", strings.Join(required[len(args):], " and "))
		case optional != unlimited && len(args) > most:
			return usage("unexpected argument %q", args[most])
		}
		return nil
	}
}

// A choice is a flag that takes one of a few words, in any letter case. The
// first is its default.
type choice struct {
	value   *string
	allowed []string
}

func newChoice(value *string, allowed ...string) choice {
	*value = allowed[0]
	return choice{value, allowed}
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(text string) error {
	if text = strings.ToLower(text); !slices.Contains(c.allowed, text) {
		return fmt.Errorf("choose from %s", strings.Join(c.allowed, ", "))
	}
	*c.value = text
	return nil
}

// The values of -o, but for kubectl's own, which package printer reads.
const (
	formatText             = "text"
	formatJSON             = "json"
	formatWide             = "wide"
	formatTable            = "table"
	formatCSV              = "csv"
	formatMarkdown         = "markdown"
	formatHTML             = "html"
	formatJUnit            = "junit"
	formatDOT              = "dot"
	formatSVG              = "svg"
	formatMermaid          = "mermaid"
	formatContextGraph     = "context-graph"
	formatContextResources = "context-resources"
	formatContextDOT       = "context-dot"
)

// bindOutput adds -o with the formats text, json and any more.
func bindOutput(flags *pflag.FlagSet, format *string, more ...string) {
	bindFormats(flags, format, append([]string{formatText, formatJSON}, more...)...)
}

// bindFormats adds -o with just these formats.
func bindFormats(flags *pflag.FlagSet, format *string, formats ...string) {
	flags.VarP(newChoice(format, formats...), "output", "o", "output format")
}

// namespaceList is a flag that takes names one by one or with commas, and
// holds each once.
type namespaceList []string

func (n *namespaceList) String() string { return strings.Join(*n, ",") }
func (n *namespaceList) Type() string   { return "names" }

func (n *namespaceList) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(*n, name) {
			*n = append(*n, name)
		}
	}
	return nil
}

// bindNamespaces adds -n, and -A, which as with kubectl overrides it.
func bindNamespaces(cmd *cobra.Command, namespaces *[]string) {
	cmd.Flags().VarP((*namespaceList)(namespaces), "namespace", "n", "only this namespace (repeatable; default all)")
	all := cmd.Flags().BoolP("all-namespaces", "A", false, "all namespaces, which is the default")
	cmd.PreRun = func(*cobra.Command, []string) {
		if *all {
			*namespaces = nil
		}
	}
}

// namespacesOf returns what a command was given with -n, if it has that flag.
func namespacesOf(cmd *cobra.Command) []string {
	if flag := cmd.Flags().Lookup("namespace"); flag != nil {
		if namespaces, ok := flag.Value.(*namespaceList); ok {
			return *namespaces
		}
	}
	return nil
}

// A parsedFlag is [pflag.FlagSet.Func] with a name for its type, and a default, for the help.
type parsedFlag struct {
	typeName, defaultText string
	set                   func(string) error
}

func (f parsedFlag) Type() string          { return f.typeName }
func (f parsedFlag) String() string        { return f.defaultText }
func (f parsedFlag) Set(text string) error { return f.set(text) }

// parsed returns a flag that stores what parse makes of its text, and has no default.
func parsed[T any](value *T, typeName string, parse func(string) (T, error)) parsedFlag {
	return parsedFlag{typeName: typeName, set: func(text string) (err error) {
		*value, err = parse(text)
		return err
	}}
}

// selectorFlag takes a label selector, and leaves it nil if unset.
func selectorFlag(selector *labels.Selector) parsedFlag {
	return parsed(selector, "selector", func(text string) (labels.Selector, error) { return labels.Parse(text) })
}

// bindSelector adds -l.
func bindSelector(flags *pflag.FlagSet, selector *labels.Selector) {
	flags.VarP(selectorFlag(selector), "selector", "l", "only objects whose labels match, as in 'app=web,tier in (a,b)'")
}

// bindFieldSelector adds --field-selector.
func bindFieldSelector(flags *pflag.FlagSet, selector *listing.FieldSelector) {
	flags.Var(parsed(selector, "fields", listing.ParseFieldSelector), "field-selector",
		"only objects whose fields match, as in 'status.phase!=Running'; any path will do")
}

// byteSize is a flag that takes a quantity such as 512Mi.
type byteSize int64

func (b *byteSize) Type() string { return "size" }

func (b *byteSize) String() string {
	return resource.NewQuantity(int64(*b), resource.BinarySI).String()
}

func (b *byteSize) Set(text string) error {
	quantity, ok := snapshot.ParseQuantity(strings.TrimSuffix(text, "B"))
	if !ok || quantity.Sign() <= 0 {
		return fmt.Errorf("want a size such as 500k, 64Mi or 2Gi")
	}
	*b = byteSize(quantity.Value())
	return nil
}

// bindTypeFilter adds --include and --exclude.
func bindTypeFilter(flags *pflag.FlagSet, include, exclude *[]string) {
	flags.StringSliceVar(include, "include", nil, "only these `types`, named as for kubectl or as '*.GROUP'")
	flags.StringSliceVar(exclude, "exclude", nil, "leave out these `types`")
}
