package cli

import (
	"runtime/debug"

	"cmt/snapshot"
)

// collectSooner keeps the heap from doubling, as it otherwise would, at the
// height of a large cluster's triage. The limit is a soft one, well above what
// triage holds on to, and a lower GOMEMLIMIT stands.
func collectSooner(m *snapshot.Manifest) {
	const least, perObject = 690 << 20, 2000
	const unchanged = -1
	before := debug.SetMemoryLimit(unchanged)
	debug.SetMemoryLimit(min(before, max(least, perObject*int64(m.Objects()))))
}
