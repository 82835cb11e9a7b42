package pack

import (
	"regexp"
	"slices"
	"sync"
	"time"

	"cmt/analyze/logs/record"
)

var (
	// givingUp is what a program says after an error, that adds no reason of its own.
	givingUp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(\w+\W+){0,6}(exit(ing|ed)?|abort(ing|ed)?|terminat(ing|ed)|giving up|` +
			`shut(ting)? ?down|stopp(ing|ed)|retry(ing)?|reconnecting|try(ing)? again|` +
			`(failed|unable) to (start|boot)|` +
			`(startup|initialization|run|command) failed|(max(imum)?|too many) (retries|attempts))\b[^:]*(: \d+)?$|` +
			`^(npm (ERR!|error)|exit status|Node\.js v|make: \*\*\*)|ELIFECYCLE|^\W*$`)
	})
	complaint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(missing|invalid|required|unknown|unsupported|not (set|found)|no such|` +
			`cannot|can't|could not|unable|failed|segmentation fault|killed)\b`)
	})
	recovery = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[^t] )(re)?connected\b|connection (\w+ )?(established|restored|ok)\b|` +
			`succe(ss|eded)|recovered|ready (to|for)|\bis (up|ready)\b|fall(ing)? ?back|continuing|ignor(ing|ed)|` +
			`skipping|^(\w+ )?(listening|serving) (on|at)|^started \w+ in `)
	})
)

// isFailure reports whether a record may be a reason to fail in its own right.
func isFailure(r record.Record) bool {
	if !r.AtLeast(record.Error) && (r.Level != record.Unknown || !complaint().MatchString(r.Message)) {
		return false
	}
	return r.Error != "" || !givingUp().MatchString(r.Message)
}

func recovers(r record.Record) bool {
	return !r.AtLeast(record.Error) && recovery().MatchString(r.Message) && !givingUp().MatchString(r.Message)
}

// An ending is the end of a log, with the signature that each record matches, if any.
type ending struct {
	records []record.Record
	matches []*Match
}

func (m *Matcher) ending(records []record.Record, applies func(*Rule) bool) ending {
	e := ending{records, make([]*Match, len(records))}
	for i, r := range records {
		for match := range m.Matches(r) {
			if r.Level != record.Debug && applies(match.Rule) {
				e.matches[i] = &match
				break
			}
		}
	}
	return e
}

// isLate reports whether a record is so near the end in time that the program may not have got over it.
func (e ending) isLate(r record.Record) bool {
	const longest = 3 * time.Minute
	return e.records[len(e.records)-1].Time.Sub(r.Time) <= longest
}

// reasonToExit returns the match that a program ended on. If there is none, told says
// whether it gave some other reason.
func (e ending) reasonToExit() (reason *Match, told bool) {
	// A program may say a few things on its way out, and more after what it calls an error.
	const afterWarning, afterError, searched = 3, 12, 60
	var later []record.Record
	chatter := 0
	for i, r := range slices.Backward(e.records) {
		if len(e.records)-i > searched || !e.isLate(r) {
			break
		}
		switch match := e.matches[i]; {
		case match != nil:
			near := chatter <= afterWarning || chatter <= afterError && r.AtLeast(record.Error)
			if len(later) == 0 && near || len(later) > 0 && match.leadsTo(later) {
				reason = match
			}
			later = append(later, r)
		case isFailure(r):
			later = append(later, r)
		case recovers(r):
			return reason, len(later) > 0
		case !givingUp().MatchString(r.Message):
			chatter++
		}
	}
	return reason, len(later) > 0
}

// leadsTo reports whether all of some later errors come of this one.
func (m *Match) leadsTo(later []record.Record) bool {
	return !slices.ContainsFunc(later, func(r record.Record) bool { return !m.test.followedBy.matchAny(r.Raw) })
}

// A streak is an error that recurs up to the end of a log.
type streak struct {
	last  *Match
	count int
	span  time.Duration
}

// streak returns the error that recurs most, of those that come late and after any recovery.
func (e ending) streak() (longest streak) {
	streaks := map[*Rule]*streak{}
	for i, r := range slices.Backward(e.records) {
		match := e.matches[i]
		if match == nil {
			if len(streaks) == 0 && (!e.isLate(r) || recovers(r)) {
				break
			}
			continue
		}
		if streaks[match.Rule] == nil {
			if !e.isLate(r) {
				continue
			}
			streaks[match.Rule] = &streak{last: match}
		}
		s := streaks[match.Rule]
		s.count++
		if s.span = s.last.Record.Time.Sub(r.Time); s.count > longest.count {
			longest = *s
		}
	}
	return longest
}

// reasonToHang returns the match that keeps a program from working: one that it keeps
// logging more than any other error, or an error after which it fell silent.
func (e ending) reasonToHang() *Match {
	const recurring = 3
	s, others := e.streak(), 0
	if s.last == nil {
		return nil
	}
	for i, r := range e.records {
		if e.matches[i] == nil && e.isLate(r) && isFailure(r) && !s.last.leadsTo(e.records[i:i+1]) {
			others++
		}
	}
	if s.count >= recurring && s.count >= others {
		return s.last
	}
	if last := e.matches[len(e.matches)-1]; last != nil && last.Record.AtLeast(record.Error) {
		return last
	}
	return nil
}
