package store

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"
)

// A digest is the first half of a SHA-256.
type digest [16]byte

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:])
}

// A dictionary gives each distinct value of one table an id, for writing.
type dictionary struct {
	selectAll string // id, kind, value
	insert    string // ?1 is the kind and ?2 the value
	ids       map[dictionaryKey]int64
	// last is what was last asked for. Neighbours mostly ask for the same.
	last struct {
		kind, id int64
		value    string
	}
}

type dictionaryKey struct {
	kind  int64
	value digest
}

// anyKind is the kind of the values in a dictionary that all kinds share.
const anyKind = 0

func sharedDictionary(table string) *dictionary {
	return &dictionary{
		selectAll: "SELECT id, 0, value FROM " + table,
		insert:    "INSERT INTO " + table + " (value) VALUES (?2)",
	}
}

func perKindDictionary(table string) *dictionary {
	return &dictionary{
		selectAll: "SELECT id, kind, value FROM " + table,
		insert:    "INSERT INTO " + table + " (kind, value) VALUES (?1, ?2)",
	}
}

func (d *dictionary) load(ctx context.Context, q querier) error {
	d.ids = map[dictionaryKey]int64{}
	var id, kind int64
	var value []byte
	return stmt(d.selectAll).each(ctx, q, func() error {
		d.ids[dictionaryKey{kind, digestOf(value)}] = id
		return nil
	}, &id, &kind, &value)
}

func (d *dictionary) id(tx *transaction, kind int64, value string) int64 {
	if d.last.id != 0 && kind == d.last.kind && value == d.last.value {
		return d.last.id
	}
	key := dictionaryKey{kind, digestOf([]byte(value))}
	id, known := d.ids[key]
	if !known {
		id = tx.write(d.insert, kind, value)
		d.ids[key] = id
	}
	d.last.kind, d.last.value, d.last.id = kind, value, id
	return id
}

// lookUp reads the values that rows refer to in a dictionary's table, parsing
// each once however many rows share it.
func lookUp[R, V any](ctx context.Context, q querier, table string, rows []R,
	ref func(*R) int64, parse func(string) (V, error),
) (map[int64]V, error) {
	wanted := map[int64]bool{}
	for i := range rows {
		if i == 0 || ref(&rows[i]) != ref(&rows[i-1]) {
			wanted[ref(&rows[i])] = true
		}
	}
	values := make(map[int64]V, len(wanted))
	var id int64
	var text string
	s := stmt("SELECT id, value FROM "+table+" WHERE id"+inList, idList(slices.Sorted(maps.Keys(wanted))))
	err := s.each(ctx, q, func() (err error) {
		if values[id], err = parse(text); err != nil {
			return damaged("%s %d: %v", table, id, err)
		}
		return nil
	}, &id, &text)
	if err == nil && len(values) != len(wanted) {
		err = damaged("rows are missing from table %s", table)
	}
	return values, err
}
