// Package installed lists the software that has been put on a cluster: Helm
// releases, operators and well-known add-ons, each with its version and health.
package installed

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/cluster"
	"cmt/analyze/health"
	"cmt/analyze/listing"
	"cmt/snapshot"
)

// A Type says how something was installed, or recognised.
type Type string

// The types. Their spelling is part of the JSON output.
const (
	HelmRelease     Type = "helm-release"
	OLMOperator     Type = "olm-operator"
	ClusterOperator Type = "cluster-operator"
	AddOn           Type = "add-on"
)

// An Item is one piece of software. What the snapshot does not show is left empty.
type Item struct {
	Type      Type   `json:"type"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Version is that of a release's chart. An add-on may have several, with commas between them.
	Version    string `json:"version,omitempty"`
	Chart      string `json:"chart,omitempty"`
	AppVersion string `json:"appVersion,omitempty"`
	// ChartFromLabels says that the chart is the one named by the release's objects, which may be a
	// subchart or that of an earlier revision.
	ChartFromLabels bool `json:"chartFromLabels,omitzero"`
	Revision        int  `json:"revision,omitzero"`
	// Status is Helm's or OLM's own word.
	Status  string   `json:"status,omitempty"`
	Channel string   `json:"channel,omitempty"`
	Images  []string `json:"images,omitempty"`
	health.Verdict
	// Objects are those that it was recognised and judged by.
	Objects []snapshot.Ref `json:"objects"`

	// parts are the objects whose health is also the item's.
	parts []listing.Item
}

// List returns what is installed in the namespaces, or with none, in the whole
// cluster. It is sorted by type, namespace and name.
func List(ctx context.Context, c *cluster.Cluster, namespaces []string) ([]Item, error) {
	s := &survey{Cluster: c, namespaces: namespaces}
	var items []Item
	for _, find := range []func(context.Context) ([]Item, error){s.releases, s.olm, s.openShift, s.addOns} {
		found, err := find(ctx)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(found, func(a, b Item) int {
			return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
		})
		items = append(items, found...)
	}
	return items, s.judge(ctx, items)
}

type survey struct {
	*cluster.Cluster
	namespaces []string
}

func (s *survey) wants(namespace string) bool {
	return len(s.namespaces) == 0 || slices.Contains(s.namespaces, namespace)
}

func (s *survey) list(ctx context.Context, kinds ...schema.GroupKind) ([]*snapshot.Entry, error) {
	var all []*snapshot.Entry
	for _, kind := range kinds {
		entries, err := s.List(ctx, snapshot.Query{Kind: kind, Namespaces: s.namespaces})
		if err != nil {
			return nil, err
		}
		all = append(all, snapshot.Pointers(entries)...)
	}
	return all, nil
}

// each shows visit the objects behind some entries, in their order.
func (s *survey) each(ctx context.Context, entries []*snapshot.Entry, visit func(int, snapshot.Object)) error {
	list := make([]snapshot.Entry, len(entries))
	for i, e := range entries {
		list[i] = *e
	}
	i := 0
	for o, err := range s.Load(ctx, list, snapshot.Lean) {
		if err != nil {
			return err
		}
		visit(i, o)
		i++
	}
	return nil
}

// eachOf is each for all objects of a kind.
func (s *survey) eachOf(
	ctx context.Context, kind schema.GroupKind, visit func(*snapshot.Entry, snapshot.Object),
) error {
	entries, err := s.list(ctx, kind)
	if err != nil {
		return err
	}
	return s.each(ctx, entries, func(i int, o snapshot.Object) { visit(entries[i], o) })
}

func (item *Item) addPart(part listing.Item) {
	item.parts = append(item.parts, part)
	item.Objects = append(item.Objects, part.Ref)
}

// judge asks for all verdicts at once, since that may take a run of triage.
func (s *survey) judge(ctx context.Context, items []Item) error {
	var parts []listing.Item
	for _, item := range items {
		parts = append(parts, item.parts...)
	}
	verdicts, err := s.Verdicts(ctx, parts)
	if err != nil {
		return err
	}
	for i := range items {
		n := len(items[i].parts)
		items[i].Verdict = combine(items[i].Verdict, verdicts[:n])
		verdicts = verdicts[n:]
	}
	return nil
}

// byUrgency has the status that speaks for the others first. A part that is
// paused or says nothing takes nothing from those that work.
var byUrgency = []health.Status{
	health.Degraded, health.Progressing, health.Healthy, health.Suspended, health.Unknown, "",
}

func urgency(v health.Verdict) int { return -slices.Index(byUrgency, v.Health) }

// combine gives the verdict on an item from its own, if it has one, and those on its parts.
func combine(own health.Verdict, parts []health.Item) health.Verdict {
	if len(parts) == 0 {
		return cmp.Or(own, health.Verdict{Health: health.Unknown, Message: "nothing that was captured shows its state"})
	}
	worst := slices.MaxFunc(parts, func(a, b health.Item) int { return urgency(a.Verdict) - urgency(b.Verdict) })
	if own.Health != health.Healthy && urgency(own) >= urgency(worst.Verdict) {
		return own
	}
	v := worst.Verdict
	alike := 0
	for _, part := range parts {
		if part.Health == v.Health {
			alike++
		}
	}
	switch name := strings.ToLower(worst.Object.Kind) + "/" + worst.Object.Name; {
	case isOperator(worst.Object.GroupKind()):
	case alike > 1:
		v.Message = fmt.Sprintf("%s: %s (and %d more)", name, v.Message, alike-1)
	default:
		v.Message = name + ": " + v.Message
	}
	return v
}
