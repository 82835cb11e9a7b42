package scheduling

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/storage/ephemeral"

	"cmt/snapshot"
	"cmt/snapshot/pod"
)

// A pendingPod is a pod cut down to what bears on scheduling. Replicas have the same.
type pendingPod struct {
	*corev1.Pod
	json []byte
}

// created stands in for the UID of any pod that exists.
const created types.UID = "created"

// noVolumeFound is the one part of the scheduler's own verdict that a pendingPod keeps.
const noVolumeFound = "didn't find available persistent volumes to bind"

func newPendingPod(p *corev1.Pod) (*pendingPod, error) {
	slim := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Labels: p.Labels, OwnerReferences: p.OwnerReferences},
		Spec: corev1.PodSpec{
			NodeName: p.Spec.NodeName, NodeSelector: p.Spec.NodeSelector, Affinity: p.Spec.Affinity,
			Tolerations: p.Spec.Tolerations, TopologySpreadConstraints: p.Spec.TopologySpreadConstraints,
			InitContainers: slimContainers(p.Spec.InitContainers), Containers: slimContainers(p.Spec.Containers),
			Resources: p.Spec.Resources, Overhead: p.Spec.Overhead, HostNetwork: p.Spec.HostNetwork,
			SchedulerName: p.Spec.SchedulerName, SchedulingGates: p.Spec.SchedulingGates,
			ResourceClaims: p.Spec.ResourceClaims,
		},
	}
	if p.UID != "" {
		slim.UID = created
	}
	for _, condition := range p.Status.Conditions {
		if condition.Type == corev1.PodScheduled && strings.Contains(condition.Message, noVolumeFound) {
			slim.Status.Message = noVolumeFound
		}
	}
	for _, v := range p.Spec.Volumes {
		if name := claimName(p, v); name != "" {
			slim.Spec.Volumes = append(slim.Spec.Volumes, corev1.Volume{VolumeSource: corev1.VolumeSource{
				PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name},
				Ephemeral:             v.Ephemeral,
			}})
		} else if isInlineDisk(v) {
			slim.Spec.Volumes = append(slim.Spec.Volumes, v)
		}
	}
	data, err := json.Marshal(slim, snapshot.Tolerant, json.Deterministic(true))
	if err != nil {
		return nil, fmt.Errorf("pod %s/%s: %w", p.Namespace, p.Name, err)
	}
	return &pendingPod{slim, data}, nil
}

// replicaText holds all that [newPendingPod] reads of a pod, and is the same for most replicas.
// It is had far quicker than by decoding.
func replicaText(pod snapshot.Object) string {
	const tokenVolume = `"kube-api-access-`
	meta, spec := pod.Get("metadata"), pod.Get("spec").Raw
	if strings.Contains(spec, "ephemeral\"") {
		return string(pod.JSON) // Its claims are named after it.
	}
	if _, rest, found := strings.Cut(spec, tokenVolume); found {
		suffix, _, _ := strings.Cut(rest, `"`)
		spec = strings.ReplaceAll(spec, tokenVolume+suffix, tokenVolume)
	}
	verdict := pod.Get(`status.conditions.#(type=="PodScheduled").message`).Str
	return fmt.Sprintln(pod.Namespace, meta.Get("labels").Raw, meta.Get("ownerReferences").Raw, meta.Get("uid").Str != "",
		spec, strings.Contains(verdict, noVolumeFound))
}

func slimContainers(containers []corev1.Container) []corev1.Container {
	slim := make([]corev1.Container, len(containers))
	for i, c := range containers {
		slim[i] = corev1.Container{Resources: c.Resources, Ports: c.Ports, RestartPolicy: c.RestartPolicy}
	}
	return slim
}

func claimName(p *corev1.Pod, v corev1.Volume) string {
	switch {
	case v.PersistentVolumeClaim != nil:
		return v.PersistentVolumeClaim.ClaimName
	case v.Ephemeral != nil:
		return ephemeral.VolumeClaimName(p, &v)
	}
	return ""
}

func isInlineDisk(v corev1.Volume) bool {
	return v.GCEPersistentDisk != nil || v.AWSElasticBlockStore != nil || v.ISCSI != nil || v.RBD != nil
}

func (a *pendingPod) requests() amounts {
	return amountsOf(pod.Facts(snapshot.Object{JSON: a.json}).Requests)
}

// unmodelled lists what the pod asks that no filter here judges.
func (a *pendingPod) unmodelled() []string {
	var unknown []string
	if name := a.Spec.SchedulerName; name != "" && name != corev1.DefaultSchedulerName {
		unknown = append(unknown, "it is for the scheduler "+name+", whose rules may differ from the default's")
	}
	if len(a.Spec.ResourceClaims) > 0 {
		unknown = append(unknown, "it claims devices through ResourceClaims, which are not judged")
	}
	if slices.ContainsFunc(a.Spec.Volumes, isInlineDisk) {
		unknown = append(unknown, "it mounts a disk without a claim, and conflicts over such disks are not judged")
	}
	return unknown
}
