package scheduling_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/analyze/scheduling"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

// BenchmarkExplain explains 5,000 pods of 300 workloads on the database in
// $CMT_BENCH_SOURCE. They are its own pods, made harder to place.
func BenchmarkExplain(b *testing.B) {
	const pending, workloads = 5000, 300
	s := build.Large(b)
	entries, err := s.List(b.Context(), snapshot.Query{Kind: snapshot.PodKind})
	if err != nil {
		b.Fatal(err)
	}
	var pods []snapshot.Object
	for i := range workloads {
		o, err := snapshot.LoadOne(b.Context(), s, entries[i*len(entries)/workloads], snapshot.Lean)
		if err != nil {
			b.Fatal(err)
		}
		pods = append(pods, build.Pod(b, harder(snapshot.Decode[corev1.Pod](o), i)))
	}
	b.ReportAllocs()
	for b.Loop() {
		cluster, err := scheduling.Load(b.Context(), s)
		for i := 0; i < pending && err == nil; i++ {
			_, err = cluster.Explain(b.Context(), pods[i%workloads])
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

func harder(pod *corev1.Pod, i int) *corev1.Pod {
	pod.Spec.NodeName = ""
	pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{
		corev1.ResourceCPU: *resource.NewQuantity(int64(8+i%64), resource.DecimalSI), corev1.ResourceMemory: resource.MustParse("1Gi"),
	}
	own := &metav1.LabelSelector{MatchLabels: pod.Labels}
	switch i % 3 {
	case 1:
		pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: own, TopologyKey: corev1.LabelHostname}},
		}}
	case 2:
		pod.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{LabelSelector: own, TopologyKey: corev1.LabelTopologyZone, MaxSkew: 1}}
	}
	return pod
}
