package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/internal/admission"
	"cmt/snapshot"
)

// These rules are for pods that are never created. Only a ReplicaSet records
// why; for the others it is worked out from the namespace's policies.
func admissionRules() []Rule {
	rule := func(name string, check func(*cluster, refused) *observation, description string) Rule {
		return Rule{
			Name: name, Description: description, Kinds: append(kinds(snapshot.DeploymentKind), podOwners...),
			check: func(c *cluster, w object) []*observation {
				if !c.lacksPods(w) {
					return nil
				}
				return only(check(c, c.refusedPod(w)))
			},
		}
	}
	return []Rule{
		rule("quota-exceeded", quotaExceeded, "A ResourceQuota has no room for a workload's next pod, or wants requests or limits that it lacks."),
		rule("limit-range-violated", limitRangeViolated, "A workload's pods ask for more or less than a LimitRange allows."),
		rule("pod-security-violated", podSecurityViolated, "A workload's pods break the Pod Security level of their namespace."),
		rule("pods-refused", podsRefused, "The API server refuses a workload's pods for another reason, such as a webhook or a policy."),
	}
}

// noReplicaSet is the reason of a Deployment whose new ReplicaSet is refused.
const noReplicaSet = "ReplicaSetCreateError"

// lacksPods reports whether a workload should have created more pods than it has.
func (c *cluster) lacksPods(w object) bool {
	if w.GroupKind() == snapshot.DeploymentKind {
		return c.deploymentLacksPods(w)
	}
	r := w.replicas()
	if r.created >= r.desired || !deletionTime(w).IsZero() || w.UID == "" && !hasRun(w) {
		return false
	}
	switch w.GroupKind() {
	case snapshot.StatefulSetKind:
		// In order, it doesn't try the next pod until the last is ready.
		return r.ready == r.created || w.Get("spec.podManagementPolicy").Str == "Parallel"
	case snapshot.JobKind:
		// Between two attempts it has no pod either.
		return len(c.podsOf(w.Node)) == 0 && w.Get("status.failed").Int() == 0
	}
	return true
}

// deploymentLacksPods has a Deployment speak for its ReplicaSets only where those are absent.
func (c *cluster) deploymentLacksPods(w object) bool {
	if strings.Contains(w.status.Raw, noReplicaSet) && w.conditions().Get("Progressing").Reason == noReplicaSet {
		return true
	}
	if len(c.presentOwned(w.Node)) > 0 {
		return false
	}
	r := w.replicas()
	return w.conditions().Get("ReplicaFailure").IsTrue() || max(r.created, r.ready) < r.desired && hasRun(w) &&
		int64(len(c.podsOf(w.Node))) < r.desired && !w.Get("spec.paused").Bool() && deletionTime(w).IsZero()
}

func (c *cluster) presentOwned(deployment *graph.Node) []*graph.Node {
	return slices.DeleteFunc(c.targets(deployment, graph.Owns), func(n *graph.Node) bool { return n.Presence != graph.Present })
}

func (c *cluster) allLackingPods() []object {
	return memo(c, "lacking", func() (all []object) {
		for _, kind := range append(kinds(snapshot.DeploymentKind), podOwners...) {
			c.eachObject(c.byKind[kind], func(w object) {
				if c.lacksPods(w) {
					all = append(all, w)
				}
			})
		}
		return all
	})
}

// refusal returns the API server's answer to a workload's last attempt to
// create a pod, without the pod's random name, or "" if that is not recorded.
func (c *cluster) refusal(w object) string {
	said := c.lastWarning(*w.Entry, "", "FailedCreate")
	for _, condition := range w.conditions() {
		if condition.Type == "ReplicaFailure" && condition.IsTrue() || condition.Reason == noReplicaSet {
			said = condition.Message
		}
	}
	for _, preamble := range []string{"Error creating: ", " failed error: ", " is forbidden: ", "Internal error occurred: "} {
		if _, rest, found := strings.Cut(said, preamble); found {
			said = rest
		}
	}
	return said
}

// A refused is a workload that lacks pods, with the pod that it would create.
type refused struct {
	workload object
	said     string
	pod      *corev1.Pod
	// predicted is the LimitRange or quota that would refuse the pod or its claims.
	predicted admission.Refusal
}

func decodeAll[T any](c *cluster, nodes []*graph.Node) []*T {
	all := make([]*T, len(nodes))
	for i, n := range nodes {
		all[i] = snapshot.Decode[T](c.read(n).Object)
	}
	return all
}

func (c *cluster) refusedPod(w object) refused {
	policies := admission.NewNamespace(
		decodeAll[corev1.LimitRange](c, c.in(limitRangeKind, w.Namespace)), decodeAll[corev1.ResourceQuota](c, c.in(quotaKind, w.Namespace)))
	r := refused{workload: w, said: c.refusal(w), pod: decode[corev1.Pod](w.Get("spec.template"))}
	policies.SetDefaults(r.pod)
	var refusal *admission.Refusal
	for _, claim := range c.nextClaims(w) {
		refusal = cmp.Or(refusal, policies.AdmitClaim(claim))
	}
	r.predicted = *cmp.Or(refusal, policies.AdmitPod(r.pod), &r.predicted)
	return r
}

// nextClaims returns the claims that a StatefulSet has yet to make for its next pod.
func (c *cluster) nextClaims(w object) []*corev1.PersistentVolumeClaim {
	var claims []*corev1.PersistentVolumeClaim
	for _, template := range w.Get("spec.volumeClaimTemplates").Array() {
		claim := decode[corev1.PersistentVolumeClaim](template)
		claim.Name = fmt.Sprintf("%s-%s-%d", claim.Name, w.Name, w.Get("spec.ordinals.start").Int()+w.replicas().created)
		if n := c.find(claimKind, w.Namespace, claim.Name); c.covered(claimKind, w.Namespace) && (n == nil || n.Presence != graph.Present) {
			claims = append(claims, claim)
		}
	}
	return claims
}

// saidOtherwise reports whether the server's answer is known, and has none of the phrases.
func (r refused) saidOtherwise(phrases ...string) bool {
	return r.said != "" && !containsAny(r.said, phrases...)
}

func (c *cluster) observeRefusal(r refused, role role, format string, args ...any) *observation {
	o := observe(r.workload.Node, role, Warning, format, args...).withState("pods refused")
	for _, owner := range c.sources(r.workload.Node, graph.Owns) {
		if kind := owner.GroupKind(); kind == snapshot.DeploymentKind || kind == snapshot.CronJobKind {
			o.subject = owner.Ref
		}
	}
	if r.said != "" {
		o.corroboration = []string{fmt.Sprintf("%s is told: %s", named(r.workload.Ref), brief(r.said))}
	}
	return o.withEvidence(o.corroboration...)
}

func quotaExceeded(c *cluster, r refused) *observation {
	if r.saidOtherwise("exceeded quota: ", "failed quota: ") {
		return nil
	}
	refusal := r.predicted
	if _, rest, found := strings.Cut(r.said, " quota: "); found {
		end := max(0, strings.IndexAny(rest, ",:"))
		if refusal.Kind != admission.ResourceQuota || refusal.Name != rest[:end] {
			refusal = admission.Refusal{Kind: admission.ResourceQuota, Name: rest[:end], Reason: brief(strings.TrimLeft(rest[end:], ",: "))}
		}
	}
	if refusal.Kind != admission.ResourceQuota {
		return nil
	}
	o := c.observeRefusal(r, cause, "ResourceQuota %s refuses more pods: %s", refusal.Name, refusal.Reason).
		withFix("Raise the quota, or have the namespace's pods ask for less.")
	if strings.Contains(refusal.Reason, "must specify") {
		o.withFix("Give the containers those requests and limits, or add a LimitRange with defaults.")
	}
	o.subject = snapshot.Ref{APIVersion: "v1", Kind: refusal.Kind, Namespace: r.workload.Namespace, Name: refusal.Name}
	return o
}

func limitRangeViolated(c *cluster, r refused) *observation {
	const fix = "Bring the requests and limits into the range, or widen it."
	switch {
	case r.saidOtherwise(" usage per ", "limit to request ratio", "must be less than or equal to"):
		return nil
	case r.predicted.Kind == admission.LimitRange:
		return c.observeRefusal(r, cause, "LimitRange %s refuses the pods: %s", r.predicted.Name, r.predicted.Reason).withFix(fix)
	case r.said != "":
		return c.observeRefusal(r, cause, "a LimitRange refuses the pods: %s", brief(r.said)).withFix(fix)
	}
	return nil
}

func podSecurityViolated(c *cluster, r refused) *observation {
	const fix = "Make the pod's securityContext meet the level, or lower the namespace's label pod-security.kubernetes.io/enforce."
	if r.saidOtherwise("violates PodSecurity") {
		return nil
	}
	if level, violations := admission.CheckSecurity(c.namespaceLabels(r.workload.Namespace), r.pod); violations != "" {
		return c.observeRefusal(r, cause, "the pods violate PodSecurity %q, the Pod Security level of their namespace: %s", level, violations).withFix(fix)
	}
	if r.said == "" {
		return nil
	}
	return c.observeRefusal(r, cause, "the pod %s", brief(r.said)).withFix(fix)
}

func podsRefused(c *cluster, r refused) *observation {
	if r.said != "" {
		return c.blameWebhook(c.observeRefusal(r, symptom, "its pods are refused: %s", brief(r.said)).withFix("Mend what the message names."), r.said)
	}
	if r.workload.GroupKind() != snapshot.JobKind {
		return nil // Other workloads are reported for being short of pods.
	}
	role := symptom
	if !c.beyond(r.workload.Created, recent) || r.workload.Get("spec.managedBy").Exists() {
		role = transient
	}
	return c.observeRefusal(r, role, "%s has no pod", named(r.workload.Ref)).withFix("Read the Job's events.")
}
