package snapshot

import (
	"strings"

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
