package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/resources"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

func node(name, zone, more string) string {
	return fmt.Sprintf("- {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {zone: %s}}, %s}\n", name, zone, more)
}

func pod(namespace, name, node, phase, cpu string) string {
	return fmt.Sprintf("- {apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: %s, labels: {app: %[2]s}}, status: {phase: %[4]q},"+
		" spec: {nodeName: %[3]q, containers: [{name: c, resources: {requests: {cpu: %[5]s}}}]}}\n", namespace, name, node, phase, cpu)
}

func cluster(t *testing.T, items ...string) snapshot.Reader {
	t.Helper()
	return build.FromYAML(t, "apiVersion: v1\nkind: List\nitems:\n"+strings.Join(items, ""))
}

// cpuOf gives a line for each group and one for the total: pods, then requested and free millicores.
func cpuOf(r *resources.Report) (lines []string) {
	for _, g := range append(r.Groups, resources.Group{Name: "total", Sums: r.Total}) {
		requested, free := g.Requests["cpu"], g.Free["cpu"]
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(g.Name, g.Pods, requested.MilliValue(), free.MilliValue(), g.Unavailable)))
	}
	return lines
}

func TestSum(t *testing.T) {
	const four = "status: {allocatable: {cpu: 4}}"
	r := cluster(t,
		node("n2", "east", four),
		node("n10", "east", four),
		node("cordoned", "west", four+", spec: {unschedulable: true}"),
		node("down", "west", "status: {allocatable: {cpu: 4}, conditions: [{type: Ready, status: Unknown}]}"),
		pod("a", "web", "n2", "Running", "500m"),
		pod("b", "phaseless", "n2", "", "1"),
		pod("a", "done", "n2", "Succeeded", "3"),
		pod("b", "oversized", "n10", "Running", "5"),
		pod("a", "orphan", "gone", "Running", "100m"),
		pod("b", "waiting", "", "Pending", "2"),
	)
	for name, tc := range map[string]struct {
		opts resources.Options
		want []string
	}{
		"by node": {resources.Options{By: resources.ByNode}, []string{
			"cordoned 0 0 0 cordoned", "down 0 0 0 not ready", "gone 1 100 0 not in the snapshot",
			"n2 2 1500 2500", "n10 1 5000 0", "<unscheduled> 1 2000 0", "total 5 8600 2500",
		}},
		"largest first": {resources.Options{By: resources.ByNamespace, SortBy: "cpu"}, []string{"b 3 8000 0", "a 2 600 0", "total 5 8600 2500"}},
		"most pods first": {resources.Options{By: "label=zone", SortBy: "pods"}, []string{
			"east 3 6500 2500", "<none> 1 100 0", "<unscheduled> 1 2000 0", "west 0 0 0", "total 5 8600 2500",
		}},
		"other namespaces still hold room": {resources.Options{Namespaces: []string{"a"}}, []string{"total 2 600 2500"}},
		"pod labels": {
			resources.Options{By: resources.ByPod, PodLabels: labels.Set{"app": "web"}.AsSelector()}, []string{"a/web 1 500 0", "total 1 500 2500"},
		},
		"node labels leave out pods elsewhere": {resources.Options{NodeLabels: labels.Set{"zone": "east"}.AsSelector()}, []string{"total 3 6500 2500"}},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := resources.Sum(t.Context(), r, tc.opts)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tc.want, cpuOf(report)); diff != "" {
				t.Error(diff)
			}
		})
	}
	for _, opts := range []resources.Options{{By: "colour"}, {SortBy: "cpus"}} {
		if _, err := resources.Sum(t.Context(), r, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}

func TestSumRoundsOnceAndSkipsWhatIsNoQuantity(t *testing.T) {
	r := cluster(t, pod("a", "x", "", "", "400u"), pod("a", "y", "", "", "400u"), pod("a", "odd", "", "", "lots"))
	report, err := resources.Sum(t.Context(), r, resources.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := report.Total.Requests.MarshalJSON(); err != nil || string(got) != `{"cpu":1}` {
		t.Errorf("800 microcores are %s (%v)", got, err)
	}
	if len(report.Unparsed) != 1 || report.Unparsed[0].Object.Name != "odd" {
		t.Errorf("unparsed: %+v", report.Unparsed)
	}
}

func TestPercentIsCutOffAndDoesNotOverflow(t *testing.T) {
	for _, tc := range []struct {
		part, whole string
		want        int64
	}{{"999m", "1", 99}, {"29", "100", 29}, {"3", "2", 150}, {"3Ei", "4Ei", 75}} {
		if got := resources.Percent(resource.MustParse(tc.part), resource.MustParse(tc.whole)); got != tc.want {
			t.Errorf("%s of %s is %d%%, want %d%%", tc.part, tc.whole, got, tc.want)
		}
	}
}
