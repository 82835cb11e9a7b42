//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"cmt/analyze/scheduling"
	"cmt/fixtures/build"
	"cmt/fixtures/controlplane"
)

// TestSchedulerAgrees offers random pods to the real scheduler one at a time.
// Those that fit stay, and so shape the cluster for the ones that follow.
func TestSchedulerAgrees(t *testing.T) {
	t.Parallel()
	const probes = 400
	cluster := startCluster(t, controlplane.Options{})
	stageForScheduling(t, cluster)
	changes, err := cluster.Client.CoreV1().Pods("").Watch(t.Context(), metav1.ListOptions{ResourceVersion: "0"})
	must(t, err)
	defer changes.Stop()

	d := newDice(32)
	model := modelOf(t, cluster)
	blamed := map[scheduling.Constraint]int{}
	compared := 0
	for i := range probes {
		manifest := d.probe(i)
		pod, err := cluster.Client.CoreV1().Pods(manifest.Namespace).Create(t.Context(), manifest, metav1.CreateOptions{})
		must(t, err)
		got, err := model.Explain(t.Context(), build.Pod(t, pod))
		must(t, err)
		unadmitted, err := model.Explain(t.Context(), build.Pod(t, manifest))
		must(t, err)
		node, message := schedulersVerdict(t, cluster, changes, pod)
		blamed[got.Constraint]++

		problem := ""
		switch {
		case node != "" && !slices.Contains(got.Fits, node), node == "" && len(got.Fits) > 0:
			problem = "the verdicts differ"
		case !slices.Equal(got.Fits, unadmitted.Fits):
			problem = fmt.Sprint("before admission it fits ", unadmitted.Fits)
		case len(got.Unknown) > 0, node == "" && got.Summary == "":
			problem = "the explanation is not complete"
		case node == "" && countsCompare(pod, got):
			compared++
			if ours, theirs := reasonCounts(got), schedulersCounts(message); !maps.Equal(ours, theirs) {
				problem = fmt.Sprintf("nodes by reason: %v, the scheduler's %v", ours, theirs)
			}
		}
		if problem != "" {
			spec, _ := json.Marshal(manifest)
			t.Errorf("%s: %s\nscheduler: %s%s\ncmt: %+v\n%s", pod.Name, problem, node, message, got, spec)
		}
		if node != "" {
			model = modelOf(t, cluster)
		} else {
			t.Logf("%s: %s", got.Constraint, got.Summary)
			must(t, cluster.Client.CoreV1().Pods(pod.Namespace).Delete(t.Context(), pod.Name, metav1.DeleteOptions{}))
		}
	}

	t.Logf("of %d pods %d fit; counts by reason compared for %d; blamed: %v", probes, blamed[""], compared, blamed)
	if fit := blamed[""]; fit < probes/4 || fit > probes*3/4 || compared < probes/4 {
		t.Errorf("the pods are no fair mix")
	}
	for _, c := range []scheduling.Constraint{
		scheduling.Resources, scheduling.PodCount, scheduling.Selector, scheduling.Taint, scheduling.Cordon, scheduling.NotReady,
		scheduling.HostPort, scheduling.PodAffinity, scheduling.PodAntiAffinity, scheduling.TopologySpread, scheduling.Volume,
	} {
		if blamed[c] == 0 {
			t.Errorf("no pod was refused for %s", c)
		}
	}
}

// modelOf loads the cluster as it is now.
func modelOf(t *testing.T, cluster *controlplane.Cluster) *scheduling.Scheduler {
	t.Helper()
	var lists []string
	for _, path := range []string{
		"/api/v1/namespaces", "/api/v1/nodes", "/api/v1/pods", "/api/v1/persistentvolumeclaims", "/api/v1/persistentvolumes",
		"/apis/storage.k8s.io/v1/storageclasses", "/apis/storage.k8s.io/v1/csinodes",
	} {
		list, err := cluster.Client.CoreV1().RESTClient().Get().AbsPath(path).SetHeader("Accept", "application/json").DoRaw(t.Context())
		must(t, err)
		lists = append(lists, string(list))
	}
	r := build.FromYAML(t, strings.Join(lists, "\n"))
	// The lists are of all namespaces, which one with items of only one can't show.
	for i := range r.Manifest().Coverage {
		r.Manifest().Coverage[i].Namespace = ""
	}
	model, err := scheduling.Load(t.Context(), r)
	must(t, err)
	return model
}

// schedulersVerdict waits for a pod's node, or for the reason why it gets none.
func schedulersVerdict(t *testing.T, cluster *controlplane.Cluster, changes watch.Interface, pod *corev1.Pod) (node, message string) {
	t.Helper()
	must(t, controlplane.Wait(t.Context(), "a verdict on "+pod.Name, func(ctx context.Context) error {
		for {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(200 * time.Millisecond):
				provision(t, cluster, pod)
			case change, open := <-changes.ResultChan():
				if !open {
					t.Fatal("the watch on pods has ended")
				}
				seen, _ := change.Object.(*corev1.Pod)
				if seen == nil || seen.UID != pod.UID {
					continue
				}
				for _, c := range seen.Status.Conditions {
					if c.Type == corev1.PodScheduled {
						node, message = seen.Spec.NodeName, c.Message
						return nil
					}
				}
			}
		}
	}))
	return node, message
}

// countsCompare leaves out the pods for which cmt stops at a reason that the
// scheduler comes to only later: a device that nodes lack, or a claim that bars all.
func countsCompare(pod *corev1.Pod, e scheduling.Explanation) bool {
	_, device := pod.Spec.Containers[0].Resources.Limits[stagedDevice]
	return !device && (len(e.Nodes) != 1 || e.Constraint != scheduling.Volume)
}

// schedulerStages lists the scheduler's filters in its order, each with the
// constraints that stand for it and the words of its messages.
var schedulerStages = []struct {
	name        string
	constraints []scheduling.Constraint
	phrases     []string
}{
	{
		"aim", []scheduling.Constraint{scheduling.Cordon, scheduling.NotReady, scheduling.Taint, scheduling.Selector},
		[]string{"unschedulable", "untolerated taint", "Pod's node affinity", "[NodeAffinity]"},
	},
	{"ports", []scheduling.Constraint{scheduling.HostPort}, []string{"free ports"}},
	{"resources", []scheduling.Constraint{scheduling.Resources, scheduling.PodCount}, []string{"Insufficient", "Too many pods"}},
	{"volume", []scheduling.Constraint{scheduling.Volume}, []string{"olume"}},
	{"spread", []scheduling.Constraint{scheduling.TopologySpread}, []string{"topology spread"}},
	{"affinity", []scheduling.Constraint{scheduling.PodAffinity}, []string{"pod affinity rules"}},
	{"anti-affinity", []scheduling.Constraint{scheduling.PodAntiAffinity}, []string{"anti-affinity rules"}},
}

// reasonCounts counts as the scheduler does: a node under the first filter that
// it fails, and there once for each resource that it lacks.
func reasonCounts(e scheduling.Explanation) map[string]int {
	counts := map[string]int{"aim": stagedNodes}
	for _, m := range e.Nodes {
		for _, stage := range schedulerStages {
			reasons := len(slices.DeleteFunc(slices.Clone(m.Constraints), func(c scheduling.Constraint) bool {
				return !slices.Contains(stage.constraints, c)
			}))
			if reasons == 0 {
				continue
			}
			if stage.name != "resources" {
				reasons = 1
			}
			counts["aim"] -= len(m.Nodes)
			counts[stage.name] += reasons * len(m.Nodes)
			break
		}
	}
	return counts
}

var reasonCount = regexp.MustCompile(`[:,] (\d+) ([^,]+)`)

func schedulersCounts(message string) map[string]int {
	counts := map[string]int{"aim": 0}
	message, _, _ = strings.Cut(message, "preemption:")
	for _, match := range reasonCount.FindAllStringSubmatch(message, -1) {
		name := match[2]
		for _, stage := range schedulerStages {
			if slices.ContainsFunc(stage.phrases, func(phrase string) bool { return strings.Contains(match[2], phrase) }) {
				name = stage.name
			}
		}
		n, _ := strconv.Atoi(match[1])
		counts[name] += n
	}
	return counts
}
