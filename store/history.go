package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"cmt/snapshot"
)

// history lists a database's snapshots in the order in which they were added.
type history []snapshot.Meta

// from returns the position of the first snapshot with that number or a higher one.
func (h history) from(number int64) (at int, exact bool) {
	return slices.BinarySearchFunc(h, number, func(m snapshot.Meta, n int64) int { return cmp.Compare(m.Number, n) })
}

func (h history) has(number int64) bool {
	_, found := h.from(number)
	return found
}

// between returns the snapshots from added up to removed.
func (h history) between(added, removed int64) history {
	from, _ := h.from(added)
	to, _ := h.from(removed)
	return h[from:max(from, to)]
}

// splitSource takes "PATH@SELECTOR" apart. Paths may hold an @ too, so the
// longest one that exists wins.
func splitSource(source string) (path, selector string) {
	for end := len(source); end > 0; end = strings.LastIndex(source[:end], "@") {
		if _, err := os.Stat(source[:end]); err == nil {
			return source[:end], strings.TrimPrefix(source[end:], "@")
		}
	}
	return source, ""
}

// CheckName reports why SOURCE@name could not pick a snapshot of that name.
func CheckName(name string) error {
	if _, err := strconv.Atoi(name); err == nil {
		return fmt.Errorf("the name %q would be read as a snapshot's number; add a letter to it", name)
	}
	return nil
}

// pick returns the number of the snapshot that selector means.
func (h history) pick(selector string) (int64, error) {
	if len(h) == 0 {
		return 0, errors.New("the database holds no snapshot")
	}
	if selector == "" {
		return h[len(h)-1].Number, nil
	}
	if n, err := strconv.ParseInt(selector, 10, 64); err == nil {
		return h.byNumber(n, strings.HasPrefix(selector, "-"))
	}
	for _, entry := range slices.Backward(h) {
		if entry.Name == selector {
			return entry.Number, nil
		}
	}
	if t, ok := parseTime(selector); ok {
		return h.byTime(t)
	}
	if selector == "latest" {
		return h.pick("")
	}
	return 0, fmt.Errorf("no snapshot is named %q; %s", selector, h.choices())
}

func (h history) byNumber(n int64, fromLatest bool) (int64, error) {
	if fromLatest && n > -int64(len(h)) {
		return h[int64(len(h))-1+n].Number, nil
	}
	if h.has(n) {
		return n, nil
	}
	return 0, fmt.Errorf("there is no snapshot @%d; %s", n, h.choices())
}

func (h history) byTime(t time.Time) (int64, error) {
	var best snapshot.Meta
	for _, entry := range h {
		if at := entry.CapturedAt; !at.IsZero() && !at.After(t) && !at.Before(best.CapturedAt) {
			best = entry
		}
	}
	if best.Number == 0 {
		return 0, fmt.Errorf("no snapshot was taken by %s; %s", t.UTC().Format(time.RFC3339), h.choices())
	}
	return best.Number, nil
}

// choices describes the first and the last few snapshots, for an error message.
func (h history) choices() string {
	const lastFew = 4
	var described []string
	for i, entry := range h {
		if i > 0 && i < len(h)-lastFew {
			if i == 1 {
				described = append(described, "...")
			}
			continue
		}
		text := fmt.Sprintf("@%d", entry.Number)
		if entry.Name != "" {
			text += fmt.Sprintf(" %q", entry.Name)
		}
		if !entry.CapturedAt.IsZero() {
			text += " of " + entry.CapturedAt.UTC().Format(time.RFC3339)
		}
		described = append(described, text)
	}
	return "it holds " + strings.Join(described, ", ")
}

// parseTime reads RFC 3339 with or without seconds, time of day or zone (UTC).
func parseTime(text string) (time.Time, bool) {
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly,
	} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
