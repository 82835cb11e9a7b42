package sqlview

import (
	"context"
	"database/sql"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"cmt/snapshot"
	"cmt/snapshot/event"
)

func eachEntry(ctx context.Context, r snapshot.Reader, visit func(snapshot.Entry)) error {
	for _, kind := range r.Manifest().Kinds {
		entries, err := r.List(ctx, snapshot.Query{Kind: kind.GroupKind()})
		if err != nil {
			return err
		}
		for _, e := range entries {
			visit(e)
		}
	}
	return nil
}

func eachObject(
	ctx context.Context, r snapshot.Reader, kind schema.GroupKind, detail snapshot.Detail,
	visit func(snapshot.Entry, snapshot.Object),
) error {
	entries, err := r.List(ctx, snapshot.Query{Kind: kind})
	if err != nil {
		return err
	}
	for o, err := range r.Load(ctx, entries, detail) {
		if err != nil {
			return err
		}
		visit(entries[0], o)
		entries = entries[1:]
	}
	return nil
}

func objectValues(e snapshot.Entry) []any {
	return []any{
		e.ID, e.APIVersion, e.GroupKind().Group, e.Kind, text(e.Namespace), e.Name, text(string(e.UID)),
		timestamp(e.Created), asJSON(e.Labels.Set()),
	}
}

// asJSON is for maps of text and numbers, which always encode.
func asJSON[K ~string, V any](v map[K]V) string {
	data, _ := json.Marshal(v, snapshot.Tolerant, json.Deterministic(true))
	return string(data)
}

// units is NULL for a resource that list lacks.
func units(list corev1.ResourceList, name corev1.ResourceName) sql.NullInt64 {
	quantity, listed := list[name]
	n := snapshot.Units(name, quantity)
	return sql.NullInt64{Int64: n.Int64(), Valid: listed && n.IsInt64()}
}

func cpuAndMemory(list corev1.ResourceList) []any {
	return []any{units(list, corev1.ResourceCPU), units(list, corev1.ResourceMemory)}
}

func quantities(object gjson.Result) corev1.ResourceList {
	list, _ := snapshot.Quantities(object, "")
	return list
}

func fillPods(ctx context.Context, src snapshot.Series, add addRow) error {
	pods, err := src.Pods(ctx, snapshot.Query{}, nil)
	demands := map[*snapshot.Demand][]any{}
	for _, p := range pods {
		if demands[p.Demand] == nil {
			demands[p.Demand] = slices.Concat(cpuAndMemory(p.Requests), cpuAndMemory(p.Limits),
				[]any{asJSON(snapshot.InUnits(p.Requests)), asJSON(snapshot.InUnits(p.Limits))})
		}
		add(append([]any{
			p.ID, text(p.Namespace), p.Name, text(p.Node), text(string(p.Phase)), text(p.Status), p.Ready,
			p.ReadyContainers, p.Containers, p.Restarts, text(p.IP), timestamp(p.Created), p.Terminating,
		}, demands[p.Demand]...)...)
	}
	return err
}

func fillContainers(ctx context.Context, src snapshot.Series, add addRow) error {
	return eachObject(ctx, src, snapshot.PodKind, snapshot.Lean, func(e snapshot.Entry, o snapshot.Object) {
		spec, status := o.Get("spec"), o.Get("status")
		for _, list := range []struct{ field, typ string }{
			{"initContainer", "init"}, {"container", "app"}, {"ephemeralContainer", "ephemeral"},
		} {
			statuses := map[string]gjson.Result{}
			for _, s := range status.Get(list.field + "Statuses").Array() {
				statuses[s.Get("name").Str] = s
			}
			for _, c := range spec.Get(list.field + "s").Array() {
				name, typ := c.Get("name").Str, list.typ
				if typ == "init" && c.Get("restartPolicy").Str == "Always" {
					typ = "sidecar"
				}
				add(slices.Concat([]any{e.ID, text(e.Namespace), e.Name, name, typ, text(c.Get("image").Str)},
					containerStatus(statuses[name]),
					cpuAndMemory(quantities(c.Get("resources.requests"))),
					cpuAndMemory(quantities(c.Get("resources.limits"))))...)
			}
		}
	})
}

func containerStatus(status gjson.Result) []any {
	var state string
	var details gjson.Result
	for key, value := range status.Get("state").ForEach {
		if value.IsObject() {
			state, details = key.Str, value
		}
	}
	exitCode := details.Get("exitCode")
	return []any{
		status.Get("ready").Bool(), status.Get("restartCount").Int(), text(state), text(details.Get("reason").Str),
		sql.NullInt64{Int64: exitCode.Int(), Valid: exitCode.Exists()},
	}
}

func fillNodes(ctx context.Context, src snapshot.Series, add addRow) error {
	return eachObject(ctx, src, snapshot.NodeKind, snapshot.Lean, func(e snapshot.Entry, o snapshot.Object) {
		status := o.Get("status")
		readiness := snapshot.ReadinessOf(o.Conditions())
		ready := sql.NullBool{Bool: readiness == snapshot.NodeReady, Valid: readiness != snapshot.NodeUnreported}
		allocatable := quantities(status.Get("allocatable"))
		add(slices.Concat(
			[]any{
				e.ID, e.Name, ready, o.Get("spec.unschedulable").Bool(),
				text(status.Get("nodeInfo.kubeletVersion").Str),
				text(status.Get(`addresses.#(type=="InternalIP").address`).Str), timestamp(e.Created),
			},
			cpuAndMemory(quantities(status.Get("capacity"))), cpuAndMemory(allocatable),
			[]any{units(allocatable, corev1.ResourcePods)})...)
	})
}

func fillLabels(ctx context.Context, src snapshot.Series, add addRow) error {
	return eachEntry(ctx, src, func(e snapshot.Entry) {
		for key, value := range e.Labels.All() {
			add(e.ID, e.Kind, text(e.Namespace), e.Name, key, value)
		}
	})
}

func fillOwners(ctx context.Context, src snapshot.Series, add addRow) error {
	return eachEntry(ctx, src, func(e snapshot.Entry) {
		for _, owner := range e.Owners {
			add(e.ID, e.Kind, text(e.Namespace), e.Name,
				owner.APIVersion, owner.Kind, owner.Name, text(string(owner.UID)), ptr.Deref(owner.Controller, false))
		}
	})
}

func fillEvents(ctx context.Context, src snapshot.Series, add addRow) error {
	return eachObject(ctx, src, snapshot.EventKind, snapshot.Lean, func(e snapshot.Entry, o snapshot.Object) {
		facts := event.Read(o)
		add(e.ID, text(e.Namespace), e.Name, text(facts.Type), text(facts.Reason), text(facts.Message),
			text(facts.About.Kind), text(facts.About.Name), text(facts.Source), facts.Count,
			timestamp(facts.FirstSeen), timestamp(facts.LastSeen))
	})
}

func fillCoverage(_ context.Context, src snapshot.Series, add addRow) error {
	for _, l := range src.Manifest().Coverage {
		add(l.Group, text(l.Kind), text(l.Resource), text(l.Namespace), string(l.State), text(l.Reason), l.Presumed)
	}
	return nil
}

func fillSnapshots(ctx context.Context, src snapshot.Series, add addRow) error {
	history, err := src.History(ctx)
	for _, meta := range history {
		add(meta.Number, text(meta.Name), timestamp(meta.CapturedAt), meta.Selected)
	}
	return err
}
