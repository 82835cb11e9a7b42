//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/fixtures/controlplane"
	"cmt/fixtures/controlplane/kubelet"
)

const (
	stagedNodes  = 12
	stagedDevice = "example.com/gpu"
	stagedDriver = "disks.example.com"
)

var (
	stagedNamespaces = []string{"red", "green", "blue"}
	// stagedClaims are those of the first namespace, and one that it lacks.
	stagedClaims = []string{
		"pinned", "zonal", "labelled", "sole", "csi-0", "csi-1", "csi-2", "csi-3",
		"local-0", "local-1", "local-2", "made-0", "made-1", "unbound", "absent",
	}
)

// stageForScheduling makes twelve unlike nodes, of which n10 is cordoned and n11
// is dead, and the claims that random pods choose from.
func stageForScheduling(t *testing.T, cluster *controlplane.Cluster) {
	t.Helper()
	var manifests []string
	add := func(format string, args ...any) { manifests = append(manifests, fmt.Sprintf(format, args...)) }
	for i := range stagedNodes {
		must(t, cluster.Kubelet.AddNodes(t.Context(), stagedNode(i)))
		add(`{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: n%d}, spec: {drivers: [{name: %s, nodeID: n%[1]d, allocatable: {count: 1}}]}}`, i, stagedDriver)
	}
	for i, name := range stagedNamespaces {
		add(`{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {team: t%d}}}`, name, i%2)
	}
	add(`{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: heavy}, handler: heavy, overhead: {podFixed: {cpu: 750m}}}`)
	const class = `{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: %s, volumeBindingMode: WaitForFirstConsumer, %s}`
	add(class, "local", "kubernetes.io/no-provisioner", "")
	add(class, "made", "made.example.com", `allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [z1]}]}]`)

	claim := func(name, class, volume, mode string) {
		add(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s, namespace: red},
  spec: {storageClassName: %q, volumeName: %q, accessModes: [%s], resources: {requests: {storage: 1Gi}}}}`, name, class, volume, mode)
	}
	volume := func(name, class, mode, driver, labels, key, value string) {
		affinity := ""
		if key != "" {
			affinity = fmt.Sprintf(`nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: %s, operator: In, values: [%s]}]}]}}`, key, value)
		}
		add(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s, labels: {%s}},
  spec: {storageClassName: %q, accessModes: [%s], capacity: {storage: 1Gi}, csi: {driver: %s, volumeHandle: %[1]s}, %[6]s}}`,
			name, labels, class, mode, driver, affinity)
		if class == "" {
			claim(name, "", name, mode)
		}
	}
	const once, unlimited = "ReadWriteOnce", "free.example.com"
	volume("pinned", "", once, unlimited, "", corev1.LabelHostname, "n4")
	volume("zonal", "", once, unlimited, "", corev1.LabelTopologyZone, "z2")
	volume("labelled", "", once, unlimited, "failure-domain.beta.kubernetes.io/zone: z0__z2", "", "")
	volume("sole", "", "ReadWriteOncePod", unlimited, "", "", "")
	for i := range 4 {
		volume("csi-"+strconv.Itoa(i), "", once, stagedDriver, "", corev1.LabelTopologyZone, "z0")
	}
	volume("disk-n1", "local", once, unlimited, "", corev1.LabelHostname, "n1")
	volume("disk-n5", "local", once, unlimited, "", corev1.LabelHostname, "n5")
	for _, name := range stagedClaims {
		if class, _, _ := strings.Cut(name, "-"); class == "local" || class == "made" || class == "unbound" {
			claim(name, class, "", once)
		}
	}
	must(t, cluster.Apply(t.Context(), "---\n"+strings.Join(manifests, "\n---\n")))
	kubectl(t, cluster, "cordon", "n10")
	must(t, cluster.Kubelet.KillNode(t.Context(), "n11"))

	must(t, controlplane.Wait(t.Context(), "the stage to settle", func(ctx context.Context) error {
		state, err := cluster.Kubectl(ctx, "get", "nodes,pv,pvc,sa", "-A", "-o", "jsonpath={range .items[*]}{.metadata.namespace}/{.metadata.name}:{.status.phase}{.spec.taints[*].key} {end}")
		if err != nil || strings.Count(state, ":Bound") != 16 || strings.Count(state, ":Available") != 2 ||
			strings.Count(state, corev1.TaintNodeUnreachable) != 2 || !strings.Contains(state, corev1.TaintNodeUnschedulable) ||
			!strings.Contains(state, "red/default") || !strings.Contains(state, "green/default") || !strings.Contains(state, "blue/default") {
			return errors.Join(err, errors.New(state))
		}
		return nil
	}))
}

func stagedNode(i int) kubelet.Node {
	n := kubelet.Node{
		Name:   "n" + strconv.Itoa(i),
		Labels: map[string]string{"disk": []string{"ssd", "hdd"}[i%2], "rank": strconv.Itoa(i), "pool": "p" + strconv.Itoa(i/2)},
		Capacity: corev1.ResourceList{
			corev1.ResourceCPU:    *resource.NewQuantity(int64(4+i%3*4), resource.DecimalSI),
			corev1.ResourceMemory: *resource.NewQuantity(int64(8+i%4*4)<<30, resource.BinarySI),
		},
	}
	if i != 7 {
		n.Labels[corev1.LabelTopologyZone] = "z" + strconv.Itoa(i%3)
	}
	switch i {
	case 2, 3:
		n.Capacity[corev1.ResourcePods] = resource.MustParse("8")
	case 6:
		n.Taints = []corev1.Taint{{Key: "soft", Effect: corev1.TaintEffectPreferNoSchedule}}
		n.Capacity[stagedDevice] = resource.MustParse("2")
	case 8:
		n.Taints = []corev1.Taint{{Key: "dedicated", Value: "search", Effect: corev1.TaintEffectNoSchedule}}
		n.Capacity[stagedDevice] = resource.MustParse("4")
	case 9:
		n.Taints = []corev1.Taint{{Key: "dedicated", Value: "batch", Effect: corev1.TaintEffectNoExecute}}
	}
	return n
}

// provision makes the volume of a claim for which the scheduler has chosen a node.
func provision(t *testing.T, cluster *controlplane.Cluster, pod *corev1.Pod) {
	t.Helper()
	for _, v := range pod.Spec.Volumes {
		if v.PersistentVolumeClaim == nil || !strings.HasPrefix(v.PersistentVolumeClaim.ClaimName, "made") {
			continue
		}
		claim, err := cluster.Client.CoreV1().PersistentVolumeClaims(pod.Namespace).Get(t.Context(), v.PersistentVolumeClaim.ClaimName, metav1.GetOptions{})
		must(t, err)
		if !metav1.HasAnnotation(claim.ObjectMeta, "volume.kubernetes.io/selected-node") {
			continue
		}
		_, err = cluster.Client.CoreV1().PersistentVolumes().Create(t.Context(), &corev1.PersistentVolume{
			ObjectMeta: metav1.ObjectMeta{Name: claim.Name},
			Spec: corev1.PersistentVolumeSpec{
				StorageClassName: "made", AccessModes: claim.Spec.AccessModes, Capacity: claim.Spec.Resources.Requests,
				ClaimRef:               &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
				PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: "made.example.com", VolumeHandle: claim.Name}},
			},
		}, metav1.CreateOptions{})
		if !apierrors.IsAlreadyExists(err) {
			must(t, err)
		}
	}
}
