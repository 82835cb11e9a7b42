package container

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/words"
)

// Holdup observes a pod that a container keeps unready without failing, or returns nil. The
// severity is Info unless something shows that the container waits in vain.
func Holdup(p *triage.Pass, o triage.Object) *triage.Observation {
	const patience = 5 * time.Minute
	all := containersOf(o)
	for _, k := range all {
		if k.role == "init container" && k.State.Running != nil && p.Beyond(k.State.Running.StartedAt.Time, patience) {
			return longInit(p, k)
		}
	}
	unready := slices.DeleteFunc(all, func(k container) bool { return k.Ready || k.role == "init container" })
	unfinished := func(k container) bool {
		end, dying := lastTermination(p, k)
		return k.State.Terminated == nil || dying || end.ExitCode != 0
	}
	// A Job's containers are meant to complete, and its pods need not be ready.
	inJob := facts.JobOf(p, o.Node) != nil
	if inJob || len(unready) == 0 || slices.ContainsFunc(unready, unfinished) ||
		facts.InGrace(p, unready[0].State.Terminated.FinishedAt.Time) {
		return nil
	}
	k := unready[0]
	made := k.observe(p, triage.Symptom, diagnose(
		k.String()+" has completed and is not started again, so the pod is never ready",
		"If the pod is to serve, make that an init container: %s.", k.edit(p)))
	made.Severity = triage.Info
	return made
}

func longInit(p *triage.Pass, k container) *triage.Observation {
	log := readLog(p, k, false)
	said := log.reason
	if len(log.records) > 0 {
		said = cmp.Or(said, phrase.Brief(log.records[len(log.records)-1].Summary()))
	}
	text := fmt.Sprintf("the pod waits for %s, which has run for %s", k,
		phrase.Age(p.Clock, k.State.Running.StartedAt.Time))
	d := diagnose(words.Joined(text, said), "See what it waits for: %s.", logsCommand(k))
	made := k.observe(p, triage.Symptom, d).WithEvidence(log.evidence...)
	// One that restores or migrates may rightly take long.
	if log.reason == "" && !strings.Contains(strings.ToLower(k.Name+" "+said), "wait") {
		made.Severity = triage.Info
	}
	return made
}
