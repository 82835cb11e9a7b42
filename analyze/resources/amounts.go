package resources

import (
	"github.com/go-json-experiment/json"
	"gopkg.in/inf.v0"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/snapshot"
)

// Amounts are exact quantities by resource name. In JSON they are whole
// numbers, as [snapshot.Units] gives them.
type Amounts corev1.ResourceList

// MarshalJSON implements json.Marshaler.
func (a Amounts) MarshalJSON() ([]byte, error) {
	return json.Marshal(snapshot.InUnits(corev1.ResourceList(a)), snapshot.Tolerant, json.Deterministic(true))
}

// Add adds a list so many times.
func (a Amounts) Add(list corev1.ResourceList, times int) {
	for name, amount := range list {
		if times != 1 {
			// Pods share their lists, and Mul works in place.
			amount = amount.DeepCopy()
			amount.Mul(int64(times))
		}
		sum := a[name]
		sum.Add(amount)
		a[name] = sum
	}
}

// A tally collects the members of one group.
type tally struct {
	Sums
	// demands counts pods per demand: replicas share one, so most additions
	// become one multiplication.
	demands             map[*snapshot.Demand]int
	nodeUsage, podUsage Amounts
	// measured is what the pods in podUsage request.
	measured Amounts
}

func newTally() *tally {
	return &tally{
		Sums:    Sums{Capacity: Amounts{}, Allocatable: Amounts{}, Requests: Amounts{}, Limits: Amounts{}, Free: Amounts{}},
		demands: map[*snapshot.Demand]int{}, nodeUsage: Amounts{}, podUsage: Amounts{}, measured: Amounts{},
	}
}

func (t *tally) addNode(n *node) {
	t.Nodes++
	t.Capacity.Add(n.capacity.list, 1)
	t.Allocatable.Add(n.allocatable.list, 1)
	t.Free.Add(n.free, 1)
	t.nodeUsage.Add(n.usage, 1)
}

func (t *tally) addPod(p *snapshot.Pod, usage corev1.ResourceList) {
	t.Pods++
	t.demands[p.Demand]++
	if len(usage) > 0 {
		t.podUsage.Add(usage, 1)
		t.measured.Add(p.Requests, 1)
	}
}

// sums finishes the tally. A node's own usage includes its system's, and is the
// better figure unless only some of its pods were chosen.
func (t *tally) sums(allPods bool) Sums {
	for demand, pods := range t.demands {
		t.Requests.Add(demand.Requests, pods)
		t.Limits.Add(demand.Limits, pods)
	}
	switch {
	case allPods && len(t.nodeUsage) > 0:
		t.Usage = t.nodeUsage
	case len(t.podUsage) > 0:
		t.Usage, t.UsageOfRequests = t.podUsage, map[corev1.ResourceName]int64{}
		for name, used := range t.podUsage {
			if requested := t.measured[name]; !requested.IsZero() {
				t.UsageOfRequests[name] = Percent(used, requested)
			}
		}
	}
	return t.Sums
}

// Percent returns how much of whole, which must not be zero, part is. Like
// kubectl it cuts the fraction off.
func Percent(part, whole resource.Quantity) int64 {
	part = part.DeepCopy()
	part.Mul(100)
	return new(inf.Dec).QuoRound(part.AsDec(), whole.AsDec(), 0, inf.RoundDown).UnscaledBig().Int64()
}
