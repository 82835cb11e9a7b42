package capture

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"k8s.io/client-go/rest"
)

func TestServerThatStaysDownIsGivenUp(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	c, err := newClient(&rest.Config{Host: server.URL}, 1000, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	ask := func() error {
		return c.retry(t.Context(), 1, func() error {
			return c.send(t.Context(), request{path: "/api", read: func(io.Reader) error { return nil }})
		})
	}
	if err := ask(); err != nil {
		t.Fatal(err)
	}
	server.Close()
	for range 2 {
		if err := ask(); err == nil || errors.Is(err, errLost) {
			t.Fatalf("a server that may be restarting: got %v", err)
		}
	}
	c.lastAnswer.Store(new(time.Now().Add(-2 * time.Minute)))
	if first, next := ask(), ask(); first == nil || !errors.Is(next, errLost) {
		t.Errorf("a server that is gone: got %v, then %v", first, next)
	}
}
