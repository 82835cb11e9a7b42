package resources

import (
	"context"
	"iter"
	"math/big"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/pod"
)

// An Explanation says how one of a pod's figures came about.
type Explanation struct {
	Pod snapshot.Ref
	// Side is "requests" or "limits".
	Side string
	pod.Derivation
}

func explain(ctx context.Context, r snapshot.Reader, chosen iter.Seq[*snapshot.Pod]) ([]Explanation, error) {
	var entries []snapshot.Entry
	for p := range chosen {
		entries = append(entries, p.Entry)
	}
	explanations := []Explanation{}
	for o, err := range r.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		requests, limits := pod.Explain(o)
		for _, d := range requests {
			explanations = append(explanations, Explanation{o.Ref, "requests", d})
		}
		for _, d := range limits {
			explanations = append(explanations, Explanation{o.Ref, "limits", d})
		}
	}
	return explanations, nil
}

// MarshalJSON gives amounts in the same units as [Amounts].
func (e Explanation) MarshalJSON() ([]byte, error) {
	type term struct {
		Source string   `json:"source"`
		Amount *big.Int `json:"amount"`
	}
	encoded := struct {
		Pod      snapshot.Ref        `json:"pod"`
		Side     string              `json:"side"`
		Resource corev1.ResourceName `json:"resource"`
		Amount   *big.Int            `json:"amount"`
		SetBy    []term              `json:"setBy"`
	}{Pod: e.Pod, Side: e.Side, Resource: e.Resource, Amount: snapshot.Units(e.Resource, e.Amount)}
	for _, t := range e.Terms {
		encoded.SetBy = append(encoded.SetBy, term{t.Source, snapshot.Units(e.Resource, t.Amount)})
	}
	return json.Marshal(encoded, snapshot.Tolerant)
}
