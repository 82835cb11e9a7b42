package block

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// A Builder collects the objects of one block.
type Builder struct {
	bodies, managed []byte
}

// A Span is where a value lies in an object's JSON. The zero Span is none.
type Span struct{ Start, End int }

// Add appends an object, given as one line of JSON with the managedFields
// found in it, and returns it without them.
func (b *Builder) Add(object []byte, managedFields Span) (lean []byte) {
	from, to := managedSpan(object, managedFields)
	if from < to {
		b.managed = append(strconv.AppendInt(b.managed, int64(from), 10), ':')
		b.managed = append(b.managed, object[from:to]...)
	}
	b.managed = append(b.managed, '\n')

	start := len(b.bodies)
	b.bodies = append(append(b.bodies, object[:from]...), object[to:]...)
	b.bodies = append(b.bodies, '\n')
	return b.bodies[start : len(b.bodies)-1]
}

// Seal returns the block's two halves and empties b for the next block.
func (b *Builder) Seal() (bodies, managed Sealed) {
	bodies, managed = Seal(b.bodies), Seal(b.managed)
	b.bodies, b.managed = b.bodies[:0], b.managed[:0]
	return bodies, managed
}

// managedSpan locates the managedFields member with one of its commas, so that
// the object is valid JSON without it.
func managedSpan(object []byte, value Span) (from, to int) {
	const key, space = `"managedFields"`, " \t\r"
	if value.Start == 0 {
		return 0, 0
	}
	before, found := bytes.CutSuffix(bytes.TrimRight(object[:value.Start], space+":"), []byte(key))
	if !found {
		return 0, 0
	}
	from, to = len(before), value.End
	if before = bytes.TrimRight(before, space); bytes.HasSuffix(before, []byte(",")) {
		return len(before) - 1, to
	}
	if after := bytes.TrimLeft(object[to:], space); bytes.HasPrefix(after, []byte(",")) {
		return from, len(object) - len(after) + 1
	}
	return from, to
}

// Split cuts opened bodies or managedFields into their lines.
func Split(data []byte) ([][]byte, error) {
	lines := bytes.SplitN(bytes.TrimSuffix(data, []byte("\n")), []byte("\n"), MaxObjects+1)
	if len(lines) > MaxObjects {
		return nil, errors.New("too many lines")
	}
	return lines, nil
}

// Join puts a body and its managedFields together again, in new memory.
func Join(body, managed []byte) ([]byte, error) {
	if len(managed) == 0 {
		return bytes.Clone(body), nil
	}
	offset, member, _ := bytes.Cut(managed, []byte(":"))
	at, err := strconv.Atoi(string(offset))
	if err != nil || at < 0 || at > len(body) {
		return nil, fmt.Errorf("managedFields have the offset %.20q", offset)
	}
	return slices.Concat(body[:at], member, body[at:]), nil
}
