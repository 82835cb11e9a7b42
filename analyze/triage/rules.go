package triage

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

func condition(o snapshot.Object, conditionType string) gjson.Result {
	return o.Get(fmt.Sprintf("status.conditions.#(type==%q)", conditionType))
}

func explanation(condition gjson.Result) string {
	return cmp.Or(condition.Get("message").Str, condition.Get("reason").Str, "no reason given")
}

func nodeNotReady(c *cluster, node snapshot.Object) *Finding {
	ready := condition(node, "Ready")
	if ready.Get("status").String() == "True" {
		c.readyNodes++
		return nil
	} else if !ready.Exists() {
		return nil
	}
	f := &Finding{
		Severity: Critical, Subject: node.Ref, Message: "node is not ready: " + explanation(ready),
		Evidence: []string{fmt.Sprintf("Ready is %s since %s", ready.Get("status"), ready.Get("lastTransitionTime"))},
		Fix:      "Check the machine, its kubelet and its network.",
	}
	for _, t := range c.byNode[node.Name] {
		t.symptom, t.claimed = symptom{"node " + node.Name + " is not ready", f.Fix, definite}, true
		f.Affected = append(f.Affected, t.pod)
	}
	return f
}

func nodePressure(_ *cluster, node snapshot.Object) *Finding {
	f := &Finding{Severity: Warning, Subject: node.Ref, Fix: "Free the resource on the node, or move pods off it."}
	var held []string
	for _, name := range []string{"MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable"} {
		if c := condition(node, name); c.Get("status").String() == "True" {
			held, f.Evidence = append(held, name), append(f.Evidence, name+": "+explanation(c))
		}
	}
	if f.Message = "node reports " + strings.Join(held, " and "); len(held) == 0 {
		return nil
	}
	return f
}

func workloadUnavailable(c *cluster, o snapshot.Object) *Finding {
	status := o.Get("status")
	if len(status.Map()) == 0 {
		return nil // A manifest says nothing of how it runs.
	}
	desired, ready := int64(1), status.Get("readyReplicas").Int()
	if o.GroupKind() == snapshot.DaemonSetKind {
		desired, ready = status.Get("desiredNumberScheduled").Int(), status.Get("numberReady").Int()
	} else if replicas := o.Get("spec.replicas"); replicas.Exists() {
		desired = replicas.Int()
	}
	f := &Finding{Severity: Warning, Subject: o.Ref, Message: fmt.Sprintf("%d/%d ready", ready, desired), Fix: "Read its events."}
	switch stalled := condition(o, "Progressing").Get("reason").Str == "ProgressDeadlineExceeded"; {
	case desired > 0 && ready == 0:
		f.Severity = Critical
	case stalled && desired > 0:
		f.Message += ", rollout stalled"
	case ready >= desired:
		return nil
	}
	if failure := condition(o, "ReplicaFailure"); failure.Get("status").String() == "True" {
		f.Message += ": " + explanation(failure)
	}
	return blame(f, c.byWorkload[keyOf(o.Ref)])
}

func jobFailed(c *cluster, job snapshot.Object) *Finding {
	failed := condition(job, "Failed")
	if failed.Get("status").String() != "True" {
		return nil
	}
	f := &Finding{Severity: Warning, Subject: job.Ref, Message: "failed (" + explanation(failed) + ")", Fix: "Read its events."}
	return blame(f, c.byWorkload[keyOf(job.Ref)])
}
