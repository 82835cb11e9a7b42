package graph_test

import (
	"os"
	"testing"

	"cmt/analyze/graph"
	"cmt/store"
)

// BenchmarkBuild builds the graph of the database in $CMT_BENCH_SOURCE.
func BenchmarkBuild(b *testing.B) {
	source := os.Getenv("CMT_BENCH_SOURCE")
	if source == "" {
		b.Skip("CMT_BENCH_SOURCE is not set")
	}
	s, err := store.Open(b.Context(), source, store.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	b.ReportAllocs()
	for b.Loop() {
		g, err := graph.Build(b.Context(), s, graph.Options{})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(g.Nodes())), "nodes")
	}
}
