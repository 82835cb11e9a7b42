package facts

import (
	"time"

	"cmt/analyze/triage"
)

// The times that rules allow.
const (
	// Grace is for what often passes within seconds: a probe, a finalizer.
	Grace = 20 * time.Second
	// Startup is for a new node's network plugin, and for a slow program.
	Startup = 3 * time.Minute
	// Recent is as long as the kubelet remembers a container's crashes.
	Recent = 10 * time.Minute
	// History is the age from which a failure that is over calls for no action.
	History = 24 * time.Hour
)

// InGrace reports whether what began at t is provably too young to judge. A
// capture time that was taken from objects which may be long at rest proves nothing.
func InGrace(p *triage.Pass, t time.Time) bool { return p.Within(t, Grace) && p.TrueClock }

// InStartup is like [InGrace], for what takes minutes to start.
func InStartup(p *triage.Pass, t time.Time) bool { return p.Within(t, Startup) && p.TrueClock }
