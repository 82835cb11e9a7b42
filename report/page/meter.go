package page

import (
	"fmt"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/analyze/resources"
	"cmt/snapshot/words"
)

// A meter sets requests, limits and usage of one resource against a whole.
type meter struct {
	Name                    string
	Requests, Limits, Usage reading
	// Allocatable is empty if unknown.
	Allocatable string
	// scale is the share that fills the meter's width.
	scale float64
}

// A reading is one amount on a meter.
type reading struct {
	Amount string
	// Percent is as kubectl gives it, or empty if the whole is unknown.
	Percent string
	// Share is the fraction of the whole.
	Share float64
	// AtLeast says that the amount is a lower bound.
	AtLeast bool
}

// newMeter measures s against what is allocatable in whole. Where that is
// unknown, its bars compare with whole's requests, and it gives no percentages.
func newMeter(name corev1.ResourceName, s, whole resources.Sums, atLeast bool) *meter {
	m := &meter{Name: resourceTitle(name), scale: 1}
	base := whole.Allocatable[name]
	if base.Sign() > 0 {
		m.Allocatable = amount(name, base)
	} else {
		base = whole.Requests[name]
	}
	read := func(q resource.Quantity) reading {
		r := reading{Amount: amount(name, q)}
		if base.Sign() > 0 {
			r.Share = approximate(q) / approximate(base)
		}
		if m.Allocatable != "" {
			if r.Percent = fmt.Sprintf("%d%%", resources.Percent(q, base)); r.Percent == "0%" && r.Share > 0 {
				r.Percent = "<1%"
			}
		}
		return r
	}
	m.Requests, m.Limits = read(s.Requests[name]), read(s.Limits[name])
	m.Requests.AtLeast, m.Limits.AtLeast = atLeast, atLeast
	if usage, measured := s.Usage[name]; measured {
		m.Usage = read(usage)
	}
	return m
}

// amount leaves out the millicores of thousands of cores.
func amount(name corev1.ResourceName, q resource.Quantity) string {
	if cores := approximate(q); name == corev1.ResourceCPU && cores >= 1000 && cores < math.MaxInt32 {
		return words.Number(int(math.Round(cores)))
	}
	return words.Shorten(words.Quantity(name, q), longestAmount)
}

const longestAmount = 24

// approximate gives a number that can be drawn, even for a quantity such as -1 or 1e400.
func approximate(q resource.Quantity) float64 {
	if q.Sign() <= 0 {
		return 0
	}
	return min(q.AsApproximateFloat64(), 1e100)
}

func resourceTitle(name corev1.ResourceName) string {
	switch name {
	case corev1.ResourceCPU:
		return "CPU"
	case corev1.ResourceMemory:
		return "Memory"
	case corev1.ResourcePods:
		return "Pods"
	}
	return string(name)
}

// shareScale gives meters one scale, of at least the given share. Limits far
// beyond the requests run off the end, so that those stay readable.
func shareScale(meters []*meter, least float64) {
	requests, limits := least, 0.0
	for _, m := range meters {
		requests, limits = max(requests, m.Requests.Share, m.Usage.Share), max(limits, m.Limits.Share)
	}
	for _, m := range meters {
		m.scale = max(requests, min(limits, 1.5*requests))
	}
}

// At gives the place of a share on the meter, as an SVG length.
func (m *meter) At(share float64) string {
	if share == 0 {
		return "0"
	}
	return percent(100 * min(share/m.scale, 1))
}

// Filled is the width of the requests in a bar that ends at the whole.
func (m *meter) Filled() string { return percent(100 * min(m.Requests.Share, 1)) }

// Whole says that all that is allocatable fits on the meter.
func (m *meter) Whole() bool { return m.Allocatable != "" && m.scale >= 1 }

// Overdrawn says that the requests hide the end of what is allocatable.
func (m *meter) Overdrawn() bool { return m.Whole() && m.Requests.Share > 1 }

// Tight says that little is left to request.
func (m *meter) Tight() bool { return m.Allocatable != "" && m.Requests.Share >= 0.9 }

// String gives "CPU: requests 2 (50%), limits 4 (100%), allocatable 4".
func (m *meter) String() string {
	parts := []string{"requests " + m.Requests.String(), "limits " + m.Limits.String()}
	if m.Usage.Amount != "" {
		parts = append(parts, "in use "+m.Usage.String())
	}
	if m.Allocatable != "" {
		parts = append(parts, "allocatable "+m.Allocatable)
	}
	return m.Name + ": " + strings.Join(parts, ", ")
}

// isUnseen is true of a lower bound of zero, which as a number would say nothing.
func (r reading) isUnseen() bool { return r.AtLeast && r.Amount == "0" }

// Telling says that there is a percentage worth giving. "At least less than 1%" is not.
func (r reading) Telling() bool { return r.Percent != "" && (!r.AtLeast || r.Share >= 0.01) }

// bounded gives a figure of the reading, after a sign if that is a lower bound.
func (r reading) bounded(sign, figure string) string {
	switch {
	case r.isUnseen():
		return "none seen"
	case r.AtLeast:
		return sign + figure
	}
	return figure
}

func (r reading) String() string {
	if r.Telling() {
		return r.bounded("at least ", r.Amount+" ("+r.Percent+")")
	}
	return r.bounded("at least ", r.Amount)
}

// Brief gives the amount alone: "2", or "≥ 2".
func (r reading) Brief() string { return r.bounded("≥\u00a0", r.Amount) }

// Figure is the reading at its shortest: "50%", "≥ 50%", "≥ 65m", or a dash.
func (r reading) Figure() string {
	switch {
	case r.isUnseen():
		return "–"
	case r.Telling():
		return r.bounded("≥\u00a0", r.Percent)
	}
	return r.Brief()
}
