package kinds

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"cmt/snapshot/bundle/internal/kubetext/draft"
	"cmt/snapshot/bundle/internal/kubetext/outline"
)

const (
	template     = "spec.template"
	jobTemplate  = "spec.jobTemplate.spec"
	wideWorkload = "CONTAINERS,IMAGES,SELECTOR"
)

var (
	podSelector    = field("Selector", "spec.selector", selector)
	selectorColumn = field("SELECTOR", "spec.selector", selector)
	replicaColumns = []rule{
		field("DESIRED", "spec.replicas", integer),
		field("CURRENT", "status.replicas", integer),
		field("READY", "status.readyReplicas?", integer),
		containerColumns(template),
	}
)

var deployment = mapping{
	kind: "Deployment",
	keys: []string{"Replicas", "StrategyType"}, last: "NewReplicaSet",
	description: []rule{
		podSelector, podTemplate(template), conditions, rollingUpdate, deploymentReplicaSets,
		numbers("Replicas", "spec.replicas", "status.updatedReplicas?", "status.replicas?",
			"status.availableReplicas?", "status.unavailableReplicas?"),
		field("StrategyType", "spec.strategy.type", text),
		field("MinReadySeconds", "spec.minReadySeconds?", integer),
		estimate("status.readyReplicas", "status.availableReplicas"),
	},
	headings: "NAME,READY,UP-TO-DATE,AVAILABLE,AGE", wide: wideWorkload,
	row: []rule{
		numbers("READY", "status.readyReplicas?", "spec.replicas"),
		field("UP-TO-DATE", "status.updatedReplicas?", integer),
		field("AVAILABLE", "status.availableReplicas?", integer),
		estimate("status.replicas", "status.updatedReplicas"),
		containerColumns(template), selectorColumn,
	},
}

var replicaSet = mapping{
	kind: "ReplicaSet",
	keys: []string{"Selector", "Replicas", "Pods Status"},
	description: []rule{
		podSelector, controlledBy, podTemplate(template), conditions,
		numbers("Replicas", "status.replicas", "spec.replicas"),
	},
	headings: "NAME,DESIRED,CURRENT,READY,AGE", wide: wideWorkload,
	row: append([]rule{selectorColumn}, replicaColumns...),
}

// replicationController looks like a ReplicaSet, so only its command tells it.
var replicationController = mapping{
	kind: "ReplicationController",
	keys: replicaSet.keys,
	description: []rule{
		field("Selector", "spec.selector", pairs), podTemplate(template), conditions,
		numbers("Replicas", "status.replicas", "spec.replicas"),
	},
	headings: replicaSet.headings, wide: wideWorkload,
	row: append([]rule{field("SELECTOR", "spec.selector", pairs)}, replicaColumns...),
}

var statefulSet = mapping{
	kind: "StatefulSet",
	keys: []string{"Replicas", "Update Strategy"},
	description: []rule{
		podSelector, podTemplate(template), statefulSetReplicas,
		field("Service Name", "spec.serviceName", text),
		field("Pod Management Policy", "spec.podManagementPolicy", text),
		field("Update Strategy", "spec.updateStrategy.type", text),
		under("Update Strategy", field("Partition", "spec.updateStrategy.rollingUpdate.partition", smallInteger)),
		field("Volume Claims", "spec.volumeClaimTemplates", list(claimTemplates),
			"metadata.name", "spec.storageClassName", "spec.accessModes", "spec.resources.requests"),
	},
	headings: "NAME,READY,AGE", wide: "CONTAINERS,IMAGES",
	row: []rule{numbers("READY", "status.readyReplicas?", "spec.replicas"), containerColumns(template)},
}

var daemonSet = mapping{
	kind: "DaemonSet",
	keys: []string{"Desired Number of Nodes Scheduled"},
	description: []rule{
		podSelector, podTemplate(template),
		field("Node-Selector", template+".spec.nodeSelector", pairs),
		field("Desired Number of Nodes Scheduled", "status.desiredNumberScheduled", integer),
		field("Current Number of Nodes Scheduled", "status.currentNumberScheduled", integer),
		field("Number of Nodes Scheduled with Up-to-date Pods", "status.updatedNumberScheduled?", integer),
		field("Number of Nodes Scheduled with Available Pods", "status.numberAvailable?", integer),
		field("Number of Nodes Misscheduled", "status.numberMisscheduled", integer),
		estimate("status.numberReady", "status.numberAvailable"),
	},
	headings: "NAME,DESIRED,CURRENT,READY,UP-TO-DATE,AVAILABLE,NODE SELECTOR,AGE", wide: wideWorkload,
	row: []rule{
		field("DESIRED", "status.desiredNumberScheduled", integer),
		field("CURRENT", "status.currentNumberScheduled", integer),
		field("READY", "status.numberReady", integer),
		field("UP-TO-DATE", "status.updatedNumberScheduled?", integer),
		field("AVAILABLE", "status.numberAvailable?", integer),
		field("NODE SELECTOR", template+".spec.nodeSelector", pairs),
		containerColumns(template), selectorColumn,
	},
}

var job = mapping{
	kind: "Job",
	keys: []string{"Pods Statuses"},
	description: []rule{
		podSelector, controlledBy, podTemplate(template), jobPods,
		field("Parallelism", "spec.parallelism", integer),
		field("Completions", "spec.completions", integer),
		field("Completion Mode", "spec.completionMode", text),
		field("Suspend", "spec.suspend", boolean),
		field("Backoff Limit", "spec.backoffLimit", integer),
		field("TTL Seconds After Finished", "spec.ttlSecondsAfterFinished", integer),
		optional("Active Deadline Seconds", "spec.activeDeadlineSeconds", integer),
		optional("Start Time", "status.startTime", date),
		optional("Completed At", "status.completionTime", date),
		jobOutcome,
	},
	headings: "NAME,STATUS?,COMPLETIONS,DURATION,AGE", wide: wideWorkload,
	row: []rule{jobRow, containerColumns(template), selectorColumn},
}

var cronJob = mapping{
	kind: "CronJob",
	keys: []string{"Schedule", "Concurrency Policy"}, last: "Active Jobs",
	description: []rule{
		podTemplate(jobTemplate + ".template"),
		field("Schedule", "spec.schedule", text),
		field("Concurrency Policy", "spec.concurrencyPolicy", text),
		field("Suspend", "spec.suspend", boolean),
		field("Time Zone", "spec.timeZone", text),
		field("Successful Job History Limit", "spec.successfulJobsHistoryLimit", smallInteger),
		field("Failed Job History Limit", "spec.failedJobsHistoryLimit", smallInteger),
		field("Starting Deadline Seconds", "spec.startingDeadlineSeconds", integer),
		field("Parallelism", jobTemplate+".parallelism", integer),
		field("Completions", jobTemplate+".completions", integer),
		optional("Active Deadline Seconds", jobTemplate+".activeDeadlineSeconds", integer),
		field("Last Schedule Time", "status.lastScheduleTime", date),
		field("Active Jobs", "status.active", list(activeJobs), "name"),
	},
	headings: "NAME,SCHEDULE,TIMEZONE?,SUSPEND,ACTIVE,LAST SCHEDULE,AGE", wide: wideWorkload,
	row: []rule{
		field("SCHEDULE", "spec.schedule", text),
		field("TIMEZONE", "spec.timeZone", text),
		field("SUSPEND", "spec.suspend", boolean),
		field("LAST SCHEDULE", "status.lastScheduleTime", age),
		containerColumns(jobTemplate + ".template"),
	},
}

// estimate takes one count for another that is not shown.
func estimate(path, from string) rule {
	return func(r *reader, _ *outline.Node) {
		if r.Has(from) {
			r.Estimate(path, r.Field(from).Value)
		}
	}
}

// largestCount is exceeded only where an old release prints a number's address.
const largestCount = 1 << 24

func smallInteger(n *outline.Node) (any, bool) {
	value, ok := integer(n)
	count, _ := value.(int64)
	return value, ok && count < largestCount
}

func statefulSetReplicas(r *reader, in *outline.Node) {
	r.apply(in, numbers("Replicas", "spec.replicas", "status.replicas"))
	if draft.Get[int64](r.Draft, "spec.replicas") >= largestCount {
		r.Delete("spec.replicas")
	}
}

func containerColumns(template string) rule {
	return func(r *reader, row *outline.Node) {
		names, images := splitList(row.Get("CONTAINERS").Text()), splitList(row.Get("IMAGES").Text())
		if len(names) == 0 || len(names) != len(images) {
			return
		}
		all := make([]corev1.Container, len(names))
		for i := range all {
			all[i] = corev1.Container{Name: names[i], Image: images[i]}
		}
		r.Set(template+".spec.containers", all, "name", "image")
	}
}

var (
	rollingPattern  = regexp.MustCompile(`^(\S+) max unavailable, (\S+) max surge$`)
	replicasCreated = regexp.MustCompile(`(\S+) \((\d+)/(\d+) replicas created\)`)
	jobCounts       = regexp.MustCompile(`^(\d+) \w+(?: \((\d+) Ready\))? / (\d+) Succeeded / (\d+) Failed$`)
	jobCompletions  = regexp.MustCompile(`^(\d+)/(\d+)( of \d+)?$`)
)

func rollingUpdate(r *reader, in *outline.Node) {
	if m := rollingPattern.FindStringSubmatch(in.Get("RollingUpdateStrategy").Text()); m != nil {
		r.Set("spec.strategy.rollingUpdate.maxUnavailable", intstr.Parse(m[1]))
		r.Set("spec.strategy.rollingUpdate.maxSurge", intstr.Parse(m[2]))
	}
}

// deploymentReplicaSets gives the ReplicaSets through which a Deployment's pods are its own.
func deploymentReplicaSets(r *reader, in *outline.Node) {
	listed := in.Get("OldReplicaSets").Text() + " " + in.Get("NewReplicaSet").Text()
	for _, m := range replicasCreated.FindAllStringSubmatch(listed, -1) {
		rs := r.mention("ReplicaSet", r.Namespace, m[1])
		rs.Set(Owners, []metav1.OwnerReference{Controller(r.Kind, r.Name)}, "kind", "name", "controller")
		rs.Set("status.replicas", int64(toInt32(m[2])))
		rs.Set("spec.replicas", int64(toInt32(m[3])))
	}
}

func claimTemplates(n *outline.Node) []corev1.PersistentVolumeClaim {
	var all []corev1.PersistentVolumeClaim
	for _, line := range n.Children {
		if line.Key == "Name" {
			all = append(all, corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: line.Text()}})
		}
		if len(all) == 0 || line.Text() == "" {
			continue
		}
		switch spec := &all[len(all)-1].Spec; line.Key {
		case "StorageClass":
			spec.StorageClassName = new(line.Text())
		case "Capacity":
			putQuantity(&spec.Resources.Requests, string(corev1.ResourceStorage), line.Text())
		case "Access Modes":
			spec.AccessModes = accessModes(line)
		}
	}
	return all
}

func jobPods(r *reader, in *outline.Node) {
	n := in.Get("Pods Statuses")
	m := jobCounts.FindStringSubmatch(n.Text())
	if m == nil {
		return
	}
	for i, path := range []string{"status.active?", "status.ready", "status.succeeded?", "status.failed?"} {
		if m[i+1] != "" {
			r.set(n, path, int64(toInt32(m[i+1])))
		}
	}
}

// jobOutcome gives the condition that a Job's description leaves out and its other lines imply.
func jobOutcome(r *reader, in *outline.Node) {
	if at := in.Get("Completed At"); at != nil {
		r.Estimate(Conditions, []Condition{{"type": "Complete", "status": "True"}})
		return
	}
	for _, e := range r.others {
		if reason := draft.Get[string](e, "reason"); reason == "BackoffLimitExceeded" || reason == "DeadlineExceeded" {
			failed := Condition{"type": "Failed", "status": "True", "reason": reason}
			failed["message"] = draft.Get[string](e, "message")
			r.Estimate(Conditions, []Condition{failed})
		}
	}
	limit, failed := r.Field("spec.backoffLimit"), draft.Get[int64](r.Draft, "status.failed")
	if most, known := limit.Value.(int64); known && failed > most {
		r.Estimate(Conditions, []Condition{{"type": "Failed", "status": "True", "reason": "BackoffLimitExceeded"}})
	}
}

func jobRow(r *reader, row *outline.Node) {
	n := row.Get("COMPLETIONS")
	m := jobCompletions.FindStringSubmatch(n.Text())
	if m == nil {
		return
	}
	r.set(n, "status.succeeded?", int64(toInt32(m[1])))
	r.Estimate("spec.completions", int64(toInt32(m[2])))
	switch status := row.Get("STATUS").Text(); {
	case status == "Complete", status == "Failed", status == "Suspended":
		r.Estimate(Conditions, []Condition{{"type": status, "status": "True"}})
	case status == "" && m[1] == m[2]:
		r.Estimate(Conditions, []Condition{{"type": "Complete", "status": "True"}})
	}
}

func activeJobs(n *outline.Node) []corev1.ObjectReference {
	return mapped(splitList(n.Text()), func(name string) corev1.ObjectReference {
		return corev1.ObjectReference{APIVersion: "batch/v1", Kind: "Job", Name: strings.TrimSpace(name)}
	})
}
