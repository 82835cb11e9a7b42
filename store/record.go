package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"cmt/snapshot"
	"cmt/store/internal/sqlfile"
)

// A storedManifest is a manifest as a database holds it.
type storedManifest struct {
	*snapshot.Manifest
	// AddedAt is when the snapshot came into this database, and so is no part of
	// the snapshot itself. The first release did not record it.
	AddedAt time.Time `json:"addedAt,omitzero"`
	// Unmixed says that all earlier snapshots are redacted if this one is, and
	// otherwise none. No later change to the database can make that untrue.
	Unmixed bool `json:"unmixed,omitzero"`
}

// A record is the little that is needed of every snapshot of a database at once.
// If the manifest is damaged, it has only its Meta.
type record struct {
	snapshot.Meta
	damaged      bool
	redacted     bool
	unmixed      bool
	timeInferred bool
	// addedBy is when it was added or, if that is not recorded, when the next one
	// was that records it. It is zero if none does.
	addedBy time.Time
}

type records []record

func readRecord(ctx context.Context, q sqlfile.Querier, meta snapshot.Meta) (record, error) {
	var m struct {
		TimeInferred bool      `json:"timeInferred"`
		Redaction    *struct{} `json:"redaction"`
		AddedAt      time.Time `json:"addedAt"`
		Unmixed      bool      `json:"unmixed"`
	}
	err := sqlfile.Manifests.Decode(ctx, q, meta.Number, func(data string) error { return decodeManifest(data, &m) })
	if _, isDamage := errors.AsType[sqlfile.DamageError](err); isDamage {
		return record{Meta: meta, damaged: true}, nil
	}
	return record{
		Meta: meta, redacted: m.Redaction != nil, unmixed: m.Unmixed,
		timeInferred: m.TimeInferred, addedBy: m.AddedAt,
	}, err
}

func readRecords(ctx context.Context, q sqlfile.Querier, all history) (records, error) {
	list := make(records, len(all))
	var addedBy time.Time
	for i, meta := range slices.Backward(all) {
		r, err := readRecord(ctx, q, meta)
		if err != nil {
			return nil, err
		}
		if !r.damaged {
			addedBy = cmp.Or(r.addedBy, addedBy)
			r.addedBy = addedBy
		}
		list[i] = r
	}
	return list, nil
}

// readRedactions returns records that tell only which snapshots are redacted.
// As a rule, the last manifest answers for all.
func readRedactions(ctx context.Context, q sqlfile.Querier, all history) (records, error) {
	list := make(records, len(all))
	var r record
	for i, meta := range slices.Backward(all) {
		if !r.unmixed {
			var err error
			if r, err = readRecord(ctx, q, meta); err != nil {
				return nil, err
			}
		}
		list[i] = record{Meta: meta, damaged: r.damaged, redacted: r.redacted}
	}
	return list, nil
}

// areAll reports whether every snapshot is known to be redacted, or every one not to be.
func (all records) areAll(redacted bool) bool {
	return !slices.ContainsFunc(all, func(r record) bool { return r.damaged || r.redacted != redacted })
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
	all, err := readRedactions(ctx, s.db, s.index.root.history)
	return all.unredacted(), s.vouch(ctx, err)
}
