package cli

import (
	"context"
	"iter"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"cmt/analyze/logs"
	"cmt/analyze/triage"
	"cmt/snapshot"
	"cmt/store/sqlview"
)

// sqlTables are the views that take an analysis, which the store can't make.
func (a *app) sqlTables(ctx context.Context, r snapshot.Reader) []sqlview.Table {
	return []sqlview.Table{logsTable(ctx, r), a.findingsTable(ctx, r)}
}

func (a *app) findingsTable(ctx context.Context, r snapshot.Reader) sqlview.Table {
	analyze := sync.OnceValues(func() (*triage.Report, error) {
		c, err := a.clusterOf(r)
		if err != nil {
			return nil, err
		}
		return triage.Analyze(ctx, c, triage.Options{Rules: a.config.rules()})
	})
	rows := func(yield func(sqlview.Row, error) bool) {
		report, err := analyze()
		if err != nil {
			yield(sqlview.Row{}, err)
			return
		}
		for i, f := range report.Findings {
			affected, err := json.Marshal(f.Affected)
			values := []any{
				f.ID, int64(i + 1), f.Rule, string(f.Severity), f.Subject.Kind, f.Subject.Namespace, f.Subject.Name,
				f.Message, f.Fix, strings.Join(f.Evidence, "\n"), string(affected), f.Link,
			}
			if !yield(sqlview.Row{ID: int64(i), Values: values}, err) {
				return
			}
		}
	}
	return sqlview.Table{
		Name: "findings", Rows: func(map[string]string) iter.Seq2[sqlview.Row, error] { return rows },
		Columns: "id TEXT, rank INT, rule TEXT, severity TEXT, kind TEXT, namespace TEXT, name TEXT, " +
			"message TEXT, fix TEXT, evidence TEXT, affected TEXT, link TEXT",
	}
}

func logsTable(ctx context.Context, r snapshot.Reader) sqlview.Table {
	index := sync.OnceValues(func() (logs.Index, error) { return logs.NewIndex(ctx, r) })
	rows := func(wanted map[string]string) iter.Seq2[sqlview.Row, error] {
		return func(yield func(sqlview.Row, error) bool) {
			files, err := index()
			if err != nil {
				yield(sqlview.Row{}, err)
				return
			}
			for rec, err := range files.Records(ctx, wanted["namespace"], wanted["pod"]) {
				values := []any{
					rec.Namespace, rec.Pod, rec.Container, rec.Previous, rec.Node, rec.Path,
					int64(rec.Line), rec.Time, rec.Level.String(), rec.Message, rec.Error, rec.Text(),
				}
				if !yield(sqlview.Row{ID: rec.ID, Values: values}, err) {
					return
				}
			}
		}
	}
	return sqlview.Table{
		Name: "logs", Keys: []string{"namespace", "pod"}, Rows: rows,
		Columns: "namespace TEXT, pod TEXT, container TEXT, previous INT, node TEXT, file TEXT, " +
			"line INT, time TEXT, level TEXT, message TEXT, error TEXT, text TEXT",
	}
}
