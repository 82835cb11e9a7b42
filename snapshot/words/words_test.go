package words

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func TestQuantity(t *testing.T) {
	for _, test := range [][3]string{
		{"cpu", "250m", "250m"}, {"cpu", "7910m", "7.91"}, {"cpu", "100", "100"}, {"cpu", "0", "0"}, {"cpu", "2k", "2000"},
		{"cpu", "2436302373n", "2.437"}, {"cpu", "999999999n", "1"}, {"cpu", "1200u", "2m"},
		{"memory", "1291538764800m", "1.20Gi"}, {"memory", "64Mi", "64Mi"}, {"memory", "1000", "1000"}, {"hugepages-2Mi", "1Gi", "1Gi"},
	} {
		if got := Quantity(corev1.ResourceName(test[0]), resource.MustParse(test[1])); got != test[2] {
			t.Errorf("%s %s is shown as %s, want %s", test[0], test[1], got, test[2])
		}
	}
}
