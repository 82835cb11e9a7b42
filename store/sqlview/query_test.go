package sqlview_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/store/sqlview"
)

const cluster = `
apiVersion: v1
kind: Node
metadata: {name: n1, labels: {zone: a}}
status: {allocatable: {cpu: 1500m, memory: 1Gi, pods: "10"}, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: shop
  labels: {app: web, tier: front}
  ownerReferences: [{kind: ReplicaSet, name: rs, uid: r, controller: true}, {kind: Tenant, name: t, uid: t}]
  managedFields: [{manager: helm}]
spec:
  nodeName: n1
  initContainers: [{name: proxy, restartPolicy: Always, resources: {requests: {cpu: 50m}}}]
  containers: [{name: app, image: "web:1", resources: {requests: {cpu: 100m, example.com/gpu: 1}}}]
status:
  phase: Running
  containerStatuses: [{name: app, restartCount: 3, state: {terminated: {reason: Error, exitCode: 2}}}]
---
apiVersion: v1
kind: Event
metadata: {name: e, namespace: shop}
involvedObject: {kind: Pod, name: web}
eventTime: "2026-01-01T10:00:00.000000Z"
series: {count: 7, lastObservedTime: "2026-01-01T10:09:00.000000Z"}
`

// lines collects a result with a line per row.
type lines struct {
	rows  []string
	onRow func()
}

func (*lines) Columns([]string) {}

func (l *lines) Row(values []any) error {
	if l.rows = append(l.rows, fmt.Sprint(values)); l.onRow != nil {
		l.onRow()
	}
	return nil
}

func source(t *testing.T) snapshot.Series {
	t.Helper()
	return build.FromYAML(t, cluster).(snapshot.Series)
}

func TestMain(m *testing.M) {
	sqlview.CountMemory()
	m.Run()
}

func TestViews(t *testing.T) {
	src := source(t)
	for query, want := range map[string]string{
		`SELECT kind, namespace FROM Objects ORDER BY kind;`:                                        "[Event shop][Node <nil>][Pod shop]",
		`SELECT json ->> '$.metadata.managedFields[0].manager' FROM objects WHERE name = 'web'`:     "[helm]",
		`SELECT status, restarts, cpu_request, cpu_limit, requests ->> 'example.com/gpu' FROM pods`: "[Error 3 150 <nil> 1]",
		`SELECT name, type, state, exit_code, cpu_request FROM containers`:                          "[proxy sidecar <nil> <nil> 50][app app terminated 2 100]",
		`SELECT n.ready, cpu_allocatable - cpu_request FROM nodes n JOIN pods p ON node = n.name`:   "[1 1350]",
		`SELECT key, value FROM pods JOIN labels ON object_id = id ORDER BY key`:                    "[app web][tier front]",
		`SELECT labels ->> 'tier', json_type(labels) FROM objects ORDER BY kind`:                    "[<nil> object][<nil> object][front object]",
		`SELECT owner_kind, controller FROM owners`:                                                 "[ReplicaSet 1][Tenant 0]",
		`SELECT count, unixepoch(last_seen) - unixepoch(first_seen) FROM events`:                    "[7 540]",
		`SELECT id, selected FROM snapshots`:                                                        "[1 1]",
		`SELECT millicores('1.5'), bytes('1Ki'), quantity('250m'), millicores(2), bytes('lots')`:    "[1500 1024 0.25 2000 <nil>]",
		`SELECT 'a;b' REGEXP '^a;', NULL REGEXP 'x' -- one; statement`:                              "[1 <nil>]",
	} {
		var result lines
		err := sqlview.Query(t.Context(), src, query, &result)
		if got := strings.Join(result.rows, ""); got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", query, got, err, want)
		}
	}
}

func TestAQueryCannotWrite(t *testing.T) {
	src, dir := source(t), t.TempDir()
	file := filepath.Join(dir, "out.db")
	for _, query := range []string{
		"DELETE FROM pods", "UPDATE objects SET name = 'x'", "CREATE TEMP TABLE t (x)", "DROP TABLE pods",
		"ATTACH '" + file + "' AS other", "VACUUM INTO '" + file + "'", "SELECT 1; VACUUM INTO '" + file + "'",
		"PRAGMA temp_store = file", "PRAGMA temp_store_directory = '" + dir + "'",
		"SELECT load_extension('x')", "SELECT writefile('" + file + "', 'x')",
	} {
		if err := sqlview.Query(t.Context(), src, query, &lines{}); err == nil {
			t.Errorf("%s was allowed", query)
		}
	}
	if written, err := os.ReadDir(dir); len(written) > 0 || err != nil {
		t.Errorf("wrote %v (%v)", written, err)
	}
}

func TestCancelEndsAQueryBetweenRows(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// By then it is searching for a second row, which there is not.
	result := lines{onRow: func() { time.AfterFunc(20*time.Millisecond, cancel) }}
	const query = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i = 0`
	err := sqlview.Query(ctx, source(t), query, &result)
	if !errors.Is(err, context.Canceled) || len(result.rows) != 1 {
		t.Errorf("got %d rows and %v, want 1 and a cancellation", len(result.rows), err)
	}
}

func TestMemoryIsLimited(t *testing.T) {
	const query = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 200)
		SELECT zeroblob(1000000), i FROM n ORDER BY i DESC`
	src := source(t)
	lift := sqlview.LimitMemory(64 << 20)
	err := sqlview.Query(t.Context(), src, query, &lines{})
	lift()
	if !strings.Contains(fmt.Sprint(err), "too much memory") {
		t.Errorf("sorting 200 MB gave %v", err)
	}
	if err := sqlview.Query(t.Context(), src, "SELECT length(hex(zeroblob(40000000)))", &lines{}); err != nil {
		t.Errorf("80 MB after the limit was lifted gave %v", err)
	}
}
