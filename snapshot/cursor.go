package snapshot

import (
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"cmt/snapshot/skim"
)

// A Cursor is a [skim.Cursor] that may stand in a [Borrowed]. It then copies the
// values that it is asked for, which is far less than the whole object.
type Cursor struct {
	at       skim.Cursor
	borrowed bool
}

// Skim returns a cursor before b.
func (b Borrowed) Skim() Cursor {
	return Cursor{skim.Over(unsafe.String(unsafe.SliceData(b.buffer), len(b.buffer))), true}
}

// Pick returns copies of some members of a field at the top of b, in the order of their
// keys. Unlike a Get for each, it reads what comes before them only once.
func (b Borrowed) Pick(field string, keys ...string) []gjson.Result {
	found, c := make([]gjson.Result, len(keys)), b.Skim()
	if !c.at.Descend(field) {
		return found
	}
	lacking := len(keys)
	for key := range c.at.Members() {
		if at := slices.Index(keys, key); at >= 0 && !found[at].Exists() {
			found[at] = c.Value()
			if lacking--; lacking == 0 {
				break
			}
		}
	}
	return found
}

// CursorOver returns a cursor before a value, whose results share its memory.
func CursorOver(value gjson.Result) Cursor { return Cursor{at: skim.Over(value.Raw)} }

// IsArray reports whether the value is an array.
func (c *Cursor) IsArray() bool { return c.at.IsArray() }

// Elements is [skim.Cursor.Elements].
func (c *Cursor) Elements() iter.Seq[int] { return c.at.Elements() }

// Value returns the value, and moves past it.
func (c *Cursor) Value() gjson.Result {
	if c.borrowed {
		return gjson.Parse(strings.Clone(c.at.Value().Raw))
	}
	return c.at.Value()
}

// Members is [skim.Cursor.Members], as an iterator itself.
func (c *Cursor) Members(yield func(Key) bool) {
	for key := range c.at.Members() {
		if !yield(Key{key}) {
			return
		}
	}
}

// A Key is that of a member. Most are only looked up, which needs no copy.
type Key struct{ text string }

// String returns a copy of k.
func (k Key) String() string { return strings.Clone(k.text) }

// Lookup returns m[k].
func Lookup[V any](m map[string]V, k Key) V { return m[k.text] }
