package whatif

import (
	"context"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"cmt/analyze/cluster"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// A statefulSet is one with the rules by which its controller makes pods.
type statefulSet struct {
	*appsv1.StatefulSet
	object snapshot.Object
}

func newStatefulSet(o snapshot.Object) *statefulSet {
	return &statefulSet{snapshot.Decode[appsv1.StatefulSet](o), o}
}

func (s *statefulSet) firstOrdinal() int {
	return int(ptr.Deref(s.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
}

// podName names a replica. Replicas count from 0, whatever the first ordinal.
func (s *statefulSet) podName(replica int) string {
	return s.Name + "-" + strconv.Itoa(s.firstOrdinal()+replica)
}

// replicaOf is the inverse of podName. It takes a name with no ordinal for the first.
func (s *statefulSet) replicaOf(pod string) int {
	ordinal, err := strconv.Atoi(pod[strings.LastIndexByte(pod, '-')+1:])
	if err != nil {
		return 0
	}
	return ordinal - s.firstOrdinal()
}

// inOrder reports whether a pod is made only when all before it are ready.
func (s *statefulSet) inOrder() bool {
	return s.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
}

func waitsFor(pod string) string {
	return "the StatefulSet creates no further pod until " + pod + " is ready"
}

// revisionOf names the revision from which a replica is made anew: the latest,
// but for those that a rolling update has yet to reach.
func (s *statefulSet) revisionOf(replica int) string {
	spared := 0
	if strategy := s.Spec.UpdateStrategy; strategy.RollingUpdate != nil {
		spared = int(ptr.Deref(strategy.RollingUpdate.Partition, 0))
	} else if strategy.Type == appsv1.RollingUpdateStatefulSetStrategyType {
		// The pod that has gone is no longer counted.
		spared = int(s.Status.CurrentReplicas) - 1
	}
	if replica < spared {
		return s.Status.CurrentRevision
	}
	return s.Status.UpdateRevision
}

// template returns that of a revision, or nothing if the snapshot lacks it.
func (s *statefulSet) template(ctx context.Context, c *cluster.Cluster, revision string) (gjson.Result, error) {
	if revision == s.Status.UpdateRevision {
		return workload.Template(s.object), nil
	}
	o, _, err := find(ctx, c, snapshot.ControllerRevisionKind, s.Namespace, revision)
	return workload.Template(o), err
}

func revisionOf(p snapshot.Pod) string { return p.Labels.Get(appsv1.ControllerRevisionHashLabelKey) }

// ofRevision returns the pods that were made from a revision.
func ofRevision(all []snapshot.Pod, revision string) []snapshot.Pod {
	var found []snapshot.Pod
	for _, p := range all {
		if revision == "" || revisionOf(p) == revision {
			found = append(found, p)
		}
	}
	return found
}
