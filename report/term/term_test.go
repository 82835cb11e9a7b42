package term

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func TestTextStaysText(t *testing.T) {
	for _, test := range [][2]string{
		{Safe("grüß ✓"), "grüß ✓"},
		{Safe("a\x1b[2J\u009b\r\n\u202e\xff"), `a\x1b[2J\u009b\r\n\u202e\xff`},
		{SafeLines("a\tb\r\nc\rd\a"), "a\tb\nc" + `\rd\a`},
		{string(SafeJSON([]byte("\"é\u009b\x7f\""))), `"é\u009b\u007f"`},
		{CSVCell("=1+1"), "'=1+1"},
		{CSVCell(" @cmd"), "' @cmd"},
		{CSVCell("-2+3"), "'-2+3"},
		{CSVCell("-2.5"), "-2.5"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestTable(t *testing.T) {
	table := Table{Header: []string{"NAME", "N", "MESSAGE"}, Right: []int{1}, Wrap: true}
	table.Add("日本語", "1200", "short")
	table.Add("a", "7", "this message is too long for one line of the screen")
	var out strings.Builder
	table.Print(Screen{Writer: &out, Width: 50})
	want := `
NAME        N   MESSAGE
日本語   1200   short
a           7   this message is too long for one
                line of the screen
`
	if got := "\n" + out.String(); got != want {
		t.Errorf("got%swant%s", got, want)
	}
}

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
