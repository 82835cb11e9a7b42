package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"cmt/snapshot"
)

// A storedManifest is a manifest as a database holds it.
type storedManifest struct {
	*snapshot.Manifest
	// AddedAt is when the snapshot came into this database, and so is no part of
	// the snapshot itself. The first release did not record it.
	AddedAt time.Time `json:"addedAt,omitzero"`
}

// A record is the little that is needed of every snapshot of a database at once.
// If the manifest is damaged, it has only its Meta.
type record struct {
	snapshot.Meta
	damaged      bool
	redacted     bool
	timeInferred bool
	// addedBy is when it was added or, if that is not recorded, when the next one
	// was that records it. It is zero if none does.
	addedBy time.Time
}

type records []record

func readRecords(ctx context.Context, q querier, all history) (records, error) {
	list := make(records, len(all))
	var addedBy time.Time
	for i, moment := range slices.Backward(all) {
		var m struct {
			TimeInferred bool      `json:"timeInferred"`
			Redaction    *struct{} `json:"redaction"`
			AddedAt      time.Time `json:"addedAt"`
		}
		err := manifestTable.decode(ctx, q, moment.Number, func(data string) error { return decodeManifest(data, &m) })
		if _, isDamage := errors.AsType[damageError](err); isDamage {
			list[i] = record{Meta: moment, damaged: true}
			continue
		} else if err != nil {
			return nil, err
		}
		if !m.AddedAt.IsZero() {
			addedBy = m.AddedAt
		}
		list[i] = record{Meta: moment, redacted: m.Redaction != nil, timeInferred: m.TimeInferred, addedBy: addedBy}
	}
	return list, nil
}

// unredacted returns the numbers of the snapshots that hold plaintext.
func (all records) unredacted() []int64 {
	var numbers []int64
	for _, r := range all {
		if !r.redacted && !r.damaged {
			numbers = append(numbers, r.Number)
		}
	}
	return numbers
}

// Unredacted returns the numbers of all snapshots of s's source that were stored
// without redaction. Whoever has the file can read those, whichever one s is.
func (s *Snapshot) Unredacted(ctx context.Context) ([]int64, error) {
	all, err := readRecords(ctx, s.db, s.index.root.history)
	return all.unredacted(), s.vouch(ctx, err)
}
