package scheduling

import (
	"bytes"
	"context"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"
	resourcehelper "k8s.io/component-helpers/resource"

	"cmt/snapshot"
)

// A resident is a pod that holds room on a node.
type resident struct {
	types.NamespacedName
	labels      labels.Set
	owners      []metav1.OwnerReference
	terminating bool
	// node is nil once the pod has been removed.
	node     *node
	requests amounts
	ports    []hostPort
	claims   []string
}

// residents holds the pods of all nodes, with indexes that grow as pods are placed.
type residents struct {
	byNamespace map[string][]*resident
	// byLabel is filled for a namespace and key when a selector first names them.
	byLabel   map[string]map[string]map[string][]*resident
	byClaim   map[types.NamespacedName][]*resident
	repellers repellers
}

// readResidents takes all it can from the index of pods. The few pods whose
// bodies matter are found by a search for bytes, and only they are parsed.
func (c *Cluster) readResidents(ctx context.Context) error {
	if c.residents != nil {
		return nil
	}
	all, err := c.r.Pods(ctx, snapshot.Query{}, nil)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(p snapshot.Pod) bool { return p.Finished() || c.byName[p.Node] == nil })
	entries, found := make([]snapshot.Entry, len(all)), make([]resident, len(all))
	requests := map[*snapshot.Demand]amounts{}
	for i, p := range all {
		if requests[p.Demand] == nil {
			requests[p.Demand] = amountsOf(p.Requests)
		}
		entries[i] = p.Entry
		found[i] = resident{
			NamespacedName: types.NamespacedName{Namespace: p.Namespace, Name: p.Name}, labels: p.Labels, owners: p.Owners,
			terminating: p.Terminating, node: c.byName[p.Node], requests: requests[p.Demand],
		}
	}
	rs := &residents{
		byNamespace: map[string][]*resident{}, byLabel: map[string]map[string]map[string][]*resident{},
		byClaim: map[types.NamespacedName][]*resident{}, repellers: newRepellers(),
	}
	i := 0
	for o, err := range c.r.Load(ctx, entries, snapshot.Lean) {
		if err != nil {
			return err
		}
		rs.skim(&found[i], o)
		i++
	}
	c.residents = rs
	for i := range found {
		c.settle(&found[i])
	}
	return nil
}

// skim reads from a pod's body what the index lacks. The needles begin with
// rare bytes, which makes the search several times faster.
func (rs *residents) skim(r *resident, o snapshot.Object) {
	has := func(needle string) bool { return bytes.Contains(o.JSON, []byte(needle)) }
	if has(`Network":true`) || has(`hostPort"`) {
		r.ports = hostPorts(&snapshot.Decode[corev1.Pod](o).Spec)
	}
	if has(`VolumeClaim"`) || has(`ClaimTemplate"`) {
		for _, v := range o.Get("spec.volumes").Array() {
			if name := v.Get("persistentVolumeClaim.claimName").Str; name != "" {
				r.claims = append(r.claims, name)
			} else if v.Get("ephemeral").IsObject() {
				r.claims = append(r.claims, r.Name+"-"+v.Get("name").Str)
			}
		}
	}
	if has(`AntiAffinity"`) {
		for _, term := range o.Get("spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution").Array() {
			rs.repellers.add(r, term.Raw)
		}
	}
	// In mid-resize a pod holds the larger of what it has and what it wants.
	if has(`PodResize`) || has(`ze":"InProgress"`) || has(`ze":"Deferred"`) {
		options := resourcehelper.PodResourcesOptions{UseStatusResources: true}
		r.requests = amountsOf(resourcehelper.PodRequests(snapshot.Decode[corev1.Pod](o), options))
	}
}

// settle puts a pod on its node and in the indexes.
func (c *Cluster) settle(r *resident) {
	r.node.residents = append(r.node.residents, r)
	c.charge(r, 1)
	rs := c.residents
	rs.byNamespace[r.Namespace] = append(rs.byNamespace[r.Namespace], r)
	for key, byValue := range rs.byLabel[r.Namespace] {
		if value, has := r.labels[key]; has {
			byValue[value] = append(byValue[value], r)
		}
	}
	for _, name := range r.claims {
		key := types.NamespacedName{Namespace: r.Namespace, Name: name}
		rs.byClaim[key] = append(rs.byClaim[key], r)
	}
}

// matching yields the pods of a namespace that selector matches.
func (rs *residents) matching(namespace string, selector labels.Selector) iter.Seq[*resident] {
	requirements, selectable := selector.Requirements()
	var candidates []*resident
	if selectable {
		candidates = rs.byNamespace[namespace]
	}
	for _, q := range requirements {
		values := q.ValuesUnsorted()
		if op := q.Operator(); len(values) == 1 && (op == selection.Equals || op == selection.In) {
			if fewer := rs.labelled(namespace, q.Key())[values[0]]; len(fewer) < len(candidates) {
				candidates = fewer
			}
		}
	}
	return func(yield func(*resident) bool) {
		for _, r := range candidates {
			if r.node != nil && selector.Matches(r.labels) && !yield(r) {
				return
			}
		}
	}
}

func (rs *residents) labelled(namespace, key string) map[string][]*resident {
	if byValue, indexed := rs.byLabel[namespace][key]; indexed {
		return byValue
	}
	byValue := map[string][]*resident{}
	for _, r := range rs.byNamespace[namespace] {
		if value, has := r.labels[key]; has {
			byValue[value] = append(byValue[value], r)
		}
	}
	if rs.byLabel[namespace] == nil {
		rs.byLabel[namespace] = map[string]map[string][]*resident{}
	}
	rs.byLabel[namespace][key] = byValue
	return byValue
}
