package facts

import (
	"time"

	"cmt/analyze/triage"
	"cmt/snapshot"
)

// The times that rules allow.
const (
	// Grace is for what often passes within seconds: a probe, a finalizer.
	Grace = 20 * time.Second
	// Recent is as long as the kubelet remembers a container's crashes.
	Recent = 10 * time.Minute
)

// InGrace reports whether what began at t is provably too young to judge. A
// capture time that was taken from objects which may be long at rest proves nothing.
func InGrace(p *triage.Pass, t time.Time) bool { return p.Within(t, Grace) && hasTrueClock(p) }

var hasTrueClock = triage.Shared(func(p *triage.Pass) bool {
	m, nodes := p.Manifest, p.List(snapshot.NodeKind).Items
	return !m.TimeInferred || m.Count(snapshot.LeaseKind)+m.Count(snapshot.EventKind) > 0 ||
		len(nodes) > 0 && p.Read(nodes[0]).Get("status.conditions.0.lastHeartbeatTime").Str != ""
})

// FromAPIServer reports whether the snapshot came straight from the API server,
// and not through another tool's collector.
func FromAPIServer(p *triage.Pass) bool {
	return p.Manifest.Origin == snapshot.CaptureOrigin || p.Manifest.Origin == "kubectl"
}

// ClockSkew is how much older than the capture time an object's state may be.
// Collectors can take many minutes.
func ClockSkew(p *triage.Pass) time.Duration {
	if FromAPIServer(p) {
		return 30 * time.Second
	}
	return 30 * time.Minute
}
