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

// collectSooner keeps the heap from doubling, as it otherwise would, at the
// height of a large cluster's triage. The limit is a soft one, well above what
// triage holds on to, and a lower GOMEMLIMIT stands.
func collectSooner(m *snapshot.Manifest) {
	const least, perObject = 400 << 20, 1210
	const unchanged = -1
	before := debug.SetMemoryLimit(unchanged)
	debug.SetMemoryLimit(min(before, max(least, perObject*int64(m.Objects()))))
}

// collectOften is for a command that reads one large log after another, where the
// heap would otherwise be twice those in hand. Logs hold no pointers, so it costs little.
func collectOften() {
	const percent = 30
	debug.SetGCPercent(percent)
}
