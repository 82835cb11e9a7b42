package container

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/words"
)

// IsSetUp reports whether a pod is past the trouble that its Events tell of for another hour.
// The kubelet mounts the volumes, then makes the sandbox, and only then starts a container.
func IsSetUp(o triage.Object) bool {
	running := func(s corev1.ContainerStatus) bool { return s.State.Running != nil }
	return slices.ContainsFunc(facts.Statuses(o.FullPod()), running) ||
		o.Conditions().Get(string(corev1.PodReadyToStartContainers)).IsTrue()
}

// refusals are what the kubelet, containerd and runc say when they can't create or start a container.
var refusals = []struct {
	// said holds parts of the error, all of which must be there.
	said       []string
	cause, fix string
}{
	{[]string{"executable file", "not found"}, "its command is not in the image", "Correct the command or the image"},
	{[]string{"exec: ", "no such file"}, "its command is not in the image", "Correct the command or the image"},
	{[]string{"exec: ", "permission denied"}, "its command is not executable",
		"Correct the command, or its mode in the image"},
	{[]string{"no command specified"}, "neither it nor its image has a command", "Give it a command"},
	{[]string{"runAsNonRoot", "non-numeric user"}, "its image's user is a name, which may be root's",
		"Set a numeric runAsUser"},
	{[]string{"runAsNonRoot"}, "it may not run as root, and its image does", "Set runAsUser to another user"},
	{[]string{"breaks non-root policy"}, "it may not run as root, and runAsUser is 0", "Set runAsUser to another user"},
	{[]string{"error mounting", "not a directory"}, "a file and a directory are mounted on each other",
		"Correct the mountPath or subPath"},
	{[]string{"error mounting", "read-only file system"}, "a mount point lies in a read-only volume",
		"Move the mountPath"},
	{[]string{"subPath", "for volumeMount"}, "a subPath cannot be prepared in its volume", "Correct the subPath"},
}

// runtimeError leaves out the layers that a runtime's error has passed through.
func runtimeError(message string) string {
	for _, layer := range []string{
		"failed to create containerd task: ", "unable to start container process: ", "error during container init: ",
	} {
		if _, rest, found := strings.Cut(message, layer); found {
			message = rest
		}
	}
	return phrase.Brief(strings.TrimSuffix(message, ": unknown"))
}

// refusal says why a container was not created or started.
func refusal(p *triage.Pass, k container, reason, message string) diagnosis {
	text := fmt.Sprintf("%s cannot start (%s)", k, reason)
	for _, r := range refusals {
		if !slices.ContainsFunc(r.said, func(part string) bool { return !strings.Contains(message, part) }) {
			return diagnose(words.Joined(text+", because "+r.cause, runtimeError(message)), "%s: %s.", r.fix, k.edit(p))
		}
	}
	if message == "" {
		return diagnose(text, "Read the reason in its Events: %s.", phrase.Kubectl("describe", k.of.Ref))
	}
	return diagnose(words.Joined(text, runtimeError(message)),
		"Read the runtime's log on %s, or if the error names something in the spec, correct that: %s.",
		facts.NodeOf(k.of.Node), k.edit(p))
}

func hookFailure(p *triage.Pass, k container) diagnosis {
	hook := "its postStart hook"
	if hooks := k.spec.Lifecycle; hooks != nil && hooks.PostStart != nil && hooks.PostStart.Exec != nil {
		hook += " (" + phrase.Brief(strings.Join(hooks.PostStart.Exec.Command, " ")) + ")"
	}
	return diagnose(fmt.Sprintf("%s is killed because %s fails", k, hook),
		"Read what it printed in the kubelet's log on %s, and correct it: %s.", facts.NodeOf(k.of.Node), k.edit(p))
}

func containerNotCreated(p *triage.Pass, k container) *triage.Observation {
	waiting := k.waiting()
	if _, dying := lastTermination(p, k); dying || slices.Contains(pullReasons, waiting.Reason) ||
		slices.Contains([]string{"", "ContainerCreating", "PodInitializing", crashLoopBackOff}, waiting.Reason) ||
		starvedAtStart(k, waiting.Message) {
		return nil
	}
	role := triage.Cause
	if waiting.Message == "" || facts.NotFoundMessage().MatchString(waiting.Message) {
		role = triage.Symptom
	}
	// A description has the reason only in its Events. However old the last is, the container still waits.
	for _, w := range k.warnings(p, time.Time{}, "Failed") {
		if said, found := strings.CutPrefix(w.Message, "Error: "); found && waiting.Message == "" &&
			!slices.Contains(pullReasons, said) {
			waiting.Message = said
		}
	}
	d := refusal(p, k, waiting.Reason, waiting.Message)
	if waiting.Reason == postStartHookError {
		d = hookFailure(p, k)
	}
	o := k.observe(p, role, d).WithEvidence(k.evidence())
	o.Corroboration = o.Evidence
	return facts.BlameNotFound(o, waiting.Message)
}
