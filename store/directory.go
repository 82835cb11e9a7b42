package store

import (
	"cmp"
	"context"
	"math"
	"slices"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
	"cmt/store/internal/wire"
)

// A directory lists the blocks of one type, the oldest first.
type directory []blockInfo

// A blockInfo says which snapshots have the objects of one block.
type blockInfo struct {
	block int64
	// added is the snapshot that brought the block.
	added int64
	// first and last bound its objects, so that most look-ups need not open it.
	first, last key
	// lines are those that are in use.
	lines    block.Lines
	removals []removal
}

// A removal is the lines that a snapshot was the first to lack.
type removal struct {
	snapshot int64
	lines    block.Lines
}

// never is the number of a snapshot after all others.
const never = math.MaxInt64

// A key names an object among those of its kind.
type key struct{ namespace, name string }

func (k key) compare(other key) int {
	return cmp.Or(cmp.Compare(k.namespace, other.namespace), cmp.Compare(k.name, other.name))
}

// in returns the lines that a snapshot has.
func (s *blockInfo) in(number int64) block.Lines {
	if number < s.added {
		return block.Lines{}
	}
	lines := s.lines
	for _, r := range s.removals {
		if r.snapshot <= number {
			lines = lines.Without(r.lines)
		}
	}
	return lines
}

// removed returns the first snapshot to lack a line, or never.
func (s *blockInfo) removed(line int) int64 {
	for _, r := range s.removals {
		if r.lines.Has(line) {
			return r.snapshot
		}
	}
	return never
}

// bound sets first and last from the block's entries.
func (s *blockInfo) bound(entries []block.Entry) {
	keys := make([]key, 0, len(entries))
	for line := range s.lines.All() {
		keys = append(keys, key{entries[line].Namespace, entries[line].Name})
	}
	s.first, s.last = slices.MinFunc(keys, key.compare), slices.MaxFunc(keys, key.compare)
}

// mayHold reports whether the block can have an object with q's namespace and name.
func (s *blockInfo) mayHold(q snapshot.Query) bool {
	spans := func(namespace string) bool {
		if q.Name == "" {
			return s.first.namespace <= namespace && namespace <= s.last.namespace
		}
		wanted := key{namespace, q.Name}
		return s.first.compare(wanted) <= 0 && wanted.compare(s.last) <= 0
	}
	if len(q.Namespaces) == 0 {
		return s.first.namespace != s.last.namespace || spans(s.first.namespace)
	}
	return slices.ContainsFunc(q.Namespaces, spans)
}

func (d directory) encode() []byte {
	var w wire.Writer
	writeLines := func(lines block.Lines) {
		w.Int(int64(lines[0]))
		w.Int(int64(lines[1]))
	}
	w.Count(len(d))
	for _, s := range d {
		w.Int(s.block)
		w.Int(s.added)
		for _, k := range []key{s.first, s.last} {
			w.Text(k.namespace)
			w.Text(k.name)
		}
		writeLines(s.lines)
		w.Count(len(s.removals))
		for _, r := range s.removals {
			w.Int(r.snapshot)
			writeLines(r.lines)
		}
	}
	return w
}

func (d *directory) decode(data string) error {
	in := wire.NewReader(data)
	readLines := func() block.Lines { return block.Lines{uint64(in.Int()), uint64(in.Int())} }
	readKey := func() key { return key{in.Text(), in.Text()} }
	var before int64
	for n := in.Count(); n > 0 && in.OK(); n-- {
		s := blockInfo{block: in.Int(), added: in.Int(), first: readKey(), last: readKey(), lines: readLines()}
		for n, left := in.Count(), s.lines; n > 0 && in.OK(); n-- {
			r := removal{in.Int(), readLines()}
			if r.lines.Len() == 0 || r.lines.Without(left).Len() > 0 {
				in.Fail() // A line goes only once, which also bounds this list.
			}
			s.removals, left = append(s.removals, r), left.Without(r.lines)
		}
		if s.block <= before || s.block > highestID {
			in.Fail()
		}
		*d, before = append(*d, s), s.block
	}
	return in.End()
}

func readDirectory(ctx context.Context, q sqlfile.Querier, id int64) (d directory, err error) {
	err = sqlfile.Directories.Decode(ctx, q, id, d.decode)
	return d, err
}

// entries reads the entries of a block, which must have the lines that are in use.
func (s *blockInfo) entries(ctx context.Context, q sqlfile.Querier, into *block.Entries) error {
	return sqlfile.Entries.Decode(ctx, q, s.block, func(data string) error { return into.Decode(data, s.lines) })
}

// An object's id is its block's id followed by lineBits for its line there.
const lineBits = 7

func joinID(blockID int64, line int) int64 { return blockID<<lineBits | int64(line) }

func splitID(id int64) (blockID int64, line int) { return id >> lineBits, int(id & (1<<lineBits - 1)) }

// A selection is some of the objects of one block.
type selection struct {
	objectType
	block int64
	lines block.Lines
}

// choose returns the lines that pick gives for each block, where it gives any.
func (d directory) choose(t objectType, pick func(*blockInfo) block.Lines) []selection {
	var chosen []selection
	for i := range d {
		if lines := pick(&d[i]); lines.Len() > 0 {
			chosen = append(chosen, selection{t, d[i].block, lines})
		}
	}
	return chosen
}

func blockIDs(selections []selection) []int64 {
	ids := make([]int64, len(selections))
	for i, s := range selections {
		ids[i] = s.block
	}
	return ids
}

func countObjects(selections []selection) (n int) {
	for _, s := range selections {
		n += s.lines.Len()
	}
	return n
}
