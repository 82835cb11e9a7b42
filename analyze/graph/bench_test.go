package graph_test

import (
	"testing"

	"cmt/analyze/graph"
	"cmt/fixtures/build"
)

// BenchmarkBuild builds the graph of the database in $CMT_BENCH_SOURCE.
func BenchmarkBuild(b *testing.B) {
	s := build.Large(b)
	b.ReportAllocs()
	for b.Loop() {
		g, err := graph.Build(b.Context(), s, graph.Options{})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(g.Nodes())), "nodes")
	}
}
