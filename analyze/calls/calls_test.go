package calls_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cmt/analyze/cluster"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

func TestFind(t *testing.T) {
	log := func(pod string, lines ...string) snapshot.File {
		name := snapshot.Log{Namespace: "shop", Pod: pod, Container: "app"}.FileName()
		return snapshot.File{Name: name, Data: []byte(strings.Join(lines, "\n"))}
	}
	r := build.Edit(t, build.FromPath(t, "testdata/shop.yaml"), nil,
		log("web-1-a",
			"listening; will use mail:26",
			"dial tcp 10.96.0.25:25: connect: connection refused",
			"dial tcp: lookup assistant on 10.96.0.10:53: no such host",
			"api said: failed to connect to ledger:7000"),
		log("api-1-a", `Can't connect to MySQL server on 'db' (Connection refused), so the cache is cold`))
	all, err := cluster.New(r, cluster.Options{}).Calls(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range all {
		to := "nothing"
		if c.To != nil {
			to = c.To.Name
		}
		line := fmt.Sprintf("%s calls %s as %s: %s, by %s", c.From.Name, to, c.Address, c.Confidence, c.Origin())
		if c.Failure != nil {
			line += ", and fails"
		}
		got = append(got, line)
	}
	want := []string{
		"api calls ledger as ledger:7000: certain, by env LEDGER",
		"api calls db as db: certain, by env STORE, and fails",
		"web calls api as api.shop.svc: certain, by env API",
		"web calls api as 10.96.0.9:80: certain, by env BY_IP",
		"web calls db as db:5432: likely, by env DB_HOST",
		"web calls db as db-0.db:5433: certain, by env DSN",
		"web calls nothing as assistant:80: certain, by env GONE_ADDR, and fails",
		"web calls cache as cache.shop.svc:1234: certain, by env LINKED",
		"web calls cache as cache: weak, by env MODE",
		"web calls nothing as api.example.com: certain, by env OUTSIDE",
		"web calls api as api:9555: certain, by key one of ConfigMap files",
		"web calls db as db-0.db.shop.svc.cluster.local:1000: certain, by key PEERS of ConfigMap env",
		"web calls db as db-1.db.shop.svc.cluster.local:1000: certain, by key PEERS of ConfigMap env",
		"web calls queue as queue.data:5672: certain, by its command line",
		"web calls cache as cache:6380: likely, by its command line",
		"web calls db as db:5432: likely, by its command line",
		"web calls cache as cache:6379: likely, by key app.yaml of ConfigMap files",
		"web calls queue as queue.data:26: certain, by key app.yaml of ConfigMap files",
		"web calls mail as 10.96.0.25:25: likely, by its log, and fails",
		"web calls ledger as ledger:7000: weak, by its log, and fails",
		"bare calls api as api.shop: certain, by its command line",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if field := all[2].Field; field != "spec.template.spec.containers[0].env[1].value" {
		t.Errorf("the field of %s is %s", all[2].Variable, field)
	}
}
