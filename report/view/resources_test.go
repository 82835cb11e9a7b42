package view_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"cmt/analyze/resources"
	"cmt/fixtures/build"
	"cmt/report/term"
	"cmt/report/view"
)

func TestResourcesFitTheTerminalAndKeepEveryFigure(t *testing.T) {
	r := build.FromYAML(t, `
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: worker-1}, status: {capacity: {cpu: 8, memory: 32Gi, devices.example.com/accelerator: 4}}}
- {apiVersion: metrics.k8s.io/v1beta1, kind: NodeMetrics, metadata: {name: worker-1}, usage: {cpu: 2436302373n, memory: 8Gi}}
- apiVersion: v1
  kind: Pod
  metadata: {name: p, namespace: demo}
  spec: {nodeName: worker-1, containers: [{resources: {requests: {cpu: 1, memory: 2Gi}, limits: {cpu: 3, memory: 5Gi}}}]}
`)
	report, err := resources.Sum(t.Context(), r, resources.Options{By: resources.ByNode})
	if err != nil {
		t.Fatal(err)
	}
	for _, width := range []int{0, 60, 80, 120, 160} {
		var out strings.Builder
		view.Resources(term.Screen{Writer: &out, Width: width}, report, resources.ByNode, false)
		text := out.String()
		for line := range strings.SplitSeq(text, "\n") {
			if width > 0 && utf8.RuneCountInString(line) > width {
				t.Errorf("too wide for %d columns: %s", width, line)
			}
		}
		// Each is there for the node, and for the total.
		for _, figure := range []string{"2.437  (30%)", "3  (37%)", "5Gi  (15%)", "30Gi"} {
			if strings.Count(text, figure) != 2 {
				t.Errorf("%d columns: want %q twice in\n%s", width, figure, text)
			}
		}
		if bars := strings.Contains(text, "█"); bars != (width > 80) {
			t.Errorf("%d columns: bars are %v in\n%s", width, bars, text)
		}
	}
}
