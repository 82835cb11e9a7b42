// Package admission has the rules for pods that are never created.
// Only a ReplicaSet records why; for the others it is worked out from the namespace's policies.
package admission

import (
	"fmt"

	"cmt/analyze/graph"
	"cmt/analyze/internal/admission"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	rule := func(name string, check func(*triage.Pass, refused) *triage.Observation, description string) triage.Rule {
		return triage.Rule{
			Name: name, Description: description, Kinds: creators,
			Check: func(p *triage.Pass, w triage.Object) []*triage.Observation {
				if !LacksPods(p, w) {
					return nil
				}
				return triage.Only(check(p, refusedPod(p, w)))
			},
		}
	}
	quota := rule("quota-exceeded", quotaExceeded, "A ResourceQuota has no room for a workload's next pod or for "+
		"what a controller creates, or wants requests or limits that a pod lacks.")
	quota.CheckCluster = refusedControllers
	return []triage.Rule{
		quota,
		rule("limit-range-violated", limitRangeViolated,
			"A workload's pods ask for more or less than a LimitRange allows."),
		rule("pod-security-violated", podSecurityViolated,
			"A workload's pods break the Pod Security level of their namespace."),
		rule("pods-refused", podsRefused,
			"The API server refuses a workload's pods for another reason, such as a webhook or a policy."),
	}
}

func observeRefusal(p *triage.Pass, r refused, role triage.Role, format string, args ...any) *triage.Observation {
	o := triage.Observe(r.workload.Node, role, triage.Warning, format, args...).WithState("pods refused")
	for _, owner := range p.Graph.Sources(r.workload.Node, graph.Owns) {
		if kind := owner.GroupKind(); kind == snapshot.DeploymentKind || kind == snapshot.CronJobKind {
			o.Subject = owner.Ref
		}
	}
	if r.said != "" {
		o.Corroboration = []string{fmt.Sprintf("%s is told: %s", phrase.Named(r.workload.Ref), phrase.Brief(r.said))}
	}
	return o.WithEvidence(o.Corroboration...)
}

func limitRangeViolated(p *triage.Pass, r refused) *triage.Observation {
	fix := "Bring the requests and limits into the range, or widen it: " +
		phrase.Command("kubectl edit limitrange -n %s.", r.workload.Namespace)
	switch {
	case r.saidOtherwise(" usage per ", "limit to request ratio", "must be less than or equal to"):
		return nil
	case r.predicted.Kind == admission.LimitRange:
		return observeRefusal(p, r, triage.Cause, "LimitRange %s refuses the pods: %s", r.predicted.Name,
			r.predicted.Reason).WithFix("%s", fix)
	case r.said != "":
		return observeRefusal(p, r, triage.Cause, "a LimitRange refuses the pods: %s", phrase.Brief(r.said)).
			WithFix("%s", fix)
	}
	return nil
}

func podSecurityViolated(p *triage.Pass, r refused) *triage.Observation {
	if r.saidOtherwise("violates PodSecurity") {
		return nil
	}
	fix := "Make the pod's securityContext meet the level, or lower that: " + phrase.Command(
		"kubectl label namespace %s --overwrite pod-security.kubernetes.io/enforce=LEVEL.", r.workload.Namespace)
	level, violations := admission.CheckSecurity(facts.NamespaceLabels(p, r.workload.Namespace), r.pod)
	if violations != "" && r.workload.Shows(workload.TemplatePath(r.workload.Kind)+".spec.securityContext") {
		return observeRefusal(p, r, triage.Cause,
			"the pods violate PodSecurity %q, the Pod Security level of their namespace: %s", level, violations).
			WithFix("%s", fix)
	}
	if r.said == "" {
		return nil
	}
	return observeRefusal(p, r, triage.Cause, "the pod %s", phrase.Brief(r.said)).WithFix("%s", fix)
}

func podsRefused(p *triage.Pass, r refused) *triage.Observation {
	if r.said != "" {
		return observeRefusal(p, r, triage.Symptom, "its pods are refused: %s", phrase.Brief(r.said)).
			WithFix("Change the pods so that they are admitted: %s.",
				phrase.Kubectl("edit", facts.WorkloadOf(p, r.workload.Node)))
	}
	if r.workload.GroupKind() != snapshot.JobKind {
		return nil // Other workloads are reported for being short of pods.
	}
	role := triage.Symptom
	if !p.Beyond(r.workload.Created, facts.Recent) || r.workload.Get("spec.managedBy").Exists() {
		role = triage.Transient
	}
	return observeRefusal(p, r, role, "%s has no pod", phrase.Named(r.workload.Ref)).
		WithFix("Read the Job's events: %s.", phrase.Kubectl("describe", r.workload.Ref))
}
