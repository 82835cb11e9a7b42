package cli

import (
	"bufio"
	"context"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/report/mcpserver"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/store"
	"cmt/store/sqlview"
)

type mcpOptions struct {
	*app
	replyBytes, sqlBytes byteSize
}

func (a *app) mcpCommand() *cobra.Command {
	const sqlBytes = 512 << 20 // An agent may well sort a cross join by mistake.
	o := mcpOptions{app: a, replyBytes: mcpserver.DefaultReplyBytes, sqlBytes: sqlBytes}
	cmd := &cobra.Command{
		Use:   "mcp SOURCE...",
		Short: "Answer an AI agent, as an MCP server",
		Long: `Answer an AI agent over the Model Context Protocol, on standard input and output.
The agent's client starts this command. Its tools are named as the commands.

Only these sources can be read, and the first is the default. Nothing is written,
and all is redacted, even a database that was captured with --no-redact.`,
		Example: `  cmt mcp snapshot.db
  cmt mcp snapshot.db must-gather.tar.gz`,
		Args: cobra.MatchAll(arguments(unlimited, "SOURCE"), o.parse),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	cmd.Flags().Var(&o.replyBytes, "max-reply-size", "the most that a reply may take; a longer one comes in parts")
	cmd.Flags().Var(&o.sqlBytes, "max-sql-memory", "the most that a query of the tool sql may take")
	return cmd
}

func (o *mcpOptions) parse(_ *cobra.Command, args []string) error {
	switch {
	case o.source.noRedact:
		return usage("an agent is given only what is redacted; leave out --no-redact")
	case slices.Contains(args, "-"):
		return usage("standard input carries the protocol, and cannot be a source")
	case o.replyBytes < mcpserver.MinReplyBytes || o.replyBytes > mcpserver.MaxReplyBytes:
		return usage("--max-reply-size must be between 4k and 1M")
	}
	return nil
}

func (o *mcpOptions) run(ctx context.Context, paths []string) error {
	// The server keeps its models from call to call, so no fixed limit would suit its heap.
	collectOften()
	sqlview.CountMemory()
	prepareDescribers()
	o.source.readOnly = true
	if _, err := o.config.clusterOptions(); err != nil {
		return err
	}
	// A client gives up on a server that is slow to greet it, so only the tools
	// wait while a large bundle is read.
	group, ctx := errgroup.WithContext(ctx)
	opened := sync.OnceValues(func() ([]*store.Redacted, error) { return o.openAll(ctx, paths) })
	group.Go(func() error {
		_, err := opened()
		return err
	})

	opts := mcpserver.Options{
		Version: version(), Rules: o.config.rules(), ReplyBytes: int(o.replyBytes),
		SQL: o.limitedQuery, SQLTables: sqlview.Names(o.sqlTables(ctx, nil)...),
	}
	for i, path := range paths {
		open := func(ctx context.Context, selector string) (*cluster.Cluster, error) {
			sources, err := opened()
			if err != nil {
				return nil, err
			}
			s, err := sources[i].Pick(ctx, selector)
			if err != nil {
				return nil, err
			}
			return o.clusterOf(s)
		}
		opts.Sources = append(opts.Sources, mcpserver.Source{Path: path, Open: open})
	}
	transport := &mcp.IOTransport{Reader: io.NopCloser(o.stdin), Writer: messageWriter{o.buffer}}
	group.Go(func() error { return mcpserver.New(opts).Run(ctx, transport) })
	return group.Wait()
}

func (o *mcpOptions) limitedQuery(
	ctx context.Context, s snapshot.Series, query string, rows view.Rows,
) (ask.Caveats, error) {
	defer sqlview.LimitMemory(int64(o.sqlBytes))()
	return o.query(ctx, s, query, rows)
}

// openAll uses one redactor, so that the sources can be compared even with a throwaway key.
func (o *mcpOptions) openAll(ctx context.Context, paths []string) (sources []*store.Redacted, _ error) {
	opts, err := o.storeOptions("")
	if err != nil {
		return nil, err
	}
	opts.Bundle.Progress = nil
	for _, path := range paths {
		s, err := store.OpenRedacted(ctx, path, opts)
		if err != nil {
			return nil, err
		}
		o.opened = append(o.opened, s)
		sources = append(sources, s)
	}
	return sources, nil
}

// A messageWriter passes on each write at once.
type messageWriter struct{ buffer *bufio.Writer }

func (w messageWriter) Write(message []byte) (int, error) {
	n, _ := w.buffer.Write(message) // Flush reports it.
	return n, w.buffer.Flush()
}

func (messageWriter) Close() error { return nil }
