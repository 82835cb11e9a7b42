package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"

	"cmt/snapshot"
	"cmt/store/internal/block"
	"cmt/store/internal/match"
	"cmt/store/internal/sqlfile"
)

// Pods implements [snapshot.Reader].
func (s *Snapshot) Pods(ctx context.Context, q snapshot.Query, where fields.Selector) ([]snapshot.Pod, error) {
	search, err := s.searchForPods(ctx, q)
	if err != nil {
		return nil, s.vouch(ctx, err)
	}
	if where != nil && !where.Empty() {
		for _, r := range where.Requirements() {
			if !snapshot.PodFields(snapshot.PodFacts{}).Has(r.Field) {
				return nil, fmt.Errorf("pods are not indexed by %s", r.Field)
			}
		}
		search.dense, search.factsTest = false, func() func(*block.Facts) bool {
			return func(f *block.Facts) bool { return where.Matches((*podFields)(f)) }
		}
	}
	server := s.Manifest().Cluster.Version
	states := sharedJSON[snapshot.PodState]{adjust: func(state *snapshot.PodState) { state.AsShownBy(server) }}
	var demands sharedJSON[snapshot.Demand]
	pods, err := gather(ctx, s.db, search, func() func(row) (snapshot.Pod, error) {
		kept := new(arena)
		entryOf, phaseOf := entryConverter(), match.Remembering(kept.copy)
		stateOf, demandOf := match.Remembering(states.parse), match.Remembering(demands.parse)
		return func(r row) (snapshot.Pod, error) {
			entry, err := entryOf(r)
			f := r.facts
			p := snapshot.Pod{Entry: entry, PodFacts: snapshot.PodFacts{
				Node: kept.copy(f.Node), IP: kept.copy(f.IP), Phase: corev1.PodPhase(phaseOf(f.Phase)),
				LastRestart: f.LastRestart.UTC(),
				PodState:    stateOf(f.State), Demand: demandOf(f.Demand),
			}}
			return p, cmp.Or(err, r.checkParsed(p.PodState != nil && p.Demand != nil))
		}
	})
	sortByRef(pods, func(p *snapshot.Pod) *snapshot.Ref { return &p.Ref })
	return pods, s.vouch(ctx, err)
}

// PodUsages implements [snapshot.Reader].
func (s *Snapshot) PodUsages(ctx context.Context) ([]snapshot.PodUsage, error) {
	search, err := s.searchForPods(ctx, snapshot.Query{})
	if err != nil {
		return nil, s.vouch(ctx, err)
	}
	search.withEntries, search.factsTest = false, func() func(*block.Facts) bool {
		return func(f *block.Facts) bool { return !snapshot.PodFacts{Phase: corev1.PodPhase(f.Phase)}.Finished() }
	}
	var demands sharedJSON[snapshot.Demand]
	usages, err := gather(ctx, s.db, search, func() func(row) (snapshot.PodUsage, error) {
		demandOf := match.Remembering(demands.parse)
		return func(r row) (snapshot.PodUsage, error) {
			t := snapshot.PodUsage{Node: r.facts.Node, Namespace: r.facts.Namespace, Demand: demandOf(r.facts.Demand)}
			return t, r.checkParsed(t.Demand != nil)
		}
	})
	return usages, s.vouch(ctx, err)
}

func (s *Snapshot) searchForPods(ctx context.Context, q snapshot.Query) (search, error) {
	q.Kind = snapshot.PodKind
	search, err := s.searchFor(ctx, q)
	search.withFacts = true
	return search, err
}

// podFields gives [snapshot.PodFields] without making a map.
type podFields block.Facts

func (f *podFields) Has(field string) bool { return snapshot.PodFields(snapshot.PodFacts{}).Has(field) }

func (f *podFields) Get(field string) string {
	switch field {
	case "spec.nodeName":
		return f.Node
	case "status.phase":
		return f.Phase
	case "status.podIP":
		return f.IP
	}
	return ""
}

// sharedJSON gives the same pointer for the same text, or nil if that is not JSON.
type sharedJSON[T any] struct {
	memo[string, *T]
	// adjust, if set, is given each value before it is shared.
	adjust func(*T)
}

func (s *sharedJSON[T]) parse(text string) *T {
	value, _ := s.get(text, func() (*T, error) {
		if !jsontext.Value(text).IsValid(snapshot.Tolerant) {
			return nil, nil
		}
		value := snapshot.Decode[T](snapshot.Object{JSON: []byte(text)})
		if s.adjust != nil {
			s.adjust(value)
		}
		return value, nil
	})
	return value
}

func (r row) checkParsed(parsed bool) error {
	if blockID, _ := splitID(r.id); !parsed {
		return sqlfile.Facts.Damaged(blockID, errors.New("not JSON"))
	}
	return nil
}
