// Package limit holds the bounds on what a source may cost to read, and the
// refusals that name them.
package limit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
)

const defaultObjectBytes = 64 << 20

// A Set has one bound of each sort.
type Set struct {
	UnpackedBytes int64
	Entries       int
	ObjectBytes   int64
	Nesting       int
}

// OrDefaults fills in the fields of s that are not positive.
func (s Set) OrDefaults() Set {
	return Set{
		UnpackedBytes: cmp.Or(max(s.UnpackedBytes, 0), 16<<30),
		Entries:       cmp.Or(max(s.Entries, 0), 1_000_000),
		ObjectBytes:   cmp.Or(max(s.ObjectBytes, 0), defaultObjectBytes),
		Nesting:       cmp.Or(max(s.Nesting, 0), 1000),
	}
}

type exceededError struct{ what, flag string }

func (e *exceededError) Error() string {
	return fmt.Sprintf("%s; raise the limit with %s", e.what, e.flag)
}

// Exceeded reports whether err is a refusal. Other faults in the input are
// worked around; these end the read.
func Exceeded(err error) bool {
	_, ok := errors.AsType[*exceededError](err)
	return ok
}

// TooLarge is the refusal for UnpackedBytes.
func (s Set) TooLarge() error {
	return &exceededError{"unpacks to more than " + Size(s.UnpackedBytes), "--max-unpacked-size"}
}

// TooMany is the refusal for Entries.
func (s Set) TooMany() error {
	return &exceededError{fmt.Sprintf("has more files and folders than %d", s.Entries), "--max-entries"}
}

// ObjectTooLarge is the refusal for ObjectBytes.
func (s Set) ObjectTooLarge() error {
	return &exceededError{"an object is larger than " + Size(s.ObjectBytes), "--max-object-size"}
}

// raised returns a bound that has no flag of its own, and rises with ObjectBytes.
func (s Set) raised(bound float64) float64 {
	return bound * max(1, float64(s.ObjectBytes)/defaultObjectBytes)
}

// CheckValues refuses the JSON or YAML of an object with too many values. Each takes a hundred
// bytes or more to parse, however short it is. Strings count too, since they can hold documents.
func (s Set) CheckValues(text []byte) error {
	count := 0
	if len(text) > mostValues {
		for _, separator := range []string{",", "[", "{", "\n", "- "} {
			count += bytes.Count(text, []byte(separator))
		}
	}
	return s.checkCount(int64(count))
}

// mostValues is several times what the largest object of an API server has.
const mostValues = 1_000_000

func (s Set) checkCount(values int64) error {
	if most := s.raised(mostValues); float64(values) > most {
		return &exceededError{fmt.Sprintf("an object has more than %.0f values", most), "--max-object-size"}
	}
	return nil
}

// CheckExpansion refuses YAML of so many written bytes, whose aliases make too much of it.
func (s Set) CheckExpansion(written, expanded, values int64) error {
	const mostTimes = 50
	switch most := s.raised(mostTimes); {
	case expanded > s.ObjectBytes:
		return s.ObjectTooLarge()
	case float64(expanded) > most*float64(written+1):
		what := fmt.Sprintf("aliases make an object more than %.0f times as large", most)
		return &exceededError{what, "--max-object-size"}
	}
	return s.checkCount(values)
}

// TooDeep is the refusal for Nesting.
func (s Set) TooDeep() error {
	return &exceededError{fmt.Sprintf("an object is nested more than %d levels deep", s.Nesting), "--max-nesting"}
}

// Size gives a number of bytes exactly, in the largest unit that allows it.
func Size(n int64) string {
	unit := "bytes"
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if n == 0 || n%1024 != 0 {
			break
		}
		n, unit = n/1024, larger
	}
	return fmt.Sprintf("%d %s", n, unit)
}
