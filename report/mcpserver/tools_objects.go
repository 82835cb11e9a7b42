package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cmt/analyze/ask"
	"cmt/analyze/health"
	"cmt/analyze/installed"
	"cmt/analyze/listing"
	"cmt/report/describe"
	"cmt/report/printer"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot/words"
)

const tryObjects = `target "pods" or "deploy/web"; find looks for a part of a name`

func (s *server) addObjectTools() {
	add(s, tool[getArgs]{
		name: "get", narrow: "a namespace, a selector, health, or output custom-columns=SPEC",
		run: get, try: tryObjects,
		description: "Lists objects of any type as kubectl get does, or prints them or some of their fields. " +
			"With health it lists only those in trouble.",
	})
	add(s, tool[describeArgs]{
		name: "describe", narrow: "one name, or ask get",
		run: describeObjects, try: tryObjects,
		description: "Shows objects in detail with their Events, as kubectl describe does. " +
			"Use it to confirm a finding.",
	})
	add(s, tool[eventsArgs]{
		name: "events", narrow: "types Warning, since or for, or ask timeline",
		run: listEvents, try: `types "Warning", or for "deploy/web" with its namespace`,
		description: "Lists Kubernetes Events, oldest first. Most are routine, so begin with types Warning.",
	})
	add(s, tool[installedArgs]{
		name: "installed", run: listInstalled, try: "no arguments",
		description: "Lists Helm releases, operators and well-known add-ons, each with its version and health.",
	})
	add(s, tool[sqlArgs]{
		name: "sql", narrow: "a WHERE or a GROUP BY, and fewer columns",
		run: s.sql, try: "one SELECT in SQLite's dialect; PRAGMA table_info(pods) lists a table's columns",
		description: "Runs one SELECT in SQLite's dialect, for counts and joins that no other tool gives. " +
			"Tables: " + strings.Join(s.SQLTables, ", ") + ". PRAGMA table_info(pods) lists a table's columns. " +
			"objects.json is the whole object, as in json ->> '$.spec.replicas'; coverage says which lists were " +
			"captured. CPU is in millicores and memory in bytes. Cells are separated by tabs, and NULL is empty.",
	})
}

type getArgs struct {
	Target string `json:"target" jsonschema:"TYPE[,TYPE] [NAME...] or TYPE/NAME..., as in pods or deploy/web"`
	selecting
	FieldSelector string `json:"field_selector,omitempty" jsonschema:"any path will do, as in spec.nodeName=worker-1"`
	Health        string `json:"health,omitempty" jsonschema:"only objects of this health, as in Degraded,Progressing"`
	SortBy        string `json:"sort_by,omitempty" jsonschema:"a column or a path, as in restarts"`
	Reverse       bool   `json:"reverse,omitempty"`
	Limit         uint   `json:"limit,omitempty" jsonschema:"only the first so many, after sorting"`
	ShowLabels    bool   `json:"show_labels,omitempty"`
	fromSource
	Output string `json:"output,omitempty" jsonschema:"wide, name, yaml, json, jsonpath=... or custom-columns=..."`
}

func (args getArgs) options() (opts ask.GetOptions, err error) {
	if opts.Selection, err = selection(args.Target, args.selecting); err != nil {
		return opts, err
	}
	if opts.Fields, err = optional("field_selector", args.FieldSelector, listing.ParseFieldSelector); err != nil {
		return opts, err
	}
	opts.Health, err = optional("health", args.Health, health.ParseStatuses)
	return opts, err
}

func selection(target string, by selecting) (s ask.Selection, err error) {
	if s.Args, err = targetWords(target); err != nil {
		return s, err
	}
	s.Query, err = by.query()
	return s, err
}

func get(ctx context.Context, c *call, args getArgs) error {
	if !printer.IsInert(args.Output) {
		return hintedError{
			fmt.Errorf("there is no output %q here", args.Output),
			"wide, name, yaml, json, jsonpath={.metadata.name} or custom-columns=NAME:.metadata.name",
		}
	}
	format, err := optional("output", args.Output, printer.ParseFormat)
	if err != nil {
		return err
	}
	opts, err := args.options()
	if err != nil {
		return err
	}
	answer, err := ask.Get(ctx, c.Cluster, opts)
	if err := keep(c, answer, err); err != nil {
		return err
	}
	found, total := answer.Result, len(answer.Result.Items)
	if err := found.Arrange(ctx, listing.Order{By: args.SortBy, Reverse: args.Reverse, Limit: args.Limit}); err != nil {
		return fmt.Errorf("sort_by: %w", err)
	}
	if !format.IsTable() && slices.ContainsFunc(found.Items, func(item listing.Item) bool { return item.Partial }) {
		c.note("this is rebuilt from kubectl's text: a field that ._partial.shows does not list is unknown, not unset")
	}
	if len(found.Items) < total {
		c.note("the first %s of %s", words.Number(len(found.Items)), words.Count(total, "object"))
	}
	return printer.Print(ctx, c.out, found.List, printer.Options{
		Format: format, Single: found.Single, OneNamespace: len(opts.Namespaces) == 1, ShowLabels: args.ShowLabels,
	})
}

type describeArgs struct {
	Target string `json:"target" jsonschema:"TYPE/NAME..., or TYPE and the beginning of a name, as in pods web"`
	selecting
	fromSource
}

func describeObjects(ctx context.Context, c *call, args describeArgs) error {
	s, err := selection(args.Target, args.selecting)
	if err != nil {
		return err
	}
	answer, err := ask.Describe(ctx, c.Cluster, s)
	if err := keep(c, answer, err); err != nil {
		return err
	}
	warnings, err := describe.Print(ctx, c.out, c.Cluster, answer.Result, true)
	for _, warning := range warnings {
		c.caveats = append(c.caveats, ask.Caveat{Type: ask.Warning, Message: warning})
	}
	return err
}

type eventsArgs struct {
	For string `json:"for,omitempty" jsonschema:"TYPE/NAME, for the Events of that object and of what it owns"`
	inNamespaces
	Types string `json:"types,omitempty" jsonschema:"Warning or Normal"`
	recently
	FieldSelector string `json:"field_selector,omitempty" jsonschema:"as in reason=BackOff"`
	fromSource
}

func listEvents(ctx context.Context, c *call, args eventsArgs) (err error) {
	opts := ask.EventsOptions{About: args.For}
	opts.Namespaces, opts.Types = args.namespaces(), commaList(args.Types)
	if opts.Within, opts.Since, err = args.period(); err != nil {
		return err
	}
	opts.Fields, err = optional("field_selector", args.FieldSelector, listing.ParseFieldSelector)
	if err := cmp.Or(err, opts.Check()); err != nil {
		return err
	}
	answer, err := ask.Events(ctx, c.Cluster, opts)
	if err := keep(c, answer, err); err != nil {
		return err
	}
	if len(answer.Result) > 0 {
		view.Events(c.out, answer.Result, c.Clock.Now, printer.Options{OneNamespace: len(opts.Namespaces) == 1})
	}
	return nil
}

type installedArgs struct {
	inNamespaces
	format
	fromSource
}

func listInstalled(ctx context.Context, c *call, args installedArgs) error {
	answer, err := ask.Installed(ctx, c.Cluster, args.namespaces())
	return show(c, answer, err, args.format, func(out term.Screen, found ask.Items[installed.Item]) {
		view.Installed(out, found.Items)
	})
}

type sqlArgs struct {
	Query string `json:"query"`
	fromSource
}

func (s *server) sql(ctx context.Context, c *call, args sqlArgs) error {
	const patience = 20 * time.Second // Less than clients have.
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	caveats, err := s.SQL(ctx, c.Series(), args.Query, view.TabRows(c.out))
	c.caveats = append(ask.Damage(c.Manifest()), caveats...)
	if errors.Is(err, context.DeadlineExceeded) {
		return hintedError{
			fmt.Errorf("the query was stopped after %s", patience),
			"a WHERE on kind, namespace or pod, fewer joins, and a LIMIT on any recursion",
		}
	}
	return err
}
