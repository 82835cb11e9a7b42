package columns

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/workload"
)

var deployment = []Column{
	name(),
	computed("Ready", readyReplicas),
	integer("Up-to-date", "status.updatedReplicas"),
	integer("Available", "status.availableReplicas"),
	age(),
	containers().wide(), images().wide(), selector("Selector", "spec.selector").wide(),
}

var statefulSet = []Column{name(), computed("Ready", readyReplicas), age(), containers().wide(), images().wide()}

func replicated() []Column {
	return []Column{
		name(),
		computed("Desired", desiredReplicas).typed("integer"),
		integer("Current", "status.replicas"),
		integer("Ready", "status.readyReplicas"),
		age(),
		containers().wide(), images().wide(),
	}
}

// desiredReplicas has the server's default, which a manifest has not been given.
func desiredReplicas(r Row) int64 {
	return workload.ReplicasIn(r.GroupKind(), r.get("spec"), gjson.Result{}).Desired
}

func readyReplicas(r Row) string {
	return ratio(r.get("status.readyReplicas").Int(), desiredReplicas(r))
}

var daemonSet = []Column{
	name(),
	integer("Desired", "status.desiredNumberScheduled"),
	integer("Current", "status.currentNumberScheduled"),
	integer("Ready", "status.numberReady"),
	integer("Up-to-date", "status.updatedNumberScheduled"),
	integer("Available", "status.numberAvailable"),
	labelMap("Node Selector", workload.TemplatePath(snapshot.DaemonSetKind.Kind)+".spec.nodeSelector"),
	age(),
	containers().wide(), images().wide(), selector("Selector", "spec.selector").wide(),
}

var controllerRevision = []Column{
	name(), computed("Controller", controller).indexed(), integer("Revision", "revision"), age(),
}

func controller(r Row) string {
	for _, owner := range r.Owners {
		if owner.Controller != nil && *owner.Controller {
			kind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()
			return strings.ToLower(kind.String()) + "/" + owner.Name
		}
	}
	return none
}

var job = []Column{
	name(),
	computed("Status", jobStatus),
	computed("Completions", jobCompletions),
	computed("Duration", jobDuration),
	age(),
	containers().wide(), images().wide(), selector("Selector", "spec.selector").wide(),
}

func jobStatus(r Row) string {
	for _, outcome := range []string{"Complete", "Failed"} {
		if r.holds(outcome) {
			return outcome
		}
	}
	if r.deleted() {
		return "Terminating"
	}
	for _, stage := range []string{"Suspended", "FailureTarget", "SuccessCriteriaMet"} {
		if r.holds(stage) {
			return stage
		}
	}
	return "Running"
}

func jobCompletions(r Row) string {
	succeeded := r.get("status.succeeded").Int()
	if wanted := r.get("spec.completions"); isSet(wanted) {
		return ratio(succeeded, wanted.Int())
	}
	if workers := r.get("spec.parallelism").Int(); workers > 1 {
		return fmt.Sprintf("%d/1 of %d", succeeded, workers)
	}
	return ratio(succeeded, 1)
}

func jobDuration(r Row) measure {
	start, end := r.time("status.startTime"), r.time("status.completionTime")
	switch {
	case start.IsZero():
		return measure{}
	case !end.IsZero():
		return lasting(end.Sub(start))
	case r.Now.IsZero():
		return measure{text: unknown}
	}
	return r.since(start)
}

var cronJob = []Column{
	name(),
	text("Schedule", "spec.schedule"),
	textOr("Timezone", "spec.timeZone", none),
	computed("Suspend", func(r Row) string {
		if r.get("spec.suspend").Bool() {
			return "True"
		}
		return "False"
	}).typed("boolean"),
	count("Active", "status.active"),
	computed("Last Schedule", func(r Row) measure {
		if last := r.time("status.lastScheduleTime"); !last.IsZero() {
			return r.since(last)
		}
		return measure{text: none}
	}),
	age(),
	containers().wide(), images().wide(),
	selector("Selector", "spec.jobTemplate.spec.selector").wide(),
}

var disruptionBudget = []Column{
	name(),
	textOr("Min Available", "spec.minAvailable", "N/A"),
	textOr("Max Unavailable", "spec.maxUnavailable", "N/A"),
	integer("Allowed Disruptions", "status.disruptionsAllowed"),
	age(),
}
