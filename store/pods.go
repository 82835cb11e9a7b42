package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/selection"

	"cmt/snapshot"
	"cmt/snapshot/pod"
)

// podColumns maps each of [snapshot.PodFields] to its column.
var podColumns = map[string]string{"spec.nodeName": "p.node", "status.phase": "p.phase", "status.podIP": "p.ip"}

// Pods implements [snapshot.Reader].
func (s *Snapshot) Pods(ctx context.Context, q snapshot.Query, where fields.Selector) ([]snapshot.Pod, error) {
	q.Kind = snapshot.PodKind
	if where == nil {
		where = fields.Everything()
	}
	for _, r := range where.Requirements() {
		if podColumns[r.Field] == "" {
			return nil, fmt.Errorf("pods are not indexed by %s", r.Field)
		}
	}
	current, err := derivedIsCurrent(ctx, s.db)
	if err != nil {
		return nil, s.db.explain(err)
	}
	if !current {
		return s.derivePods(ctx, q, where)
	}
	pods, err := s.storedPods(ctx, q, where)
	if err == nil && where.Empty() {
		err = s.checkCount(q, len(pods))
	}
	slices.SortFunc(pods, func(a, b snapshot.Pod) int { return snapshot.CompareRefs(a.Ref, b.Ref) })
	return pods, s.vouch(ctx, err)
}

// storedPod holds the columns of table pod.
type storedPod struct {
	node, phase, ip string
	lastRestart     sql.NullInt64
	state, demand   int64
}

func (s *Snapshot) storedPods(ctx context.Context, q snapshot.Query, where fields.Selector) ([]snapshot.Pod, error) {
	query, err := s.selecting(ctx,
		entryColumns+", p.node, p.phase, p.ip, p.last_restart, p.state, p.demand FROM version v JOIN pod p ON p.id = v.id", q)
	if err != nil {
		return nil, err
	}
	for _, r := range where.Requirements() {
		operator := " = ?"
		if r.Operator == selection.NotEquals {
			operator = " != ?"
		}
		query.and(podColumns[r.Field]+operator, r.Value)
	}
	room := 0
	if where.Empty() {
		room = s.room(q)
	}
	stored := make([]storedPod, 0, room)
	var p storedPod
	rows, err := s.scan(ctx, query, room, func() { stored = append(stored, p) },
		&p.node, &p.phase, &p.ip, &p.lastRestart, &p.state, &p.demand)
	if err != nil {
		return nil, err
	}
	states, err := lookUp(ctx, s.db, "pod_state", stored, func(p *storedPod) int64 { return p.state }, parseJSON[snapshot.PodState])
	if err != nil {
		return nil, err
	}
	demands, err := lookUp(ctx, s.db, "pod_demand", stored, func(p *storedPod) int64 { return p.demand }, parseJSON[snapshot.Demand])
	if err != nil {
		return nil, err
	}
	pods := make([]snapshot.Pod, len(stored))
	for i, p := range stored {
		pods[i].PodFacts = snapshot.PodFacts{
			Node: p.node, Phase: corev1.PodPhase(p.phase), IP: p.ip, LastRestart: fromUnix(p.lastRestart),
			PodState: states[p.state], Demand: demands[p.demand],
		}
	}
	return pods, s.resolve(ctx, rows, func(i int) *snapshot.Entry { return &pods[i].Entry })
}

func parseJSON[T any](text string) (*T, error) {
	if !jsontext.Value(text).IsValid(snapshot.Tolerant) {
		return nil, errors.New("not JSON")
	}
	return snapshot.Decode[T](snapshot.Object{JSON: []byte(text)}), nil
}

// derivePods answers from the pods' bodies, in memory, for a file whose
// derived tables are another version's. The file itself is left alone.
func (s *Snapshot) derivePods(ctx context.Context, q snapshot.Query, where fields.Selector) ([]snapshot.Pod, error) {
	entries, err := s.List(ctx, q)
	if err != nil {
		return nil, err
	}
	var pods []snapshot.Pod
	next := 0
	for o, err := range s.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		if facts := pod.Facts(o); where.Matches(snapshot.PodFields(facts)) {
			pods = append(pods, snapshot.Pod{Entry: entries[next], PodFacts: facts})
		}
		next++
	}
	return pods, nil
}
