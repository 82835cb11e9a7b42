package cli

import (
	"runtime"
	"runtime/debug"

	"cmt/snapshot"
)

// collectLater puts off the first collection until the heap has 32 MB. The five that would
// come before take a fifth of a short command's time, and free next to nothing.
func collectLater() {
	const usual, relaxed = 100, 800
	if before := debug.SetGCPercent(relaxed); before != usual {
		debug.SetGCPercent(before) // GOGC stands.
		return
	}
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		if since := debug.SetGCPercent(usual); since != relaxed {
			debug.SetGCPercent(since)
		}
	}, struct{}{})
}

// collectSooner keeps the heap from doubling, as it otherwise would, at the height of a large
// cluster's triage. The limit is a soft one, with room for so many snapshots, and a lower GOMEMLIMIT stands.
func collectSooner(m *snapshot.Manifest, snapshots int64) {
	const least, perObject, large = 392 << 20, 1185, 250_000
	const unchanged = -1
	before := debug.SetMemoryLimit(unchanged)
	debug.SetMemoryLimit(min(before, snapshots*max(least, perObject*int64(m.Objects()))))
	if m.Objects() > large {
		// Until then nearly all of the heap is the index, which stays.
		debug.SetGCPercent(-1)
	}
}

// collectOften is for a command that reads one large log after another, where the
// heap would otherwise be twice those in hand. Logs hold no pointers, so it costs little.
func collectOften() {
	const percent = 30
	debug.SetGCPercent(percent)
}
