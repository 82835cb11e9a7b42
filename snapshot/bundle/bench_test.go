package bundle

import (
	"os"
	"testing"

	"cmt/snapshot"
)

type discard struct{}

func (discard) WriteObject(snapshot.Object) error { return nil }
func (discard) WriteFile(snapshot.File) error     { return nil }

// BenchmarkRead measures reading alone, of the source that CMT_BENCH_SOURCE names.
func BenchmarkRead(b *testing.B) {
	path := os.Getenv("CMT_BENCH_SOURCE")
	if path == "" {
		b.Skip("CMT_BENCH_SOURCE is not set")
	}
	b.ReportAllocs()
	for b.Loop() {
		source, err := Open(b.Context(), path, Options{})
		must(b, err)
		b.SetBytes(source.Size())
		_, err = source.Read(b.Context(), discard{})
		must(b, err)
		must(b, source.Close())
	}
}
