package snapshot

import (
	"math/big"
	"strings"

	"github.com/tidwall/gjson"
	"gopkg.in/inf.v0"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// ParseQuantity reads a Kubernetes quantity such as "100m" or "2Gi". Unlike
// resource.ParseQuantity it wants a digit, and it refuses exponents such as
// "1e999999999", on which exact arithmetic would never finish.
func ParseQuantity(text string) (resource.Quantity, bool) {
	const maxLength, maxExponentLength = 64, len("e+99")
	text = strings.TrimSpace(text)
	exponent := strings.IndexAny(text, "eE")
	if len(text) > maxLength || exponent >= 0 && len(text)-exponent > maxExponentLength ||
		!strings.ContainsAny(text, "0123456789") {
		return resource.Quantity{}, false
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity, err == nil
}

// decodeQuantity stands in for Quantity's own decoding, so that what
// [ParseQuantity] refuses is zero.
func decodeQuantity(raw []byte, q *resource.Quantity) error {
	*q, _ = ParseQuantity(strings.Trim(string(raw), `"`))
	return nil
}

// Quantities reads a JSON object of quantities, such as a node's capacity, that
// is found at field. It also returns the values that it had to leave out.
func Quantities(object gjson.Result, field string) (corev1.ResourceList, []Unparsed) {
	list := corev1.ResourceList{}
	var unparsed []Unparsed
	for name, value := range object.ForEach {
		if quantity, ok := ParseQuantity(value.String()); ok && object.IsObject() {
			list[corev1.ResourceName(name.Str)] = quantity
		} else if value.Type != gjson.Null {
			path := strings.TrimSuffix(field+"."+name.Str, ".")
			unparsed = append(unparsed, Unparsed{Field: path, Value: value.String()})
		}
	}
	return list, unparsed
}

// Units returns q in the unit that cmt's JSON and SQL use for the resource,
// rounded up: millicores for cpu, and otherwise bytes or pieces.
func Units(name corev1.ResourceName, q resource.Quantity) *big.Int {
	var decimals inf.Scale
	if name == corev1.ResourceCPU {
		decimals = 3
	}
	return new(inf.Dec).Round(q.AsDec(), decimals, inf.RoundCeil).UnscaledBig()
}

// InUnits applies [Units] to a whole list.
func InUnits(list corev1.ResourceList) map[corev1.ResourceName]*big.Int {
	units := make(map[corev1.ResourceName]*big.Int, len(list))
	for name, quantity := range list {
		units[name] = Units(name, quantity)
	}
	return units
}
