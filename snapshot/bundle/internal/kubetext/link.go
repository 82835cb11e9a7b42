package kubetext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/kubetext/draft"
	"cmt/snapshot/bundle/internal/kubetext/kinds"
)

// link adds, as estimates, what one object tells of another.
func (c *Collection) link() {
	for _, d := range c.objects {
		if !d.Has("metadata.name") {
			d.Set("metadata.name", d.Name)
		}
		// That of kube-system would pass for the cluster's.
		if d.GroupKind() != snapshot.NamespaceKind {
			d.Estimate(kinds.UID, string(c.uidOf(keyOf(d.Ref))))
		}
	}
	for _, d := range c.objects {
		c.linkOwner(d)
		if kinds.IsEvent(d) {
			c.linkEvent(d)
		}
	}
	pods := c.indexPods()
	for _, d := range c.objects {
		switch d.GroupKind() {
		case snapshot.PodKind:
			completePod(d)
		case snapshot.EndpointsKind:
			c.linkEndpoints(d, pods)
		case snapshot.ReplicaSetKind, snapshot.ReplicationControllerKind, snapshot.StatefulSetKind:
			estimateReplicas(d, pods.unready[keyOf(d.Ref)])
		}
	}
}

// uidOf returns an object's UID if the source has it anywhere, and otherwise one made of its name.
func (c *Collection) uidOf(k key) types.UID {
	var shown types.UID
	if d := c.byKey[k]; d != nil {
		shown = types.UID(draft.Get[string](d, kinds.UID))
	}
	if uid := cmp.Or(shown, c.Full.objects[k].uid, c.Full.owners[k]); uid != "" {
		return uid
	}
	return types.UID(uuid.NewSHA1(uuid.NameSpaceURL, []byte(k.kind.String()+"/"+k.namespace+"/"+k.name)).String())
}

func (c *Collection) exists(k key) bool {
	_, isFull := c.Full.objects[k]
	return isFull || c.byKey[k] != nil
}

// The letters of which controllers make the ends of names.
const randomLetter = `[bcdfghjklmnpqrstvwxz2456789]`

var (
	randomEnd = regexp.MustCompile(`^(.+)-` + randomLetter + `{5}$`)
	hashEnd   = regexp.MustCompile(`^(.+)-` + randomLetter + `{6,10}$`)
	numberEnd = regexp.MustCompile(`^(.+)-\d+$`)
)

// namings say how each kind of owner names what it owns.
var namings = []struct {
	owned, owner schema.GroupKind
	pattern      *regexp.Regexp
}{
	{snapshot.PodKind, snapshot.ReplicaSetKind, randomEnd},
	{snapshot.PodKind, snapshot.DaemonSetKind, randomEnd},
	{snapshot.PodKind, snapshot.JobKind, randomEnd},
	{snapshot.PodKind, snapshot.ReplicationControllerKind, randomEnd},
	{snapshot.PodKind, snapshot.StatefulSetKind, numberEnd},
	{snapshot.ReplicaSetKind, snapshot.DeploymentKind, hashEnd},
	{snapshot.JobKind, snapshot.CronJobKind, numberEnd},
}

func (c *Collection) linkOwner(d *draft.Draft) {
	for _, naming := range namings {
		if naming.owned != d.GroupKind() || d.Has(kinds.Owners) {
			continue
		}
		if m := naming.pattern.FindStringSubmatch(d.Name); m != nil && c.exists(key{naming.owner, d.Namespace, m[1]}) {
			d.Estimate(kinds.Owners, []metav1.OwnerReference{kinds.Controller(naming.owner.Kind, m[1])})
		}
	}
	owners := draft.Get[[]metav1.OwnerReference](d, kinds.Owners)
	for i := range owners {
		owner := &owners[i]
		if owner.APIVersion == "" {
			t, _ := kinds.Find(c.types, owner.Kind)
			owner.APIVersion = t.GroupVersionKind().GroupVersion().String()
		}
		owner.UID = cmp.Or(owner.UID, c.uidOf(c.ownerKey(d, *owner)))
	}
}

func (c *Collection) ownerKey(d *draft.Draft, owner metav1.OwnerReference) key {
	k := keyOf(snapshot.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: d.Namespace, Name: owner.Name})
	if k.kind == snapshot.NodeKind {
		k.namespace = ""
	}
	return k
}

func (c *Collection) linkEvent(e *draft.Draft) {
	about := c.subjectOf(e)
	if about.namespace != "" {
		e.Estimate("involvedObject.namespace", about.namespace)
	}
	seen, dated := e.Field(kinds.LastSeen).Value.(ago)
	if dated {
		e.Estimate(kinds.Created, cmp.Or(draft.Get[ago](e, kinds.FirstSeen), seen))
	}
	subject := c.byKey[about]
	if !c.exists(about) || about.kind == snapshot.NamespaceKind {
		return
	}
	// A table also has the Events of an earlier pod of the same name, as in a StatefulSet.
	if e.Rank != draft.Described && subject != nil && about.kind == snapshot.PodKind {
		const slack = time.Minute
		if created, isAge := subject.Field(kinds.Created).Value.(ago); isAge && seen.age > 2*created.age+slack {
			about.name += "/earlier"
			subject = nil
		}
	}
	e.Estimate("involvedObject.uid", string(c.uidOf(about)))
	if subject != nil && about.kind == snapshot.PodKind {
		explainPod(subject, e)
	}
}

// explainPod gives a pod that is not scheduled the message that describe leaves
// out of its condition. The Events come in their order, so the newest stays.
func explainPod(pod, e *draft.Draft) {
	if draft.Get[string](e, "reason") != "FailedScheduling" || draft.Get[string](pod, "spec.nodeName") != "" ||
		draft.Get[string](pod, "status.phase") != string(corev1.PodPending) {
		return
	}
	if strings.HasPrefix(draft.Get[string](e, "message"), "Failed to schedule pod, ") {
		return // Karpenter gives its Events the scheduler's reason.
	}
	if first := cmp.Or(draft.Get[ago](e, kinds.FirstSeen), draft.Get[ago](e, kinds.LastSeen)); first.in != nil {
		pod.Estimate(kinds.Created, first)
	}
	f := pod.Field(kinds.Conditions)
	conditions, _ := f.Value.([]kinds.Condition)
	at := slices.IndexFunc(conditions, func(c kinds.Condition) bool { return c["type"] == string(corev1.PodScheduled) })
	if at < 0 && f.Estimate {
		at = len(conditions)
		conditions = append(conditions, kinds.Condition{"type": string(corev1.PodScheduled), "status": "False"})
		pod.Put(kinds.Conditions, draft.Field{Value: conditions, Estimate: true})
	}
	if at >= 0 && conditions[at]["status"] == "False" {
		conditions[at]["reason"] = corev1.PodReasonUnschedulable
		conditions[at]["message"] = draft.Get[string](e, "message")
	}
}

func completePod(pod *draft.Draft) {
	if started := draft.Get[time.Time](pod, startTime); !started.IsZero() {
		pod.Estimate(kinds.Created, started)
	}
	if pod.Field(kinds.PodSums).Estimate && pod.Field("spec.containers").Value != nil {
		pod.Delete(kinds.PodSums)
	}
}

type podIndex struct {
	// byIP has an address as the name, and nil for one that several pods share.
	byIP map[key]*draft.Draft
	// unready counts, for each owner, its pods that are known not to be ready.
	unready map[key]int64
}

func (c *Collection) indexPods() podIndex {
	x := podIndex{map[key]*draft.Draft{}, map[key]int64{}}
	for _, d := range c.objects {
		phase := corev1.PodPhase(draft.Get[string](d, "status.phase"))
		if d.GroupKind() != snapshot.PodKind || phase == "" || (snapshot.PodFacts{Phase: phase}).Finished() {
			continue
		}
		address := key{namespace: d.Namespace, name: draft.Get[string](d, "status.podIP")}
		if _, shared := x.byIP[address]; shared {
			x.byIP[address] = nil
		} else {
			x.byIP[address] = d
		}
		ready := slices.ContainsFunc(draft.Get[[]kinds.Condition](d, kinds.Conditions), func(c kinds.Condition) bool {
			return c["type"] == string(corev1.PodReady) && c["status"] == "True"
		})
		owners := draft.Get[[]metav1.OwnerReference](d, kinds.Owners)
		if !ready && len(owners) > 0 && d.Field(kinds.Deleted).Value == nil {
			x.unready[c.ownerKey(d, owners[0])]++
		}
	}
	return x
}

// estimateReplicas takes the replicas for ready that are not known to be otherwise.
func estimateReplicas(d *draft.Draft, unready int64) {
	if d.Has("status.replicas") {
		d.Estimate("status.readyReplicas", max(0, draft.Get[int64](d, "status.replicas")-unready))
	}
	ready := d.Field("status.readyReplicas").Value
	d.Estimate("status.availableReplicas", ready)
	if count, _ := ready.(int64); count > 0 || unready > 0 {
		d.Estimate("status.replicas", count+unready)
	}
}

// linkEndpoints finds the pod behind each address. Where the Service names its
// target port, the Endpoints also tell which of the pod's ports has that name.
func (c *Collection) linkEndpoints(d *draft.Draft, pods podIndex) {
	targets := map[string]string{}
	if service := c.byKey[key{snapshot.ServiceKind, d.Namespace, d.Name}]; service != nil {
		for _, port := range draft.Get[[]corev1.ServicePort](service, "spec.ports") {
			targets[port.Name] = port.TargetPort.StrVal
		}
	}
	for _, subset := range draft.Get[[]kinds.Subset](d, "subsets") {
		names := map[int32]string{}
		for _, port := range subset.Ports {
			names[port.Port] = cmp.Or(names[port.Port], targets[port.Name])
		}
		for _, addresses := range [][]corev1.EndpointAddress{subset.Addresses, subset.NotReadyAddresses} {
			for i, address := range addresses {
				if pod := pods.byIP[key{namespace: d.Namespace, name: address.IP}]; pod != nil {
					addresses[i].TargetRef = &corev1.ObjectReference{
						Kind: pod.Kind, Namespace: pod.Namespace, Name: pod.Name,
					}
					namePorts(pod, names)
				}
			}
		}
	}
}

func namePorts(pod *draft.Draft, names map[int32]string) {
	const path = "spec.containers"
	containers := draft.Get[[]corev1.Container](pod, path)
	if len(containers) == 0 {
		return
	}
	for _, container := range containers {
		for i, port := range container.Ports {
			container.Ports[i].Name = cmp.Or(port.Name, names[port.ContainerPort])
		}
	}
	f := pod.Field(path)
	f.Value = containers
	pod.Put(path, f)
}
