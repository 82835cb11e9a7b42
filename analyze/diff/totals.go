package diff

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/resources"
	"cmt/snapshot"
)

// totals returns the sums that moved. A sum over objects that could not all be
// compared would seem to move with them, and is left out.
func (c *comparison) totals(ctx context.Context) (totals []Total, _ error) {
	pods := c.mayHaveMoved(snapshot.PodKind)
	nodes := c.mayHaveMoved(snapshot.NodeKind) && c.Labels == nil
	if !pods && !nodes || c.Name != "" {
		return nil, nil
	}
	var sums [2]resources.Sums
	var g errgroup.Group
	for i, s := range []*side{c.before, c.after} {
		g.Go(func() error {
			report, err := resources.Sum(ctx, s.Reader, resources.Options{Namespaces: c.Namespaces, PodLabels: c.Labels})
			if err == nil {
				sums[i] = report.Total
			}
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	if nodes {
		totals = append(totals, moved("capacity", sums[0].Capacity, sums[1].Capacity), moved("allocatable", sums[0].Allocatable, sums[1].Allocatable))
	}
	if pods {
		totals = append(totals, moved("requests", sums[0].Requests, sums[1].Requests), moved("limits", sums[0].Limits, sums[1].Limits))
	}
	return slices.DeleteFunc(totals, func(t Total) bool { return len(t.After) == 0 }), nil
}

func (c *comparison) mayHaveMoved(kind schema.GroupKind) bool {
	pairs := c.where(func(p *pair) bool { return p.key.kind == kind && (c.selects(p.before) || c.selects(p.after)) })
	return slices.ContainsFunc(pairs, func(p *pair) bool { return p.Action != "" || kind == snapshot.PodKind }) &&
		!slices.ContainsFunc(pairs, func(p *pair) bool { return p.Action == "" && !p.onBothSides() })
}

func moved(of string, before, after resources.Amounts) Total {
	t := Total{Of: of, Before: resources.Amounts{}, After: resources.Amounts{}}
	for _, amounts := range []resources.Amounts{before, after} {
		for name := range amounts {
			if was := before[name]; was.Cmp(after[name]) != 0 {
				t.Before[name], t.After[name] = was, after[name]
			}
		}
	}
	return t
}
