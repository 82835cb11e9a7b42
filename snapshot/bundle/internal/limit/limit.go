// Package limit holds the bounds on what a source may cost to read, and the
// refusals that name them.
package limit

import (
	"cmp"
	"errors"
	"fmt"
)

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
		ObjectBytes:   cmp.Or(max(s.ObjectBytes, 0), 64<<20),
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
