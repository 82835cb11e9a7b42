package pod

import (
	"slices"
	"strings"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/container"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/event"
	"cmt/snapshot/words"
)

const failedAttach = "FailedAttachVolume"

var setupReasons = []string{
	failedAttach, "FailedMount", "FailedMapVolume", "FailedCreatePodSandBox", "NetworkNotReady",
	"FailedCreatePodContainer", "FailedPrepareDynamicResources",
}

// A progress holds when a pod last had a volume attached, and when the kubelet last got as far as its images.
type progress struct{ attached, pulling time.Time }

var progressIn = triage.SharedBy(func(p *triage.Pass, namespace string) map[string]progress {
	byPod := map[string]progress{}
	for _, e := range p.Events(namespace, facts.History) {
		if e.About.Kind != snapshot.PodKind.Kind {
			continue
		}
		made := byPod[e.About.Name]
		switch e.Reason {
		case "SuccessfulAttachVolume":
			made.attached = e.LastSeen
		case "Pulling", "Pulled":
			made.pulling = e.LastSeen
		}
		byPod[e.About.Name] = made
	}
	return byPod
})

// standingWarnings leaves out those of a step that the pod has since passed.
func standingWarnings(p *triage.Pass, o triage.Object) []event.Facts {
	warnings := p.Warnings.Of(*o.Entry, setupReasons...)
	if len(warnings) == 0 || container.IsSetUp(o) {
		return nil
	}
	made := progressIn(p, o.Namespace)[o.Name]
	return slices.DeleteFunc(warnings, func(w event.Facts) bool {
		return !w.LastSeen.IsZero() &&
			(made.pulling.After(w.LastSeen) || w.Reason == failedAttach && made.attached.After(w.LastSeen))
	})
}

// setupFailure words a warning.
func setupFailure(p *triage.Pass, o triage.Object, w event.Facts) (cause, fix string) {
	node, volume, said := facts.NodeOf(o.Node), "a volume", w.Message
	// The kubelet writes: MountVolume.SetUp failed for volume "tls" : ...
	if step, rest, found := strings.Cut(said, ` for volume "`); found {
		name, why, _ := strings.Cut(rest, `"`)
		volume = "volume " + name
		if strings.HasSuffix(step, " failed") && strings.HasPrefix(why, " : ") {
			said = strings.TrimPrefix(why, " : ")
		}
	}
	fix = "Read the kubelet's log on " + node
	switch w.Reason {
	case failedAttach:
		cause, fix = volume+" cannot be attached to "+node, "See what holds it: kubectl get volumeattachments"
	case "FailedMount", "FailedMapVolume":
		cause = volume + " cannot be mounted"
		if strings.Contains(said, "hostPath type check failed") {
			fix = "Create that path on " + node + ", or correct it: " + facts.EditSpec(p, o.Node)
		}
	case "NetworkNotReady":
		cause, fix = "the network of "+node+" is not ready", "Check the network plugin's pod on "+node
	case "FailedPrepareDynamicResources":
		cause, fix = "the devices that the pod claims cannot be prepared", "Check their driver's pod on "+node
	case "FailedCreatePodContainer":
		cause = "the pod's cgroup cannot be created"
	default:
		cause, fix = "the pod's sandbox cannot be created", "Read the container runtime's log on "+node
		said = strings.TrimPrefix(said, "Failed to create pod sandbox: ")
		said = strings.TrimPrefix(said, "rpc error: code = Unknown desc = ")
	}
	return words.Joined(cause+" ("+w.Reason+")", phrase.Brief(said)), fix + "."
}

func notSetUp(p *triage.Pass, o triage.Object) []*triage.Observation {
	warnings := standingWarnings(p, o)
	if len(warnings) == 0 {
		return nil
	}
	// "Unable to attach or mount volumes: timed out" follows the warning that says why.
	saysWhy := func(w event.Facts) bool { return !strings.HasPrefix(w.Message, "Unable to ") }
	w := warnings[max(0, slices.IndexFunc(warnings, saysWhy))]
	cause, fix := setupFailure(p, o, w)
	made := facts.ObservePod(p, o.Node, triage.Symptom, "%s", cause).WithFix("%s", fix).
		WithEvidence(phrase.Warnings(p.Clock, warnings)...)
	made.Corroboration = made.Evidence
	facts.BlameNotFound(made, w.Message)
	// What was not found may have been created since, and the kubelet tries again within minutes.
	lacking := p.Graph.Find(made.Subject)
	created := facts.NotFoundMessage().MatchString(w.Message) && lacking != nil &&
		lacking.Presence == graph.Present && lacking.Created.After(w.LastSeen) && !w.LastSeen.IsZero()
	if created || facts.InGrace(p, o.Created) {
		made.Role = triage.Transient
	}
	return triage.Only(made)
}
