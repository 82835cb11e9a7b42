package mcpserver

import (
	"cmp"
	"context"

	"cmt/analyze/ask"
	"cmt/analyze/logs"
	"cmt/analyze/logs/grep"
	"cmt/analyze/logs/record"
	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot/words"
)

func (s *server) addLogTools() {
	add(s, tool[logsArgs]{
		name: "logs", narrow: "patterns true, which sums up the same lines, or a target, since or tail",
		run: readLogs, defaults: logsArgs{Limit: 20},
		try: `patterns true, or grep "timeout", or target "deploy/web" with its namespace`,
		description: "Prints, searches or sums up logs. Begin with patterns, which groups all lines by template " +
			"and puts errors first. patterns, grep and level read every pod, container and earlier run that the " +
			"other arguments allow. With only a target it gives the end of that log.",
	})
	add(s, tool[findArgs]{
		name: "find", narrow: "a namespace or a limit",
		run: find, defaults: findArgs{Limit: 25}, try: `text "10.244.1.17"`,
		description: "Searches every object, Event, log and kept file for a text, such as an IP address, a UID, an " +
			"image or a part of a name. The objects to which it belongs come first.",
	})
	add(s, tool[filesArgs]{
		name: "files", narrow: "a pattern, or ask logs with grep",
		run: files, try: "no pattern",
		description: "Lists the files of a bundle and what became of each, or prints one that was kept, such as a " +
			"node's journal or a test's output. To search in them, use logs with grep.",
	})
}

type logsArgs struct {
	Target string `json:"target,omitempty" jsonschema:"POD, a kept file, or as in deploy/web or node/worker-1"`
	selecting
	Container string `json:"container,omitempty"`
	Previous  bool   `json:"previous,omitempty" jsonschema:"the run before the last restart"`
	Patterns  bool   `json:"patterns,omitempty" jsonschema:"group the lines by template"`
	Limit     uint16 `json:"limit,omitempty" jsonschema:"so many patterns; default 20, and 0 is all"`
	Grep      string `json:"grep,omitempty" jsonschema:"a regular expression; (?i) ignores case"`
	Level     string `json:"level,omitempty" jsonschema:"at least info, warning, error or fatal"`
	Context   uint8  `json:"context,omitempty" jsonschema:"so many lines around each that grep or level finds"`
	Tail      int    `json:"tail,omitempty" jsonschema:"only the last so many lines of each log; -1 is all"`
	recently
	Merge      bool `json:"merge,omitempty" jsonschema:"every pod and container, with their lines in the order of time"`
	Timestamps bool `json:"timestamps,omitempty"`
	format
	fromSource
}

// usualTail is for a log that is not searched. Its end is what tells most, and would come last.
const usualTail = 100

func (args logsArgs) options() (opts ask.LogsOptions, err error) {
	opts.Target, opts.Merge = args.Target, args.Merge
	opts.Choice = logs.Choice{Container: args.Container, Previous: args.Previous}
	filter := &opts.Filter
	filter.Context = int(args.Context)
	if args.Tail > 0 {
		filter.Tail = &args.Tail
	}
	if opts.Query, err = args.query(); err != nil {
		return opts, err
	}
	if opts.Since, filter.Since, err = args.period(); err != nil {
		return opts, err
	}
	if filter.Pattern, err = optional("grep", args.Grep, grep.Compile); err != nil {
		return opts, err
	}
	filter.Level, err = optional("level", args.Level, record.ParseLevel)
	return opts, cmp.Or(err, opts.Check(args.Patterns))
}

func readLogs(ctx context.Context, c *call, args logsArgs) error {
	opts, err := args.options()
	if err != nil {
		return err
	}
	if args.Patterns {
		answer, err := ask.Patterns(ctx, c.Cluster, opts)
		return show(c, answer, err, args.format, func(out term.Screen, all *logs.Patterns) {
			view.Patterns(out, all, int(args.Limit))
		})
	}
	onlyEnd := args.Tail == 0 && args.Since == "" && !opts.Filter.Searches()
	if onlyEnd {
		opts.Filter.Tail = new(usualTail)
	}
	answer, err := ask.Logs(ctx, c.Cluster, opts)
	if err := keep(c, answer, err); err != nil {
		return err
	}
	set := answer.Result
	if onlyEnd {
		c.note("at most the last %d lines of each log; tail -1 gives all, and level error only the errors", usualTail)
	}
	if set.Picked {
		c.note("%s", view.PickedLog(set.Files[0]))
	}
	if args.Output == formatJSON {
		return view.LogsJSON(c.out, set.Read(ctx), nil)
	}
	c.ifEmpty = "no such line in " + words.Count(len(set.Files), "log")
	style := view.LogStyle{Prefix: set.Mixed, Timestamps: args.Timestamps, Gaps: args.Context > 0}
	return view.Logs(c.out, set.Read(ctx), style)
}

type findArgs struct {
	Text string `json:"text" jsonschema:"in any letter case; no regular expression"`
	inNamespaces
	Limit uint16 `json:"limit,omitempty" jsonschema:"so many hits in each section; default 25, and 0 is all"`
	fromSource
}

func find(ctx context.Context, c *call, args findArgs) error {
	answer, err := ask.Find(ctx, c.Cluster, args.Text, args.namespaces())
	if err := keep(c, answer, err); err != nil {
		return err
	}
	c.ifEmpty = "it occurs nowhere in what was captured"
	return view.Hits(c.out, answer.Result.All(ctx), int(args.Limit))
}

type filesArgs struct {
	Pattern string `json:"pattern,omitempty" jsonschema:"a part of a path, or a glob; one file's name prints it"`
	fromSource
}

func files(ctx context.Context, c *call, args filesArgs) error {
	answer, err := ask.Files(ctx, c.Cluster, args.Pattern)
	return show(c, answer, err, format{}, view.Files)
}
