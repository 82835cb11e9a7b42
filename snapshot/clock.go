package snapshot

import "time"

// A Clock is stopped at the time of a capture. Where that time or the one asked
// about is unknown, nothing is either recent or overdue.
type Clock struct {
	// Now is zero if the time of the capture is unknown.
	Now time.Time
}

// Within reports whether t is known to be no longer ago than limit.
func (c Clock) Within(t time.Time, limit time.Duration) bool {
	return !c.Now.IsZero() && !t.IsZero() && c.Now.Sub(t) <= limit
}

// Beyond reports whether t is known to be longer ago than limit.
func (c Clock) Beyond(t time.Time, limit time.Duration) bool {
	return !c.Now.IsZero() && !t.IsZero() && c.Now.Sub(t) > limit
}
