package store

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

// A row is one object as the store has it, short of its body.
type row struct {
	objectType
	id int64
	// These are empty unless the search asks for them.
	*block.Entry
	facts *block.Facts
}

// A search finds rows among some blocks.
type search struct {
	selections             []selection
	withEntries, withFacts bool
	// Each of these, if set, makes a test that rows must pass. A test is used by
	// one goroutine, and may remember its last answer.
	entryTest func() func(*block.Entry) bool
	factsTest func() func(*block.Facts) bool
	// dense says that most rows will pass.
	dense bool
}

// gather converts the rows that s finds, on all cores, and keeps their order.
// It calls newConverter once for each goroutine.
func gather[T any](
	ctx context.Context, q sqlfile.Querier, s search, newConverter func() func(row) (T, error),
) ([]T, error) {
	reads := slices.Collect(slices.Chunk(s.selections, sqlfile.ValuesPerRead))
	parts := make([][]T, len(reads))
	var all []T
	const believed = 1 << 20 // of a directory, which a stranger may have written
	if n := countObjects(s.selections); s.dense && n <= believed {
		all = make([]T, 0, n)
		at := 0
		for i, read := range reads {
			n := countObjects(read)
			parts[i], at = all[at:at:at+n], at+n
		}
	}
	err := shareOut(ctx, len(reads), func(ctx context.Context, next func() (int, bool)) error {
		f, convert := finder{search: s, q: q}, newConverter()
		for i, more := next(); more; i, more = next() {
			blocks, found, err := f.find(ctx, reads[i])
			if err != nil {
				return err
			}
			parts[i] = slices.Grow(parts[i], found)
			err = f.eachRow(blocks, func(r row) error {
				converted, err := convert(r)
				parts[i] = append(parts[i], converted)
				return err
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if all == nil {
		return slices.Concat(parts...), nil
	}
	for _, part := range parts {
		all = append(all, part...) // This only closes the gaps.
	}
	return all, nil
}

// shareOut runs a worker on each core. Between them, their calls of next give
// each number below jobs once, unless one of them fails.
func shareOut(ctx context.Context, jobs int, worker func(ctx context.Context, next func() (int, bool)) error) error {
	var taken atomic.Int64
	next := func() (int, bool) {
		job := int(taken.Add(1)) - 1
		return job, job < jobs
	}
	var workers errgroup.Group
	for range min(jobs, runtime.GOMAXPROCS(0)) {
		workers.Go(func() error {
			err := worker(ctx, next)
			if err != nil {
				taken.Store(int64(jobs))
			}
			return err
		})
	}
	return workers.Wait()
}

// A finder is one goroutine's share of a search.
type finder struct {
	search
	q sqlfile.Querier
	// These hold the block that was last decoded.
	entries block.Entries
	facts   block.AllFacts
}

// An openBlock is a selection with the parts that have been read so far.
type openBlock struct {
	selection
	entries, facts string
}

// find returns the blocks that have rows which pass, and how many do.
func (f *finder) find(ctx context.Context, selections []selection) (blocks []openBlock, found int, err error) {
	blocks = make([]openBlock, len(selections))
	for i, s := range selections {
		blocks[i].selection = s
	}
	// The part that is tested comes first, and may spare reading the other.
	var steps []func(context.Context, []openBlock) error
	if f.withEntries {
		steps = append(steps, f.openEntries)
	}
	if f.withFacts {
		steps = append(steps, f.openFacts)
	}
	if f.factsTest != nil {
		slices.Reverse(steps)
	}
	for _, step := range steps {
		if err := step(ctx, blocks); err != nil {
			return nil, 0, err
		}
		blocks = slices.DeleteFunc(blocks, func(b openBlock) bool { return b.lines.Len() == 0 })
	}
	for _, b := range blocks {
		found += b.lines.Len()
	}
	return blocks, found, nil
}

func (f *finder) eachRow(blocks []openBlock, visit func(row) error) error {
	for i := range blocks {
		b := &blocks[i]
		if err := cmp.Or(f.decodeEntries(b), f.decodeFacts(b)); err != nil {
			return err
		}
		for line := range b.lines.All() {
			if err := visit(row{b.objectType, joinID(b.block, line), &f.entries[line], &f.facts[line]}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *finder) openEntries(ctx context.Context, blocks []openBlock) error {
	return f.open(ctx, sqlfile.Entries, blocks, func(b *openBlock, data string) error {
		if b.entries = data; f.entryTest == nil {
			return nil
		}
		err := f.decodeEntries(b)
		narrow(&b.lines, f.entries[:], f.entryTest())
		return err
	})
}

func (f *finder) openFacts(ctx context.Context, blocks []openBlock) error {
	return f.open(ctx, sqlfile.Facts, blocks, func(b *openBlock, data string) error {
		if b.facts = data; !block.FactsAreCurrent(data) {
			// Another version of cmt wrote them. The file is left alone.
			derived, err := deriveFacts(ctx, f.q, b.block)
			if err != nil {
				return err
			}
			b.facts = string(derived)
		}
		if f.factsTest == nil {
			return nil
		}
		err := f.decodeFacts(b)
		narrow(&b.lines, f.facts[:], f.factsTest())
		return err
	})
}

// open reads one part of each block.
func (f *finder) open(
	ctx context.Context, part sqlfile.Table, blocks []openBlock, take func(*openBlock, string) error,
) error {
	ids := make([]int64, len(blocks))
	for i, b := range blocks {
		ids[i] = b.block
	}
	data := make([]string, len(blocks))
	err := part.Each(ctx, f.q, ids, func(i int, value block.Sealed) (err error) {
		data[i], err = value.Text()
		return err
	})
	for i := 0; i < len(blocks) && err == nil; i++ {
		err = take(&blocks[i], data[i])
	}
	return err
}

func (f *finder) decodeEntries(b *openBlock) error {
	if !f.withEntries {
		return nil
	}
	if err := f.entries.Decode(b.entries, b.lines); err != nil {
		return sqlfile.Entries.Damaged(b.block, err)
	}
	return nil
}

func (f *finder) decodeFacts(b *openBlock) error {
	if !f.withFacts {
		return nil
	}
	if err := f.facts.Decode(b.facts, b.lines); err != nil {
		return sqlfile.Facts.Damaged(b.block, err)
	}
	return nil
}

func narrow[T any](lines *block.Lines, all []T, passes func(*T) bool) {
	for line := range lines.All() {
		if !passes(&all[line]) {
			lines.Remove(line)
		}
	}
}
