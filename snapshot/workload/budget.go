package workload

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"cmt/snapshot"
)

// A Budget is the limit that a PodDisruptionBudget sets: a number, a percentage,
// or "" for the field that it leaves out.
type Budget struct {
	MinAvailable, MaxUnavailable string
}

// BudgetOf reads the limit of a PodDisruptionBudget.
func BudgetOf(o snapshot.Object) Budget {
	return Budget{
		MinAvailable:   o.Get("spec.minAvailable").String(),
		MaxUnavailable: o.Get("spec.maxUnavailable").String(),
	}
}

// DesiredHealthy returns how many of the expected pods must stay healthy, as the
// disruption controller works it out. A limit that can't be read asks for none.
func (b Budget) DesiredHealthy(expected int) int {
	if unavailable, err := scaled(b.MaxUnavailable, expected); err == nil {
		return max(expected-unavailable, 0)
	}
	available, _ := scaled(b.MinAvailable, expected)
	return available
}

func scaled(limit string, total int) (int, error) {
	return intstr.GetScaledValueFromIntOrPercent(new(intstr.Parse(limit)), total, true)
}
