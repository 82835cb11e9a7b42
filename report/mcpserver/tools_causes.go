package mcpserver

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/timeline"
	"cmt/analyze/triage"
	"cmt/report/term"
	"cmt/report/view"
)

// tryOneObject is for the tools that take one.
const tryOneObject = `target "deploy/web" with its namespace; get lists objects, and find takes a part of a name`

func (s *server) addCauseTools() {
	add(s, tool[analyzeArgs]{
		name: "analyze", run: s.analyze, try: "no arguments",
		description: "Start here. Says what is broken and why: each cause once, the most harmful first, with what it " +
			"breaks, the evidence and a fix. It has already read the objects, Events and logs of what fails.",
	})
	add(s, tool[whyArgs]{
		name: "why", run: s.why, try: tryOneObject,
		description: "Traces one object's trouble to its cause, and says what it calls and what calls it. " +
			"Use it when the complaint names a workload, pod, Service or node. The object may be one that is missing.",
	})
	add(s, tool[timelineArgs]{
		name: "timeline", narrow: "a target, since or a limit",
		run: showTimeline, try: tryOneObject, defaults: timelineArgs{Limit: 50},
		description: "Says what happened, in order: Events, restarts, rollouts, edits, and when each error was first " +
			`logged. "!" marks trouble. Use it to see what came just before a fault.`,
	})
	add(s, tool[diffArgs]{
		name: "diff", narrow: "a namespace or a target",
		run: s.diff, try: `before and after, each naming a source or a snapshot such as "@-1"`,
		description: "Says what changed between two sources or snapshots, who changed it, and which findings came or " +
			"went. With no arguments it compares the last two snapshots of a database. For a single one, use timeline.",
	})
}

type analyzeArgs struct {
	inNamespaces
	All           bool   `json:"all,omitempty" jsonschema:"also notes on hygiene, and every one of many alike findings"`
	TargetVersion string `json:"target_version,omitempty" jsonschema:"also judge an upgrade to it, as in 1.35"`
	format
	fromSource
}

func (s *server) analyze(ctx context.Context, c *call, args analyzeArgs) (err error) {
	var opts ask.AnalyzeOptions
	opts.Rules, opts.Namespaces = s.Rules, args.namespaces()
	if opts.TargetVersion, err = optional("target_version", args.TargetVersion, version.ParseGeneric); err != nil {
		return err
	}
	answer, err := ask.Analyze(ctx, c.Cluster, opts)
	serious := func(f triage.Finding) bool { return f.Severity.AtLeast(triage.Warning) }
	if err == nil && !slices.ContainsFunc(answer.Result.Findings, serious) {
		c.note("a fault may lie beyond what the rules know. If there is a complaint, go on with logs (patterns), " +
			"timeline, and get (pods, with health Degraded,Progressing)")
	}
	return show(c, answer, err, args.format, func(out term.Screen, a ask.Analysis) {
		view.Triage(out, c.Manifest(), a.Report, view.TriageStyle{Details: true, All: args.All})
		view.Upgrade(out, a.Upgrade, args.All)
	})
}

type whyArgs struct {
	Target string `json:"target" jsonschema:"TYPE/NAME, as in deploy/web, or the id of a finding"`
	inNamespaces
	format
	fromSource
}

func (s *server) why(ctx context.Context, c *call, args whyArgs) (err error) {
	opts := ask.WhyOptions{Rules: s.Rules}
	opts.Namespaces = args.namespaces()
	if opts.Args, err = targetWords(args.Target); err != nil {
		return err
	}
	answer, err := ask.Why(ctx, c.Cluster, opts)
	return show(c, answer, err, args.format, view.Why)
}

type timelineArgs struct {
	Target string `json:"target,omitempty" jsonschema:"TYPE/NAME, for that object and what it owns and relies on"`
	inNamespaces
	recently
	Limit uint16 `json:"limit,omitempty" jsonschema:"the entries that tell most; default 50, and 0 is all"`
	format
	fromSource
}

func showTimeline(ctx context.Context, c *call, args timelineArgs) (err error) {
	opts := ask.TimelineOptions{Args: strings.Fields(args.Target)}
	opts.Namespaces = args.namespaces()
	if opts.Within, opts.Since, err = args.period(); err != nil {
		return err
	}
	answer, err := ask.Timeline(ctx, c.Cluster, opts)
	return show(c, answer, err, args.format, func(out term.Screen, t *timeline.Timeline) {
		view.Timeline(out, t, view.TimelineStyle{Limit: int(args.Limit), Whole: true})
	})
}

type diffArgs struct {
	Before string `json:"before,omitempty" jsonschema:"a source, or NAME@3 or @-2; default the previous snapshot"`
	After  string `json:"after,omitempty" jsonschema:"likewise; default the first source"`
	Target string `json:"target,omitempty" jsonschema:"only these: TYPE[,TYPE] or TYPE/NAME"`
	selecting
	All     bool `json:"all,omitempty" jsonschema:"also status, heartbeats and what controllers did"`
	Verbose bool `json:"verbose,omitempty" jsonschema:"cut no value short"`
	format
}

func (d diffArgs) source() string { return d.After }

func (s *server) diff(ctx context.Context, c *call, args diffArgs) error {
	query, err := args.query()
	if err != nil {
		return err
	}
	opts := ask.DiffOptions{
		Options: diff.Options{Rules: s.Rules, Namespaces: query.Namespaces, Labels: query.Labels, All: args.All},
	}
	before, err := s.earlierSide(ctx, c, args.Before, &opts)
	if err != nil {
		return err
	}
	if err := ask.Narrow(ctx, &opts.Options, strings.Fields(args.Target), c.Cluster, before); err != nil {
		return err
	}
	answer, err := ask.Diff(ctx, before, c.Cluster, opts)
	return show(c, answer, err, args.format, func(out term.Screen, r *diff.Report) {
		view.Diff(out, r, view.DiffStyle{Whole: args.Verbose})
	})
}

// earlierSide opens what a diff compares with, and names both sides.
func (s *server) earlierSide(
	ctx context.Context, c *call, name string, opts *ask.DiffOptions,
) (*cluster.Cluster, error) {
	try := "timeline, or before and after with two of the sources: " + s.sources.String()
	if name == "" {
		before, err := ask.Previous(ctx, c.Cluster, c.source, opts)
		if before == nil && err == nil {
			err = hintedError{errors.New(c.String() + " has no earlier snapshot to compare with"), try}
		}
		return before, err
	}
	before, err := s.sources.open(ctx, name)
	if before.Cluster == c.Cluster {
		return nil, hintedError{errors.New("both sides are " + c.String()), try}
	}
	opts.BeforeName, opts.AfterName = before.String(), c.String()
	return before.Cluster, err
}
