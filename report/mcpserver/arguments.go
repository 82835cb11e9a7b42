package mcpserver

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/ask"
	"cmt/analyze/listing"
)

// Arguments are named as the commands' flags. They are only strings, numbers and
// booleans, which is all that some clients take.

type fromSource struct {
	Source string `json:"source,omitempty" jsonschema:"if not the default; NAME@3 or @-1 is an earlier snapshot"`
}

func (f fromSource) source() string { return f.Source }

type inNamespaces struct {
	Namespace string `json:"namespace,omitempty" jsonschema:"one, or several with commas; default all"`
}

func (n inNamespaces) namespaces() []string { return commaList(n.Namespace) }

type selecting struct {
	inNamespaces
	Selector string `json:"selector,omitempty" jsonschema:"of labels, as in app=web"`
}

func (s selecting) query() (q listing.Query, err error) {
	q.Namespaces = s.namespaces()
	parse := func(text string) (labels.Selector, error) { return labels.Parse(text) }
	q.Labels, err = optional("selector", s.Selector, parse)
	return q, err
}

type formatName string

const formatJSON formatName = "json"

type format struct {
	Output formatName `json:"output,omitempty" jsonschema:"json has all that the text leaves out, and is much longer"`
}

type recently struct {
	Since string `json:"since,omitempty" jsonschema:"so long before the capture, as in 10m, or a time in RFC 3339"`
}

// period returns one of the two, or with no argument neither.
func (r recently) period() (time.Duration, time.Time, error) {
	if within, err := time.ParseDuration(r.Since); r.Since == "" || err == nil && within >= 0 {
		return within, time.Time{}, nil
	}
	since, err := ask.ParseTime(r.Since)
	if err != nil {
		err = fmt.Errorf("since: %w, or a duration such as 10m or 48h", err)
	}
	return 0, since, err
}

// optional parses an argument if it was given.
func optional[T any](name, text string, parse func(string) (T, error)) (value T, err error) {
	if text == "" {
		return value, nil
	}
	if value, err = parse(text); err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return value, err
}

func commaList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// targetWords splits what kubectl takes as arguments, and insists on some.
func targetWords(target string) ([]string, error) {
	args := strings.Fields(target)
	switch {
	case len(args) == 0:
		return nil, ask.UsageError("target is empty")
	case slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }):
		return nil, ask.UsageError("target takes no flags; the namespace and the like are arguments of their own")
	}
	return args, nil
}
