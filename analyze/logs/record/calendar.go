package record

import (
	"strings"
	"time"
)

// A calendar fills in what the times of one log leave out.
type calendar struct {
	captured time.Time
	// zone is the lead on UTC of the times that name none.
	zone time.Duration
	// near stands in for an unknown capture: it is a time that the log told nearby.
	near time.Time
}

const (
	day = 24 * time.Hour
	// collecting is how long after the time of the capture a log may have been taken.
	collecting = 45 * time.Minute
	// furthestZone is the greatest lead that any zone has.
	furthestZone = 14 * time.Hour
)

// newCalendar takes times with no zone for UTC, unless the log would then end after
// the capture. A zone behind UTC can't be told from a log that fell silent.
func newCalendar(log string, captured time.Time) calendar {
	const searched = 50
	c := calendar{captured: captured.UTC()}
	for parsed := 0; parsed < searched && log != "" && !captured.IsZero(); {
		start := strings.LastIndexByte(log[:len(log)-1], '\n') + 1
		last := log[start:]
		log = log[:start]
		// The stack trace on which a run ends may have hundreds of frames.
		if strings.HasPrefix(last, "\t") || strings.HasPrefix(last, "  ") {
			continue
		}
		parsed++
		l, _ := nextLine(last)
		if s := l.parse().stamp; s.valid && !s.zoned && s.month != 0 {
			c.zone = zoneFor(c.place(s).Sub(captured))
			break
		}
	}
	return c
}

// zoneFor returns the nearest zone that explains why a log ends so far ahead.
func zoneFor(ahead time.Duration) time.Duration {
	const slack = 10 * time.Minute
	if ahead <= collecting || ahead > furthestZone+slack {
		return 0
	}
	// Zones at half hours begin with Iran's.
	if nearest := ahead.Round(time.Hour / 2); nearest > 3*time.Hour && (ahead-nearest).Abs() <= slack {
		return nearest
	}
	return (ahead - slack).Truncate(time.Hour) + time.Hour
}

// place returns the latest time up to the capture that s can mean. Without a
// capture it returns the one closest to c.near, and without that, zero.
func (c calendar) place(s stamp) time.Time {
	if !s.valid || s.year == 0 && c.captured.IsZero() && c.near.IsZero() {
		return time.Time{}
	}
	if !s.zoned {
		s.zone = c.zone
	}
	in := func(year int) time.Time {
		return time.Date(year, time.Month(s.month), s.day, 0, 0, 0, 0, time.UTC).Add(s.clock - s.zone)
	}
	switch {
	case s.year != 0:
		return in(s.year)
	case s.month == 0:
		latest := c.latest(collecting, day)
		since := latest.Sub(latest.Truncate(day).Add(s.clock - s.zone - 2*day))
		return latest.Add(-since % day)
	}
	// The time of the capture may itself be a guess, and too early.
	latest := c.latest(7*day, 365*day)
	if at := in(latest.Year()); !at.After(latest) {
		return at
	}
	return in(latest.Year() - 1)
}

// latest returns the last moment that a time can mean which comes round once in a period.
func (c calendar) latest(afterCapture, period time.Duration) time.Time {
	if c.captured.IsZero() {
		return c.near.Add(period / 2)
	}
	return c.captured.Add(afterCapture)
}
