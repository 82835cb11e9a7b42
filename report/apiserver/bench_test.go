package apiserver_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tidwall/gjson"

	"cmt/fixtures/build"
	"cmt/report/apiserver"
)

// BenchmarkPaging answers "kubectl get pods -A" for the database in $CMT_BENCH_SOURCE.
func BenchmarkPaging(b *testing.B) {
	r := build.Large(b)
	for b.Loop() {
		server, err := apiserver.New(b.Context(), r)
		if err != nil {
			b.Fatal(err)
		}
		pages := 0
		for token, more := "", true; more; more = token != "" {
			request, answer := httptest.NewRequest(http.MethodGet, "/api/v1/pods?limit=500&continue="+token, nil), httptest.NewRecorder()
			request.Header.Set("Accept", asTable)
			server.ServeHTTP(answer, request)
			token = gjson.GetBytes(answer.Body.Bytes(), "metadata.continue").Str
			pages++
		}
		b.ReportMetric(float64(pages), "pages")
	}
}
