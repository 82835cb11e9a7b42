package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/report/view"
	"cmt/snapshot"
	"cmt/store"
	"cmt/store/sqlview"
)

type sqlOptions struct {
	*app
	format string
}

func (a *app) sqlCommand() *cobra.Command {
	o := sqlOptions{app: a}
	cmd := &cobra.Command{
		Use:   "sql SOURCE QUERY",
		Short: "Run a read-only SQL query",
		Long: `Run a SELECT in SQLite's dialect. It cannot write to any file.

Views:     ` + strings.Join(sqlview.Names(a.sqlTables(context.Background(), nil)...), ", ") + `
Columns:   the query 'PRAGMA table_info(pods)' lists those of a view
Functions: quantity(text), millicores(text), bytes(text), text REGEXP pattern

CPU columns are in millicores, and memory columns in bytes.`,
		Example: `  cmt sql snapshot.db 'SELECT node, count(*), sum(cpu_request) FROM pods GROUP BY node'
  cmt sql snapshot.db 'SELECT DISTINCT image FROM containers' -o csv
  cmt sql snapshot.db "SELECT name, json ->> '$.spec.replicas' FROM objects WHERE kind = 'Deployment'"`,
		Args: arguments(0, "SOURCE", "QUERY"),
		RunE: a.reading(o.run),
	}
	bindOutput(cmd.Flags(), &o.format, formatCSV, formatTable)
	return cmd
}

func (o *sqlOptions) run(ctx context.Context, s *store.Snapshot, args []string) error {
	rows := view.TableRows(o.out)
	switch o.format {
	case formatJSON:
		rows = view.JSONRows(o.out)
	case formatCSV:
		rows = view.CSVRows(o.out)
	}
	caveats, err := o.query(ctx, s, args[0], rows)
	o.tellCaveats(caveats)
	return err
}

// query runs a statement, and returns the caveats of its result.
func (a *app) query(ctx context.Context, s snapshot.Series, query string, rows view.Rows) (ask.Caveats, error) {
	caveats := ask.CoverageCaveats(s.Manifest(), sqlview.Kinds(query))
	if err := sqlview.Query(ctx, s, query, rows, a.sqlTables(ctx, s)...); err != nil {
		return caveats, err
	}
	return caveats, rows.Close()
}
