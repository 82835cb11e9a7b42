package page

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/history"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules"
	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func analyzed(t *testing.T, r snapshot.Reader, namespaces ...string) Subject {
	t.Helper()
	c := cluster.New(r, cluster.Options{})
	report := must(triage.Analyze(t.Context(), c, triage.Options{Rules: rules.All(), Namespaces: namespaces}))
	return Subject{Cluster: c, Namespaces: namespaces, Report: report}
}

func written(t *testing.T, s Subject) string {
	t.Helper()
	var page bytes.Buffer
	if err := Write(t.Context(), &page, s); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func demo(t *testing.T, namespaces ...string) Subject {
	t.Helper()
	return analyzed(t, demoSeries(t), namespaces...)
}

func demoSeries(t *testing.T) snapshot.Series {
	t.Helper()
	s := must(store.Open(t.Context(), "../../fixtures/demo/snapshot.db", store.Options{}))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// source yields objects, given as JSON, in lists that are complete.
func source(at time.Time, objects []string, files ...snapshot.File) snapshot.Source {
	return func(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		for _, text := range objects {
			if err := w.WriteObject(must(snapshot.NewObject([]byte(text), snapshot.PodKind.WithVersion("v1")))); err != nil {
				return nil, err
			}
		}
		for _, f := range files {
			if err := w.WriteFile(f); err != nil {
				return nil, err
			}
		}
		m := &snapshot.Manifest{CapturedAt: at, Origin: snapshot.CaptureOrigin, Redaction: &snapshot.Redaction{}}
		for _, kind := range []string{"ConfigMap", "Node", "Pod"} {
			m.Coverage = append(m.Coverage, snapshot.Listing{Kind: kind, State: snapshot.Complete})
		}
		return m, nil
	}
}

func snapshotOf(t *testing.T, objects []string, files ...snapshot.File) snapshot.Reader {
	t.Helper()
	s := must(store.InMemory(t.Context(), source(noon, objects, files...)))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func node(name, zone, ready string) string {
	return fmt.Sprintf(`{"kind":"Node","metadata":{"name":%q,"labels":{"topology.kubernetes.io/zone":%q}},`+
		`"status":{"allocatable":{"cpu":"4","memory":"8Gi","pods":"110"},"conditions":[{"type":"Ready","status":%q}]}}`, name, zone, ready)
}

func configMap(namespace, name, value string) string {
	return fmt.Sprintf(`{"kind":"ConfigMap","metadata":{"name":%q,"namespace":%q},"data":{"mode":%q}}`, name, namespace, value)
}

// pod needs the ConfigMap of its own name. It runs on node-0, or waits for that ConfigMap.
func pod(name, cpu string, running bool) string {
	status := `"phase":"Pending","containerStatuses":[{"name":"app","state":{"waiting":{"reason":"CreateContainerConfigError"}}}]`
	if running {
		status = `"phase":"Running","conditions":[{"type":"Ready","status":"True"}],"containerStatuses":[{"name":"app","ready":true,"state":{"running":{}}}]`
	}
	return fmt.Sprintf(`{"metadata":{"name":%q,"namespace":"shop"},"spec":{"nodeName":"node-0","containers":[{"name":"app",`+
		`"resources":{"requests":{"cpu":%q},"limits":{"cpu":"6"}},"envFrom":[{"configMapRef":{"name":%[1]q}}]}]},"status":{%[3]s}}`, name, cpu, status)
}

// decline is a history of three snapshots. In the last, the pod's ConfigMap is gone.
func decline(t *testing.T) snapshot.Series {
	t.Helper()
	path := filepath.Join(t.TempDir(), "history.db")
	for i, objects := range [][]string{
		{pod("web", "1", true), configMap("shop", "web", "a"), configMap("mail", "colours", "blue")},
		{pod("web", "2", true), configMap("shop", "web", "a"), configMap("mail", "colours", "blue")},
		{pod("web", "2", false), configMap("mail", "colours", "green"), configMap("mail", "fresh", "new")},
	} {
		must(store.Save(t.Context(), path, source(noon.Add(time.Duration(i)*time.Hour), append(objects, node("node-0", "a", "True")))))
	}
	s := must(store.Open(t.Context(), path, store.Options{}))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func withHistory(t *testing.T, series snapshot.Series) Subject {
	t.Helper()
	s := analyzed(t, series)
	s.Trend = must(history.Trend(t.Context(), s.Cluster, TrendPoints(series.Manifest()), triage.Options{Rules: rules.All()}))
	if err := history.Date(t.Context(), s.Cluster, s.Report.Findings, triage.Options{Rules: rules.All()}); err != nil {
		t.Fatal(err)
	}
	return s
}

func compared(t *testing.T, before, after snapshot.Reader, namespaces ...string) Subject {
	t.Helper()
	s := analyzed(t, after, namespaces...)
	opts := diff.Options{Rules: rules.All(), Namespaces: namespaces}
	changes := must(diff.Compare(t.Context(), cluster.New(before, cluster.Options{}), s.Cluster, opts))
	s.Comparison = &Comparison{before.Manifest(), changes}
	return s
}

// clusterInfo is a dump of two namespaces, which like any such has no Namespace objects. One Event is of a pod that
// is gone, and one of a kind that was not listed.
func clusterInfo(t *testing.T) snapshot.Reader {
	t.Helper()
	list := func(kind string, items ...string) string {
		return fmt.Sprintf(`{"kind":"%sList","apiVersion":"v1","items":[%s]}`+"\n", kind, strings.Join(items, ","))
	}
	event := func(kind, name, message string) string {
		return fmt.Sprintf(`{"metadata":{"name":"%[2]s.1","namespace":"shop"},"type":"Warning","reason":"Failed",`+
			`"message":%[3]q,"lastTimestamp":"2026-01-01T11:59:00Z",`+
			`"involvedObject":{"kind":%[1]q,"namespace":"shop","name":%[2]q}}`, kind, name, message)
	}
	return build.FromYAML(t, list("Node", node("node-0", "a", "True"))+
		list("Event", event("Pod", "old", "out of disk"), event("Ingress", "front", "no certificate"))+
		list("Pod", pod("web", "1", false))+
		list("Pod", strings.Replace(pod("mailer", "1", true), `"shop"`, `"mail"`, 1))+
		"==== START logs for container app of pod mail/mailer ====\nERROR no relay\n"+
		"==== END logs for container app of pod mail/mailer ====\nCluster info dumped to standard output\n")
}

// markup would leave an element of the class "pwned" if it were ever parsed.
const markup = `</script></title></style>"'><img class=pwned src=x.png onerror=alert(1)><!--<script>{{.}}`

// hostile is a comparison with markup wherever a cluster can put text.
func hostile(t *testing.T) Subject {
	t.Helper()
	fill := strings.NewReplacer("MARKUP", strings.ReplaceAll(markup, `"`, `\"`)).Replace
	after := snapshotOf(t, []string{
		node(markup, markup, "False"),
		configMap(markup, markup, markup+"\u202e"),
		fill(`{"metadata":{"name":"web","namespace":"shop","annotations":{"note":"MARKUP"}},"spec":{"containers":[{"name":"app","image":"MARKUP"}]},` +
			`"status":{"phase":"Running","containerStatuses":[{"name":"app","restartCount":5,"state":{"waiting":{"reason":"CrashLoopBackOff"}},` +
			`"lastState":{"terminated":{"exitCode":1}}}]}}`),
		fill(`{"kind":"Event","metadata":{"name":"e","namespace":"shop"},"type":"MARKUP","reason":"MARKUP","message":"MARKUP",` +
			`"involvedObject":{"kind":"Pod","namespace":"shop","name":"web"}}`),
		pod(markup, "1", false),
	}, snapshot.File{Name: "logs/shop/web/app/previous.log", Data: []byte("\x1b[2J\u202e\nfatal: " + markup + "\n")})
	after = build.Edit(t, after, func(m *snapshot.Manifest) {
		m.Cluster.Context, m.Cluster.Server = markup+"\u202e", "javascript:alert(1)"
		m.Problems = []snapshot.Problem{{File: markup, Message: markup}}
		m.Coverage = append(m.Coverage, snapshot.Listing{Kind: "Secret", Resource: markup, State: snapshot.Failed, Reason: markup})
	})
	return compared(t, snapshotOf(t, []string{configMap(markup, markup, "calm")}), after)
}
