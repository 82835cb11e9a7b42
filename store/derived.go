package store

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"

	"github.com/go-json-experiment/json"

	"cmt/snapshot"
	"cmt/snapshot/pod"
)

// derivedVersion must change whenever derived.sql or the results of pod.Facts
// do. Unlike formatVersion, it needs no migration.
const derivedVersion = "1"

const derivedVersionKey = "derived_version"

//go:embed derived.sql
var derivedSQL string

func derivedIsCurrent(ctx context.Context, q querier) (bool, error) {
	version, err := readMeta(ctx, q, derivedVersionKey)
	return version == derivedVersion, err
}

// resetDerived replaces the derived tables with this cmt's, empty.
func resetDerived(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, derivedSQL); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, writeMeta, derivedVersionKey, derivedVersion)
	return err
}

// refreshDerived rebuilds derived tables that another version of cmt wrote.
func refreshDerived(ctx context.Context, tx *transaction) error {
	if current, err := derivedIsCurrent(ctx, tx); current || err != nil {
		return err
	}
	if err := resetDerived(ctx, tx.Tx); err != nil {
		return err
	}
	ids, err := column[int64](ctx, tx, stmt(
		"SELECT id FROM version WHERE kind IN (SELECT id FROM kind WHERE kind = 'Pod' AND api_version NOT LIKE '%/%') ORDER BY id"))
	if err != nil {
		return err
	}
	pods, err := newPodInserter(ctx, tx)
	if err != nil {
		return err
	}
	bodies := newLoader(tx, new(inflater), ids, snapshot.Lean)
	var rows podRows
	for i, id := range ids {
		body, err := bodies.load(ctx, i)
		if err != nil {
			return err
		}
		pods.insert(id, rows.of(snapshot.Object{JSON: body}))
	}
	return tx.err
}

// A podRow is a pod's facts, with the shared parts encoded.
type podRow struct {
	snapshot.PodFacts
	state, demand string
}

// podRows makes the rows of one pod after another, and encodes only what
// differs from the pod before.
type podRows struct {
	facts pod.Sequence
	last  podRow
}

func (r *podRows) of(o snapshot.Object) *podRow {
	row := r.last
	row.PodFacts = r.facts.Facts(o)
	// These types hold only strings, numbers and quantities, which always encode.
	if r.last.PodState == nil || *row.PodState != *r.last.PodState {
		state, _ := json.Marshal(row.PodState, snapshot.Tolerant)
		row.state = string(state)
	}
	if row.Demand != r.last.Demand {
		demand, _ := json.Marshal(row.Demand, snapshot.Tolerant, json.Deterministic(true))
		row.demand = string(demand)
	}
	r.last = row
	return &row
}

type podInserter struct {
	tx              *transaction
	states, demands *dictionary
}

func newPodInserter(ctx context.Context, tx *transaction) (*podInserter, error) {
	in := &podInserter{tx: tx, states: sharedDictionary("pod_state"), demands: sharedDictionary("pod_demand")}
	return in, errors.Join(in.states.load(ctx, tx), in.demands.load(ctx, tx))
}

func (in *podInserter) insert(id int64, p *podRow) {
	in.tx.write("INSERT INTO pod (id, node, phase, ip, last_restart, state, demand) VALUES (?, ?, ?, ?, ?, ?, ?)",
		id, p.Node, string(p.Phase), p.IP, toUnix(p.LastRestart),
		in.states.id(in.tx, anyKind, p.state), in.demands.id(in.tx, anyKind, p.demand))
}
