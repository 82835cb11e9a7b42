package apiserver_test

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"cmt/fixtures/build"
	"cmt/snapshot"
)

const manyObjects = 600

// A counting reader notes how much is read through it.
type counting struct {
	snapshot.Reader
	listed, loaded atomic.Int64
}

func (c *counting) List(ctx context.Context, q snapshot.Query) ([]snapshot.Entry, error) {
	entries, err := c.Reader.List(ctx, q)
	c.listed.Add(int64(len(entries)))
	return entries, err
}

func (c *counting) Load(ctx context.Context, entries []snapshot.Entry, detail snapshot.Detail) iter.Seq2[snapshot.Object, error] {
	c.loaded.Add(int64(len(entries)))
	return c.Reader.Load(ctx, entries, detail)
}

// configMaps lie in namespaces whose order as keys is not their order as names.
func configMaps(t *testing.T) *counting {
	t.Helper()
	var items []string
	for i := range manyObjects {
		items = append(items, fmt.Sprintf(`{"metadata": {"name": "%03d", "namespace": %q, "labels": {"group": "%d"}}, "data": {"text": %q}}`,
			i, []string{"shop-eu", "shop"}[i*2/manyObjects], i%25, strings.Repeat("x", 100)))
	}
	return &counting{Reader: build.FromYAML(t, `{"apiVersion": "v1", "kind": "ConfigMapList", "items": [`+strings.Join(items, ",")+"]}")}
}

func TestClientsPageThroughOneIndex(t *testing.T) {
	r := configMaps(t)
	server := newServer(t, r)
	var clients sync.WaitGroup
	var sent atomic.Int64
	for client := range 50 {
		clients.Go(func() {
			query, want := fmt.Sprintf("GET /api/v1/configmaps?limit=%d&labelSelector=group%%3D%d", 5+client, client%25), []string{}
			if client == 0 {
				query = "GET /api/v1/configmaps?limit=300"
			}
			for i := range manyObjects {
				if client == 0 || i%25 == client%25 {
					want = append(want, fmt.Sprintf("%03d", i))
				}
			}
			var got []string
			for token, more := "", true; more; more = token != "" {
				page := gjson.Parse(ask(t, server, query+"&continue="+token, "").Body.String())
				for _, name := range page.Get("items.#.metadata.name").Array() {
					got = append(got, name.Str)
				}
				token = page.Get("metadata.continue").Str
			}
			if sent.Add(int64(len(got))); !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", query, got, want)
			}
		})
	}
	clients.Wait()
	if r.listed.Load() != manyObjects || r.loaded.Load() != sent.Load() {
		t.Errorf("read %d entries and %d bodies, want %d and %d", r.listed.Load(), r.loaded.Load(), manyObjects, sent.Load())
	}
}

// A stalled client takes no bytes until the test ends.
type stalled struct {
	*httptest.ResponseRecorder
	ctx     context.Context
	waiting func()
}

func (s stalled) Write([]byte) (int, error) {
	s.waiting()
	<-s.ctx.Done()
	return 0, s.ctx.Err()
}

func TestStalledClientsHoldUpNobody(t *testing.T) {
	const clients = 10
	r := configMaps(t)
	server := newServer(t, r)
	ctx, leave := context.WithCancel(t.Context())
	var waiting, ended sync.WaitGroup
	defer ended.Wait()
	defer leave()
	waiting.Add(clients)
	for range clients {
		ended.Go(func() {
			defer func() { _ = recover() }() // A reply that is cut short aborts, as net/http expects.
			client := stalled{httptest.NewRecorder(), ctx, sync.OnceFunc(waiting.Done)}
			server.ServeHTTP(client, httptest.NewRequestWithContext(ctx, http.MethodGet, "/api/v1/configmaps", nil))
		})
	}
	waiting.Wait()
	if held := r.loaded.Load(); held >= clients*manyObjects/2 {
		t.Errorf("%d stalled clients hold %d objects", clients, held)
	}
	if got := gjson.Get(ask(t, server, "GET /api/v1/configmaps", asTable).Body.String(), "rows.#").Int(); got != manyObjects {
		t.Errorf("another client got %d rows, want %d", got, manyObjects)
	}
}
