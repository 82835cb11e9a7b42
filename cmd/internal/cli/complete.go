package cli

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cmt/analyze/health"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/store"
)

// addCompletions teaches cmd and those below it what a snapshot holds. It goes
// by their flags and by their usage lines.
func (a *app) addCompletions(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		a.addCompletions(sub)
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if complete := a.flagCompletion(cmd, flag); complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // The flag exists, and is visited once.
		}
	})
	if cmd.HasSubCommands() || !strings.Contains(cmd.Use, "SOURCE") && !strings.Contains(cmd.Use, "DB") {
		return
	}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if !isPath(typed) && strings.Contains(cmd.Use, "TYPE") {
			args = withDefaultSource(cmd, args)
		}
		wantsSource := len(args) == 0 || cmd.Name() == "import" || cmd.Name() == "diff" && len(args) == 1
		switch at := strings.LastIndexByte(typed, '@'); {
		case wantsSource && at > 0:
			return a.fromSource(completion.snapshots)(cmd, []string{typed[:at]}, typed)
		case wantsSource || !strings.Contains(cmd.Use, "TYPE"):
			return nil, cobra.ShellCompDirectiveDefault
		}
		return a.fromSource(completion.arguments)(cmd, args, typed)
	}
}

// withDefaultSource is [app.withSource] for a command line that is still being typed.
func withDefaultSource(cmd *cobra.Command, args []string) []string {
	if source := defaultSource(); source != "" && cmd.Annotations[readsOnly] != "" && !beginsWithSource(args) {
		return slices.Concat([]string{source}, args)
	}
	return args
}

// isPath reports whether what has been typed can't become a type or a name.
func isPath(typed string) bool {
	return strings.IndexAny(typed, "./~") == 0 || strings.Contains(typed, "@")
}

// flagCompletion returns nil for a flag that is left to the shell, which offers files.
func (a *app) flagCompletion(cmd *cobra.Command, flag *pflag.Flag) cobra.CompletionFunc {
	fixed := func(values ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	}
	if value, ok := flag.Value.(choice); ok {
		return fixed(value.allowed...)
	}
	switch flag.Name {
	case "namespace":
		return a.fromSource(completion.namespaces)
	case "for":
		if cmd.Name() == "events" {
			return a.fromSource(completion.arguments)
		}
		return fixed("condition=Ready", "condition=Available", "healthy", "create", "delete")
	case "rule":
		return a.completeRule
	case "output":
		return fixed("wide", "name", "json", "yaml", "csv")
	case "by":
		return fixed("node", "namespace", "workload", "pod")
	case "types":
		return fixed("Normal", "Warning")
	case "health":
		var verdicts []string
		for _, status := range health.Statuses() {
			verdicts = append(verdicts, string(status))
		}
		return fixed(verdicts...)
	}
	return nil
}

// A completion is a press of the Tab key.
type completion struct {
	*store.Snapshot
	ctx context.Context
	cmd *cobra.Command
	// args are those after SOURCE, and typed is the beginning of the next.
	args  []string
	typed string
}

// harmless matches what needs no quotes. Shells differ in what they do to the rest.
var harmless = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.,:/@+-]*$`) })

// fromSource completes from the snapshot that the first argument names. Where
// that can't be read, there is nothing to offer.
func (a *app) fromSource(candidates func(completion) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp
		if args = withDefaultSource(cmd, args); len(args) == 0 || args[0] == "-" {
			return nil, directive
		}
		opts, err := a.storeOptions(args[0])
		if err != nil {
			return nil, directive
		}
		opts.Bundle.Progress = nil
		s, err := store.Open(cmd.Context(), args[0], opts)
		if err != nil {
			return nil, directive
		}
		defer s.Close()
		offers := slices.DeleteFunc(candidates(completion{s, cmd.Context(), cmd, args[1:], typed}), func(offer string) bool {
			rest, fits := strings.CutPrefix(offer, typed)
			return !fits || !harmless().MatchString(rest)
		})
		if slices.ContainsFunc(offers, func(offer string) bool { return strings.HasSuffix(offer, "/") }) {
			directive |= cobra.ShellCompDirectiveNoSpace
		}
		slices.Sort(offers)
		return slices.Compact(offers), directive
	}
}

func (c completion) snapshots() (offers []string) {
	history, _ := c.History(c.ctx)
	for _, meta := range history {
		if offers = append(offers, strconv.FormatInt(meta.Number, 10)); meta.Name != "" {
			offers = append(offers, meta.Name)
		}
	}
	return c.after("@", offers)
}

func (c completion) namespaces() []string {
	offers := c.names("namespaces")
	if len(offers) == 0 { // A dump may have only the objects in them.
		pods, _ := c.List(c.ctx, snapshot.Query{Kind: snapshot.PodKind})
		for _, pod := range pods {
			offers = append(offers, pod.Namespace)
		}
	}
	return c.after(",", offers)
}

// arguments completes "TYPE[,TYPE] [NAME...]" and "TYPE/NAME...".
func (c completion) arguments() []string {
	if c.cmd.Name() == "whatif" {
		switch {
		case len(c.args) == 0:
			return []string{"drain", "scale", "delete"}
		case c.args[0] == "drain":
			return c.names("nodes")
		}
		c.args = c.args[1:]
	}
	if strings.Contains(c.cmd.Use, "VERB") {
		if len(c.args) == 0 {
			return []string{"get", "list", "watch", "create", "update", "patch", "delete"}
		}
		c.args = c.args[1:]
	}
	typeName, _, slashed := strings.Cut(c.typed, "/")
	switch {
	case slashed:
		return c.after("/", c.names(typeName))
	case c.cmd.Name() == "logs" && len(c.args) > 0:
		return nil
	case c.cmd.Name() == "logs":
		return c.names("pods")
	case len(c.args) > 0 && !strings.Contains(c.args[0], "/"):
		return c.names(c.args[0])
	case len(c.args) > 0 || !strings.Contains(c.cmd.Use, "TYPE["):
		return c.types("/")
	}
	return c.after(",", c.types(""))
}

// after puts what was typed up to the last separator in front of each offer.
func (c completion) after(separator string, offers []string) []string {
	done := c.typed[:strings.LastIndex(c.typed, separator)+1]
	for i := range offers {
		offers[i] = done + offers[i]
	}
	return offers
}

// types returns those of which there are objects, with a group only where it is needed.
func (c completion) types(suffix string) (offers []string) {
	types, _ := catalog.Load(c.ctx, c)
	taken := map[string]bool{}
	for _, t := range types {
		name := t.Plural
		if taken[name] {
			name = t.String()
		}
		if taken[name] = true; c.Manifest().Count(t.GroupKind()) > 0 {
			offers = append(offers, name+suffix)
		}
	}
	return offers
}

func (c completion) names(typeName string) (offers []string) {
	types, _ := catalog.Load(c.ctx, c)
	types, _ = types.Resolve(strings.Split(typeName, ",")...)
	for _, t := range types {
		q := snapshot.Query{Kind: t.GroupKind()}
		if t.Namespaced {
			q.Namespaces = namespacesOf(c.cmd)
		}
		entries, _ := c.List(c.ctx, q)
		for _, entry := range entries {
			offers = append(offers, entry.Name)
		}
	}
	return offers
}
