package store

import (
	"context"

	"github.com/go-json-experiment/json"

	"cmt/snapshot"
	"cmt/snapshot/pod"
	"cmt/store/internal/block"
	"cmt/store/internal/sqlfile"
)

// A podEncoder derives the facts of one pod after another, and encodes only
// what differs from the pod before.
type podEncoder struct {
	sequence pod.Sequence
	last     snapshot.PodFacts
	encoded  block.Facts
}

func (e *podEncoder) facts(o snapshot.Object) block.Facts {
	f := e.sequence.Facts(o)
	encoded := block.Facts{
		Namespace: o.Namespace, Node: f.Node, Phase: string(f.Phase), IP: f.IP,
		LastRestart: block.TimeOf(f.LastRestart), State: e.encoded.State, Demand: e.encoded.Demand,
	}
	// These types hold only strings, numbers and quantities, which always encode.
	if e.last.PodState == nil || *f.PodState != *e.last.PodState {
		state, _ := json.Marshal(f.PodState, snapshot.Tolerant)
		encoded.State = string(state)
	}
	if f.Demand != e.last.Demand {
		demand, _ := json.Marshal(f.Demand, snapshot.Tolerant, json.Deterministic(true))
		encoded.Demand = string(demand)
	}
	e.last, e.encoded = f, encoded
	return encoded
}

// deriveFacts encodes the facts of a block of pods from their bodies.
func deriveFacts(ctx context.Context, q sqlfile.Querier, blockID int64) ([]byte, error) {
	var bodies half
	if err := bodies.read(ctx, q, sqlfile.Bodies, blockID); err != nil {
		return nil, err
	}
	var pods podEncoder
	facts := make([]block.Facts, len(bodies.lines))
	for line, body := range bodies.lines {
		if len(body) > 0 {
			o := snapshot.Object{JSON: body}
			o.Namespace = o.Get("metadata.namespace").String()
			facts[line] = pods.facts(o)
		}
	}
	return block.EncodeFacts(facts), nil
}

// refreshFacts replaces facts that another version of cmt wrote. Every write
// does, so those of one block speak for all.
func (e *edit) refreshFacts(ctx context.Context) error {
	var ids []int64
	for t, d := range e.directories {
		if t.groupKind() == snapshot.PodKind {
			ids = append(ids, blockIDs(d.choose(t, func(s *blockInfo) block.Lines { return s.lines }))...)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var current bool
	err := sqlfile.Facts.Decode(ctx, e.tx, ids[0], func(data string) error {
		current = block.FactsAreCurrent(data)
		return nil
	})
	if current || err != nil {
		return err
	}
	for _, id := range ids {
		if err := e.putFacts(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

func (e *edit) putFacts(ctx context.Context, blockID int64) error {
	facts, err := deriveFacts(ctx, e.tx, blockID)
	if err == nil {
		e.tx.Put(sqlfile.Facts, blockID, block.Seal(facts))
	}
	return e.tx.Failure(err)
}
