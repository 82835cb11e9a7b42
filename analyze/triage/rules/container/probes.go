package container

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"cmt/analyze/events"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/event"
)

// kills returns the kubelet's word that it killed the container for this probe.
func (pr *probe) kills(p *triage.Pass, since time.Time) []event.Facts {
	// It begins "Container", or for a sidecar "Init container".
	said := "ontainer " + pr.k.Name + " failed " + pr.kind + " probe"
	return slices.DeleteFunc(pr.k.warnings(p, since, events.Killing), func(w event.Facts) bool {
		return !strings.Contains(w.Message, said)
	})
}

// ranOut reports whether a run ended when it would if the probe never passed.
func (pr *probe) ranOut(end corev1.ContainerStateTerminated) bool {
	// The last probe may time out, and the program takes a moment to stop.
	latest := pr.window() + pr.period() + facts.Seconds(pr.TimeoutSeconds)*time.Duration(pr.threshold()) + time.Second
	if end.ExitCode == exitKilled {
		grace := cmp.Or(pr.TerminationGracePeriodSeconds, pr.k.of.FullPod().Spec.TerminationGracePeriodSeconds)
		latest += facts.Seconds(ptr.Deref(grace, corev1.DefaultTerminationGracePeriodSeconds))
	}
	took, known := lasted(end)
	return known && took > time.Second && !pr.tooSoon(end) && took <= latest
}

// tooSoon reports whether a run ended before the probe can have failed often enough.
func (pr *probe) tooSoon(end corev1.ContainerStateTerminated) bool {
	took, known := lasted(end)
	return known && took+time.Second < pr.window()-pr.period()
}

// killed reports whether the kubelet ended a run for this probe. A failure alone proves
// nothing: a program that crashes by itself fails a probe or two on the way.
func (pr *probe) killed(p *triage.Pass, end corev1.ContainerStateTerminated) bool {
	kills := pr.kills(p, end.StartedAt.Time)
	switch {
	case len(kills) > 0 && kills[0].LastSeen.After(end.StartedAt.Time):
		return true
	case pr.tooSoon(end):
		return false
	case len(kills) > 0:
		return mayBeStopped(end) || pr.ranOut(end)
	case len(pr.failures) > 0:
		return signalled(end) || mayBeStopped(end) && pr.ranOut(end)
	case pr.kind == liveness && len(p.Warnings.Of(*pr.k.of.Entry)) == 0 && signalled(end):
		return true // Without Events, the signal is all that there is to go by.
	}
	_, timed := lasted(end)
	return (signalled(end) || end.ExitCode == 0) && pr.ranOut(end) || signalled(end) && !timed
}

// killingProbe returns the probe for which the kubelet ended a run, or nil.
func killingProbe(p *triage.Pass, k container, end corev1.ContainerStateTerminated) *probe {
	// A reason that is not the program's own exit is the runtime's or the node's.
	if !slices.Contains([]string{"", "Error", "Completed"}, end.Reason) || failedHook(p, k, end) {
		return nil
	}
	var best *probe
	for _, kind := range []string{startup, liveness} {
		pr := k.probe(p, kind, end.StartedAt.Time)
		if pr == nil || !pr.killed(p, end) {
			continue
		}
		// The liveness probe only runs once the other has passed.
		if best == nil || len(pr.failures)+len(pr.kills(p, end.StartedAt.Time)) > 0 &&
			len(best.kills(p, end.StartedAt.Time)) == 0 {
			best = pr
		}
	}
	return best
}

// lag is how long before the capture a pod may have been seen: the commands of a transcript run one after another.
func (k container) lag() time.Duration {
	if k.of.Partial() {
		return 2 * time.Minute
	}
	return 0
}

// goesOn judges a probe that has killed a container only once or twice, and may have done with it.
func (pr *probe) goesOn(p *triage.Pass, end corev1.ContainerStateTerminated) bool {
	running := pr.k.State.Running
	if running == nil || !p.Within(end.FinishedAt.Time, facts.Recent) {
		return false
	}
	took, _ := lasted(end)
	failsAgain := len(pr.failures) > 0 && pr.failures[0].LastSeen.After(running.StartedAt.Time)
	outlived := p.Beyond(running.StartedAt.Time, took+pr.period()+pr.k.lag())
	switch kills := pr.kills(p, end.StartedAt.Time); {
	case pr.hasty():
		return p.Within(end.FinishedAt.Time, facts.Recent/2)
	case pr.mistake(p) != diagnosis{}:
		return !outlived
	default:
		return !outlived && took < facts.Recent && len(kills) > 0 && (kills[0].Count > 1 || failsAgain && !pr.k.Ready)
	}
}

func probeKills(p *triage.Pass, k container) *triage.Observation {
	end, dying := lastTermination(p, k)
	if !dying && k.RestartCount == 0 {
		return probeWillKill(p, k)
	}
	pr := killingProbe(p, k, end)
	if pr == nil || !dying && !pr.goesOn(p, end) {
		return nil
	}
	log := readLog(p, k, k.State.Terminated == nil)
	return k.observe(p, triage.Cause, pr.explain(p, " and is killed"+withRestarts(k), log)).
		WithEvidence(terminationEvidence(p, k, end)).WithEvidence(pr.evidence(p)...).WithEvidence(log.evidence...)
}

// probeWillKill finds a mistaken liveness probe before its first kill.
func probeWillKill(p *triage.Pass, k container) *triage.Observation {
	if k.State.Running == nil || !k.Ready {
		return nil
	}
	pr := k.probe(p, liveness, p.Now)
	if pr == nil || pr.failureCount() < 2 || !p.Within(pr.failures[0].LastSeen, pr.period()+k.lag()) ||
		p.Beyond(k.State.Running.StartedAt.Time, pr.window()+time.Minute+k.lag()) || pr.mistake(p) == (diagnosis{}) {
		return nil
	}
	return k.observe(p, triage.Cause, pr.explain(p, " and is about to be killed", logTail{})).
		WithEvidence(pr.evidence(p)...)
}

// awaitsFirstProbe reports whether the snapshot's time falls within a container's first initial delay,
// so that nothing shows its probe to have run. A time that is only that of the start says nothing.
func awaitsFirstProbe(p *triage.Pass, k container, due time.Time) bool {
	return k.RestartCount == 0 && p.Now.After(k.State.Running.StartedAt.Time) && p.Now.Before(due)
}

// awaitedProbe returns the probe that keeps a running container from being ready, or nil.
func awaitedProbe(p *triage.Pass, k container) *probe {
	since := k.State.Running.StartedAt.Time
	if unready := k.of.Conditions().Get("Ready").Since; unready.After(since) {
		since = unready
	}
	first, ready := k.probe(p, startup, since), k.probe(p, readiness, since)
	if first == nil {
		return ready
	}
	// A description doesn't say whether it has started, but only then is the other probe run.
	started := ready != nil && (len(ready.failures) > 0 || len(first.failures) == 0)
	if ptr.Deref(k.Started, started) {
		return ready
	}
	return first
}

// failingProbe returns the probe that has kept a running container unready for long enough to judge, or nil.
func failingProbe(p *triage.Pass, k container) *probe {
	if _, dying := lastTermination(p, k); k.Ready || k.State.Running == nil || dying || k.role == "init container" {
		return nil
	}
	pr := awaitedProbe(p, k)
	if pr == nil {
		return nil
	}
	due := k.State.Running.StartedAt.Time
	if !due.IsZero() {
		due = due.Add(facts.Seconds(pr.InitialDelaySeconds))
	}
	young := facts.InGrace(p, due) || facts.InGrace(p, k.of.Conditions().Get("Ready").Since) ||
		awaitsFirstProbe(p, k, due)
	if young && pr.wrongAnswer(p) == (diagnosis{}) {
		return nil
	}
	return pr
}

func probeFails(p *triage.Pass, k container) *triage.Observation {
	pr := failingProbe(p, k)
	if pr == nil {
		return nil
	}
	log, started := readLog(p, k, false), phrase.Ago(p.Clock, k.State.Running.StartedAt.Time)
	role := triage.Symptom
	// A program that is still starting does not listen yet, or says that it is unavailable.
	if facts.StartsBesideOthers(p, k.of.Node) && (pr.unanswered() || pr.status() == "503") &&
		pr.mistake(p) == (diagnosis{}) {
		role = triage.Transient
	}
	return k.observe(p, role, pr.explain(p, "", log)).
		WithEvidence(fmt.Sprintf("%s of pod %s started %s and is not ready", k, k.of.Name, started)).
		WithEvidence(pr.evidence(p)...).WithEvidence(log.evidence...)
}
