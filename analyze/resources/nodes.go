package resources

import (
	"context"
	"iter"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/snapshot"
)

type node struct {
	snapshot.Ref
	labels                snapshot.Labels
	unavailable           string
	capacity, allocatable reading
	usage                 corev1.ResourceList
	// demands are those of all the node's pods, chosen or not.
	demands []*snapshot.Demand
	// free is set once all pods are known.
	free corev1.ResourceList
}

func (n *node) findFree() {
	n.free = make(corev1.ResourceList, len(n.allocatable.list))
	for name, allocatable := range n.allocatable.list {
		var held resource.Quantity
		if name == corev1.ResourcePods {
			held.Set(int64(len(n.demands)))
		} else if !allocatable.IsZero() {
			for _, demand := range n.demands {
				held.Add(demand.Requests[name])
			}
		}
		room := allocatable.DeepCopy()
		if room.Sub(held); n.unavailable != "" || room.Sign() < 0 {
			room = resource.Quantity{}
		}
		n.free[name] = room
	}
}

// A reading is a list of quantities, with the values that were left out of it.
type reading struct {
	list     corev1.ResourceList
	unparsed []snapshot.Unparsed
}

// readings parses each distinct list of one field once. Nodes come in few sizes.
type readings map[string]reading

func (known readings) of(list gjson.Result, field string) reading {
	r, found := known[list.Raw]
	if !found {
		r.list, r.unparsed = snapshot.Quantities(list, field)
		known[list.Raw] = r
	}
	return r
}

func readNodes(ctx context.Context, r snapshot.Reader, selector labels.Selector) ([]node, error) {
	entries, err := r.List(ctx, snapshot.Query{Kind: snapshot.NodeKind, Labels: selector})
	if err != nil {
		return nil, err
	}
	nodes := make([]node, len(entries))
	return nodes, r.Scan(ctx, snapshot.Pointers(entries), func(objects iter.Seq2[int, snapshot.Borrowed]) {
		capacities, allocatables := readings{}, readings{}
		for i, o := range objects {
			n := node{Ref: o.Ref, labels: entries[i].Labels}
			status := o.Pick("status", "capacity", "allocatable", "conditions")
			n.capacity = capacities.of(status[0], "status.capacity")
			n.allocatable = allocatables.of(status[1], "status.allocatable")
			if len(n.allocatable.list)+len(n.allocatable.unparsed) == 0 {
				n.allocatable.list = n.capacity.list
			}
			if snapshot.ReadinessIn(status[2]).Down() {
				n.unavailable = "not ready"
			} else if o.Pick("spec", "unschedulable")[0].Bool() {
				n.unavailable = "cordoned"
			}
			nodes[i] = n
		}
	})
}
