// Package workload has the rules for Deployments, StatefulSets, DaemonSets and their like.
package workload

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/snapshot/workload"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	return []triage.Rule{
		{
			Name: "dns-down", Kinds: facts.Kinds(snapshot.DeploymentKind, snapshot.DaemonSetKind),
			Wants: facts.MayBeDNS, Check: dnsDown,
			Description: "The cluster's DNS has no ready pod.",
		},
		{
			Name: abandonedRevision, Kinds: facts.Kinds(snapshot.StatefulSetKind), Check: stuckOnAbandonedRevision,
			Description: "A StatefulSet's template has been changed or reverted, but it waits for a failing pod of " +
				"the revision that was given up, and will not replace it.",
			Explains: facts.Failures("image-pull", "oom-killed", "container-not-created", "unschedulable"),
			Explain:  ofAbandonedRevision,
		},
		{
			Name: "workload-unavailable", Kinds: graph.LongRunning, Wants: hasNoDeployment, Check: workloadUnavailable,
			Description: "A workload is short of ready pods, or its rollout has stalled, and no other rule says why.",
			Fallback:    true,
		},
	}
}

// hasNoDeployment passes over the ReplicaSets that a Deployment speaks for.
func hasNoDeployment(p *triage.Pass, n *graph.Node) bool {
	return n.GroupKind() != snapshot.ReplicaSetKind && n.GroupKind() != snapshot.ReplicationControllerKind ||
		!slices.ContainsFunc(p.Graph.Sources(n, graph.Owns), func(owner *graph.Node) bool {
			return owner.Presence == graph.Present && owner.GroupKind() == snapshot.DeploymentKind
		})
}

// settling reports whether a workload's shortfall may well pass: it is new, or
// the pods that it waits for are.
func settling(p *triage.Pass, w triage.Object) bool {
	const patience = 5 * time.Minute
	if w.GroupKind() == snapshot.DeploymentKind && facts.WithinDeadline(p, w) {
		return true
	}
	young := func(n *graph.Node) bool {
		return p.Within(n.Created, patience) ||
			n.Pod != nil && (n.Pod.Terminating || p.Within(n.Pod.LastRestart, time.Minute))
	}
	awaited := slices.DeleteFunc(facts.PodsOf(p, w.Node), facts.IsReady)
	if len(awaited) == 0 {
		available := w.Conditions().Get("Available")
		justChanged := facts.InGrace(p, available.Since) || w.Outdated(snapshot.Condition{}) != "" && !p.Now.IsZero()
		return young(w.Node) && !available.IsFalse() || justChanged && facts.Replicas(w).Ready > 0
	}
	return !slices.ContainsFunc(awaited, func(n *graph.Node) bool { return !young(n) })
}

func workloadUnavailable(p *triage.Pass, w triage.Object) []*triage.Observation {
	r := facts.Replicas(w)
	if r.Ready == 0 && !w.Get("status.observedGeneration").Exists() && !w.Partial() {
		// The oldest servers don't count them.
		r.Ready = int64(len(facts.Filter(facts.PodsOf(p, w.Node), facts.IsReady)))
	}
	// Few have timed out, and reading every workload's conditions is slow.
	stalled := strings.Contains(w.Get("status").Raw, "ProgressDeadlineExceeded") &&
		w.Rollout().TimedOut()
	complete := r.Ready >= r.Desired && r.Current <= r.Desired && !stalled
	if r.Desired == 0 || complete || omitsCounts(w) || !facts.HasRun(w) || w.Deleting {
		return nil
	}
	progress := w.Rollout()
	o := triage.Observe(w.Node, triage.Symptom, triage.Warning, "%s has %s pods ready", phrase.Named(w.Ref),
		readyOf(r)).WithState(readyOf(r)).
		WithFix("No cause shows in the snapshot. Read the events of its pods, and its own: %s.",
			phrase.Kubectl("describe", w.Ref))
	switch {
	case r.Ready == 0:
		o.Severity = triage.Critical
	case r.Ready >= r.Desired && !stalled:
		o.Role = triage.Transient
	case !stalled && !p.ListIn(snapshot.PodKind, w.Namespace).Complete && p.Health(w).Health != health.Degraded:
		o.Role = triage.Transient // It is under way, and its pods are not here to say otherwise.
	}
	if !stalled && settling(p, w) {
		o.Role = triage.Transient
	}
	if w.Partial() && !stalled {
		weighPods(p, o, w, r)
	}
	if stalled {
		o.Fix += " To go back: " + phrase.Kubectl("rollout undo", w.Ref) + "."
		o.Message = fmt.Sprintf("%s has passed its progress deadline, with %s pods ready", phrase.Named(w.Ref),
			readyOf(r))
		o.WithEvidence(progress.String())
	} else if progress.IsFalse() || w.Get("spec.paused").Bool() {
		o.Message = words.Joined(o.Message, phrase.Brief(progress.Explanation()))
	}
	o.Mention, o.Corroboration = whereStuck(p, w, r, stalled)
	o.WithEvidence(o.Corroboration...).WithEvidence(facts.Events(p, w.Node)...)
	if o.Mention != "" {
		o.Message += "; " + o.Mention
	}
	return triage.Only(o)
}

// weighPods is for a transcript in which a workload is short of ready pods, and another command
// shows enough. That passes, unless they are only between two restarts.
func weighPods(p *triage.Pass, o *triage.Observation, w triage.Object, r workload.Replicas) {
	ready := facts.Filter(facts.PodsOf(p, w.Node), func(n *graph.Node) bool { return n.Pod.Ready })
	if int64(len(ready)) < r.Desired {
		return
	}
	restarted := facts.Filter(ready, func(n *graph.Node) bool { return p.Within(n.Pod.LastRestart, facts.Recent) })
	if len(restarted) == 0 {
		o.Role = triage.Transient
		return
	}
	o.WithEvidence(fmt.Sprintf("another command shows pod %s as ready, but it last restarted %s",
		restarted[0].Name, phrase.Ago(p.Clock, restarted[0].Pod.LastRestart)))
}

// omitsCounts reports whether text leaves open how many pods a workload wants, or has ready.
func omitsCounts(w triage.Object) bool {
	if w.GroupKind() == snapshot.DaemonSetKind {
		return w.Omits("status.numberReady")
	}
	return w.Omits("spec.replicas") || w.Omits("status.replicas") && w.Omits("status.readyReplicas")
}

// whereStuck says where a workload is stuck, beyond its count of pods.
func whereStuck(p *triage.Pass, w triage.Object, r workload.Replicas, stalled bool) (mention string, lines []string) {
	var parts []string
	if change := lastChange(p, w); change != nil && change.revision > 0 {
		verb := "rollout stuck"
		if stalled {
			verb = "rollout stalled"
		}
		parts, lines = append(parts, verb+": "+change.summary()), change.evidence()
	} else if stalled {
		parts = append(parts, "rollout stalled")
	}
	awaited := slices.DeleteFunc(facts.PodsOf(p, w.Node), facts.IsReady)
	switch {
	case len(awaited) == 0:
	case w.GroupKind() == snapshot.StatefulSetKind && (r.Current < r.Desired || isRolling(w)) &&
		w.Get("spec.podManagementPolicy").Str != "Parallel" && !w.Omits("spec.podManagementPolicy"):
		parts = append(parts, fmt.Sprintf("the StatefulSet is stuck on %s", awaited[0].Name))
	case w.GroupKind() == snapshot.DaemonSetKind:
		var nodes []string
		for _, pod := range awaited {
			const meantFor = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution." +
				"nodeSelectorTerms.0.matchFields.0.values.0"
			if node := pod.Pod.Node; node != "" {
				nodes = append(nodes, node)
			} else if node := p.Read(pod).Get(meantFor).Str; node != "" {
				nodes = append(nodes, node)
			}
		}
		if len(nodes) == 0 {
			break
		}
		gap := fmt.Sprintf("%s has no ready pod on %s", phrase.Named(w.Ref), phrase.Some(nodes))
		if r.Ready > 0 && !slices.ContainsFunc(nodes, func(name string) bool { return facts.NodeIsDown(p, name) }) {
			parts = append(parts, gap)
		} else {
			lines = append(lines, gap)
		}
	}
	return strings.Join(parts, "; "), lines
}

// readyOf gives "1/3".
func readyOf(r workload.Replicas) string { return fmt.Sprintf("%d/%d", r.Ready, r.Desired) }
