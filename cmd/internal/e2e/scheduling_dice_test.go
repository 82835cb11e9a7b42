//go:build e2e

package e2e

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (d dice) percent(n int) bool { return d.IntN(100) < n }

func (d dice) numbered(prefix string, n int) string { return prefix + strconv.Itoa(d.IntN(n)) }

// probe makes a random pod for the cluster of stageForScheduling.
func (d dice) probe(i int) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Name: fmt.Sprintf("p%03d", i), Namespace: oneOf(d, stagedNamespaces...),
		Labels: map[string]string{"app": d.numbered("a", 5), "rev": d.numbered("r", 2)},
	}}
	spec := &pod.Spec
	spec.Affinity = &corev1.Affinity{}
	d.containers(spec)
	d.nodeChoice(spec)
	for d.percent(25) {
		spec.Tolerations = append(spec.Tolerations, oneOf(d,
			corev1.Toleration{Key: "dedicated", Operator: corev1.TolerationOpExists},
			corev1.Toleration{Key: "dedicated", Value: "search"},
			corev1.Toleration{Key: "dedicated", Value: "batch", Effect: corev1.TaintEffectNoSchedule},
			corev1.Toleration{Key: corev1.TaintNodeUnschedulable, Operator: corev1.TolerationOpExists},
			corev1.Toleration{Operator: corev1.TolerationOpExists}))
	}
	if d.percent(20) {
		spec.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: d.terms(pod)}
	}
	if d.percent(20) {
		spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: d.terms(pod)}
	}
	for _, key := range []string{corev1.LabelTopologyZone, corev1.LabelHostname} {
		if d.percent(18) {
			spec.TopologySpreadConstraints = append(spec.TopologySpreadConstraints, d.spread(pod, key))
		}
	}
	if d.percent(18) {
		pod.Namespace = stagedNamespaces[0]
		spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: oneOf(d, stagedClaims...)},
		}}}
	}
	return pod
}

func (d dice) containers(spec *corev1.PodSpec) {
	spec.Containers = []corev1.Container{d.container("main")}
	if d.percent(5) {
		spec.Containers[0].Resources.Limits[stagedDevice] = resource.MustParse(oneOf(d, "1", "3"))
	}
	for d.percent(20) {
		c := d.container("init" + strconv.Itoa(len(spec.InitContainers)))
		// Containers that run side by side must not share a port.
		if d.percent(50) && len(c.Ports)*len(spec.Containers[0].Ports) == 0 && len(spec.InitContainers) == 0 {
			c.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		spec.InitContainers = append(spec.InitContainers, c)
	}
	if d.percent(4) {
		spec.RuntimeClassName, spec.Overhead = new("heavy"), corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("750m")}
	}
	if d.percent(5) && len(spec.InitContainers) == 0 {
		spec.Containers[0].Resources = corev1.ResourceRequirements{}
		spec.Resources = &corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(oneOf(d, "200m", "9"))}}
	}
}

func (d dice) container(name string) corev1.Container {
	c := corev1.Container{Name: name, Image: "app", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}}
	if d.percent(60) {
		oneOf(d, c.Resources.Requests, c.Resources.Limits)[corev1.ResourceCPU] = resource.MustParse(oneOf(d, "0", "50m", "100m", "100m", "250m", "250m", "500m", "1", "4", "13"))
	}
	if d.percent(40) {
		c.Resources.Requests[corev1.ResourceMemory] = resource.MustParse(oneOf(d, "64Mi", "128Mi", "256Mi", "512Mi", "1G", "2Gi", "12Gi"))
	}
	if d.percent(22) {
		c.Ports = []corev1.ContainerPort{{
			ContainerPort: 80, HostPort: 8080, HostIP: oneOf(d, "", "", "127.0.0.1", "127.0.0.2"),
			Protocol: oneOf(d, "", corev1.ProtocolTCP, corev1.ProtocolTCP, corev1.ProtocolUDP),
		}}
	}
	return c
}

func (d dice) nodeChoice(spec *corev1.PodSpec) {
	if d.percent(35) {
		spec.NodeSelector = oneOf(d,
			map[string]string{"pool": d.numbered("p", 7)}, map[string]string{"pool": d.numbered("p", 6), "disk": "ssd"},
			map[string]string{"disk": "hdd"})
	}
	var terms []corev1.NodeSelectorTerm
	for d.percent(22) {
		on := func(key string, op corev1.NodeSelectorOperator, values ...string) []corev1.NodeSelectorRequirement {
			return []corev1.NodeSelectorRequirement{{Key: key, Operator: op, Values: values}}
		}
		term := corev1.NodeSelectorTerm{MatchExpressions: oneOf(d,
			on(corev1.LabelTopologyZone, corev1.NodeSelectorOpIn, d.numbered("z", 4)),
			on(corev1.LabelTopologyZone, corev1.NodeSelectorOpNotIn, "z0", "z1"),
			on(corev1.LabelTopologyZone, corev1.NodeSelectorOpDoesNotExist),
			append(on("rank", corev1.NodeSelectorOpGt, d.numbered("", 10)), on("rank", corev1.NodeSelectorOpLt, "11")...),
			nil)}
		if term.MatchExpressions == nil {
			term.MatchFields = on(metav1.ObjectNameField, oneOf(d, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn), d.numbered("n", stagedNodes))
		}
		terms = append(terms, term)
	}
	if len(terms) > 0 {
		spec.Affinity.NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: terms}}
	}
}

func (d dice) selector(pod *corev1.Pod) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": oneOf(d, pod.Labels["app"], d.numbered("a", 6))}}
}

func (d dice) terms(pod *corev1.Pod) []corev1.PodAffinityTerm {
	terms := make([]corev1.PodAffinityTerm, oneOf(d, 1, 1, 1, 2))
	for i := range terms {
		term := &terms[i]
		term.LabelSelector = d.selector(pod)
		term.TopologyKey = oneOf(d, corev1.LabelHostname, corev1.LabelHostname, corev1.LabelTopologyZone, "pool")
		switch d.IntN(10) {
		case 0:
			term.Namespaces = []string{oneOf(d, stagedNamespaces...)}
		case 1:
			term.NamespaceSelector = &metav1.LabelSelector{MatchLabels: map[string]string{"team": d.numbered("t", 2)}}
		case 2:
			term.NamespaceSelector = &metav1.LabelSelector{}
		case 3:
			term.MatchLabelKeys = []string{"rev"}
		case 4:
			term.MismatchLabelKeys = []string{"rev"}
		}
	}
	return terms
}

func (d dice) spread(pod *corev1.Pod, key string) corev1.TopologySpreadConstraint {
	honor, ignore := new(corev1.NodeInclusionPolicyHonor), new(corev1.NodeInclusionPolicyIgnore)
	return corev1.TopologySpreadConstraint{
		TopologyKey: key, MaxSkew: oneOf[int32](d, 1, 1, 2), WhenUnsatisfiable: corev1.DoNotSchedule,
		LabelSelector:  oneOf(d, d.selector(pod), d.selector(pod), d.selector(pod), &metav1.LabelSelector{}),
		MatchLabelKeys: oneOf(d, nil, nil, []string{"rev"}), MinDomains: oneOf(d, nil, nil, new(int32(4))),
		NodeAffinityPolicy: oneOf(d, nil, honor, ignore), NodeTaintsPolicy: oneOf(d, nil, honor, ignore),
	}
}
