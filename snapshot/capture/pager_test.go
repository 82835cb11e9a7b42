package capture

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// These are answers that no real API server gives, though what stands in front
// of one or behind it may. Real faults are in the end-to-end tests.
func TestOddResponses(t *testing.T) {
	const item = `{"metadata":{"name":"a"}}`
	for name, test := range map[string]struct {
		status        int
		body, wantErr string
		wantObjects   int
	}{
		"null items":            {body: `{"kind":"PodList","items":null}`},
		"no items":              {body: `{"kind":"PodList","metadata":{}}`},
		"metadata last":         {body: `{"items":[` + item + `],"metadata":{"resourceVersion":"1"}}`, wantObjects: 1},
		"an item with no name":  {body: `{"items":[{},` + item + `]}`, wantErr: "an item was left out", wantObjects: 1},
		"a login page":          {body: `<html>Sign in</html>`, wantErr: "not a list in JSON"},
		"a Status with 200":     {body: `{"kind":"Status"}`, wantErr: "not a list in JSON"},
		"items of another type": {body: `{"items":7}`, wantErr: "not a list in JSON"},
		"an endless list":       {body: `{"metadata":{"continue":"x"},"items":[]}`, wantErr: "the same page again"},
		"a redirect":            {status: http.StatusFound, wantErr: "302 Found"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/prefix/api/v1/namespaces/shop/pods" {
					t.Errorf("asked for %s", r.URL)
				}
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(max(test.status, http.StatusOK))
				fmt.Fprint(w, test.body)
			}))
			defer server.Close()
			c, err := newClient(&rest.Config{Host: server.URL + "/prefix"}, 1000, time.Minute)
			if err != nil {
				t.Fatal(err)
			}
			objects := 0
			pods, _ := catalog.Builtin().ByKind(snapshot.PodKind)
			p := pager{client: c, typ: pods, namespace: "shop", visit: func(snapshot.Object) error { objects++; return nil }}
			err = p.run(t.Context())
			if objects != test.wantObjects || (err == nil) != (test.wantErr == "") || err != nil && !strings.Contains(err.Error(), test.wantErr) {
				t.Errorf("got %d objects and %v, want %d and %q", objects, err, test.wantObjects, test.wantErr)
			}
		})
	}
}
