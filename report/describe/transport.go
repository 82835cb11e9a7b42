package describe

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// genericName is how the generic describer asks for its object, which in a
// manifest may lack a namespace, or have a name that fits in no URL.
const genericName = "-"

// A transport takes the requests of one description straight to the API.
type transport struct {
	server http.Handler
	// ctx stands in for the context that describers don't take.
	ctx  context.Context
	kind catalog.Type
	// generic is the object, if its own fields will be printed as they are.
	generic  []byte
	clock    clock
	answers  map[string]*httptest.ResponseRecorder
	warnings []string
}

func (t *transport) begin(ctx context.Context, kind catalog.Type) {
	*t = transport{server: t.server, ctx: ctx, kind: kind, answers: map[string]*httptest.ResponseRecorder{}}
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	url := request.URL.String()
	if t.answers[url] == nil {
		t.answers[url] = t.ask(request)
	}
	answer := t.answers[url]
	return &http.Response{
		StatusCode: answer.Code, Header: answer.Header(), Request: request,
		Body: io.NopCloser(bytes.NewReader(t.clock.shift(answer.Body.Bytes(), t.generic != nil))),
	}, nil
}

func (t *transport) ask(request *http.Request) (answer *httptest.ResponseRecorder) {
	answer = httptest.NewRecorder()
	if t.generic != nil && path.Base(request.URL.Path) == genericName {
		answer.Header().Set("Content-Type", "application/json")
		answer.Body = bytes.NewBuffer(t.generic)
		return answer
	}
	t.server.ServeHTTP(answer, request.WithContext(t.ctx))
	warnings, _ := utilnet.ParseWarningHeaders(answer.Header().Values("Warning"))
	for _, warning := range warnings {
		t.warn(warning.Text)
	}
	if answer.Code != http.StatusForbidden {
		return answer
	}
	t.warn(gjson.GetBytes(answer.Body.Bytes(), "message").Str)
	// Of the describers that list pods, only a node's carries on without them.
	if strings.HasSuffix(request.URL.Path, "/pods") && t.kind.GroupKind() != snapshot.NodeKind {
		answer.Code, answer.Body = http.StatusOK, bytes.NewBufferString(`{"apiVersion":"v1","kind":"PodList"}`)
	}
	return answer
}

func (t *transport) warn(text string) {
	if !slices.Contains(t.warnings, text) {
		t.warnings = append(t.warnings, text)
	}
}
