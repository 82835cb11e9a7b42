package triage

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

func containerRules() []Rule {
	rule := func(name string, check func(*cluster, container) *observation, description string) Rule {
		return Rule{Name: name, Description: description, Kinds: kinds(snapshot.PodKind), wants: mayBeTroubled, check: perContainer(check)}
	}
	return []Rule{
		rule("image-pull", imagePull, "An image cannot be pulled: its name is not valid, it does not exist, or credentials are lacking."),
		rule("oom-killed", oomKilled, "A container is killed for using more memory than its limit."),
		rule("probe-kills", probeKills, "A liveness or startup probe fails, and the kubelet keeps restarting the container."),
		rule("crash-loop", crashLoop, "A container, init container or sidecar keeps exiting."),
		rule("container-not-created", containerNotCreated, "The kubelet or the runtime refuses to create a container."),
		rule("probe-fails", probeFails, "A container runs, and fails its readiness or startup probe."),
	}
}

// mayBeTroubled passes over pods that are well, have ended, or are unready only
// because their node is down: there can be thousands of those.
func mayBeTroubled(c *cluster, n *graph.Node) bool {
	p := n.Pod
	if p.Finished() || p.Terminating || p.Node == "" && p.Phase == corev1.PodPending && p.Status == string(corev1.PodPending) {
		return false
	}
	if c.nodeIsDown(p.Node) {
		return p.Failing && p.Status != string(corev1.PodRunning)
	}
	return p.Failing || p.Phase == "" || c.within(p.LastRestart, recent)
}

// A container is one that the kubelet has reported on.
type container struct {
	corev1.ContainerStatus
	spec corev1.Container
	// role is "container", "init container" or "sidecar".
	role string
	of   object
}

func (k container) String() string { return k.role + " " + k.Name }

func containersOf(o object) []container {
	var all []container
	add := func(role string, specs []corev1.Container, statuses []corev1.ContainerStatus) {
		for _, status := range statuses {
			k := container{ContainerStatus: status, role: role, of: o}
			if at := slices.IndexFunc(specs, func(c corev1.Container) bool { return c.Name == status.Name }); at >= 0 {
				k.spec = specs[at]
			}
			if role != "container" && k.spec.RestartPolicy != nil && *k.spec.RestartPolicy == corev1.ContainerRestartPolicyAlways {
				k.role = "sidecar"
			}
			all = append(all, k)
		}
	}
	add("init container", o.pod.Spec.InitContainers, o.pod.Status.InitContainerStatuses)
	add("container", o.pod.Spec.Containers, o.pod.Status.ContainerStatuses)
	return all
}

// perContainer stops at a pod's first container with the fault: in a second,
// it is most likely the same one.
func perContainer(check func(*cluster, container) *observation) func(*cluster, object) []*observation {
	return func(c *cluster, o object) []*observation {
		for _, k := range containersOf(o) {
			if made := check(c, k); made != nil {
				return only(made)
			}
		}
		return nil
	}
}

// observePod begins an observation whose cause lies in the pod's workload, so
// that its replicas make one finding.
func (c *cluster) observePod(n *graph.Node, r role, format string, args ...any) *observation {
	o := observe(n, r, Warning, format, args...).withState(n.Pod.Status)
	if o.subject = c.workloadOf(n); n.Pod.Status == string(corev1.PodRunning) && n.Pod.Failing {
		o.state = "not ready"
	}
	if !n.Pod.Failing && n.Pod.Phase != "" {
		o.harms, o.endangers = nil, o.harms
	}
	return o
}

func (k container) waiting() corev1.ContainerStateWaiting {
	return *cmp.Or(k.State.Waiting, &corev1.ContainerStateWaiting{})
}

var pullReasons = []string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "RegistryUnavailable", "ImageInspectError"}

var pullErrors = sync.OnceValues(func() (notFound, refused *regexp.Regexp) {
	return regexp.MustCompile(`(?i)not ?found|manifest unknown|name unknown`),
		regexp.MustCompile(`(?i)unauthori[sz]ed|authoriz|authentication|denied|forbidden|credentials|\b40[13]\b`)
})

func imagePull(c *cluster, k container) *observation {
	waiting := k.waiting()
	if !slices.Contains(pullReasons, waiting.Reason) {
		return nil
	}
	image := cmp.Or(k.spec.Image, k.Image)
	// The back-off's own message may not repeat the registry's answer.
	answer := cmp.Or(c.lastWarning(*k.of.Entry, `Failed to pull image "`+image+`"`), waiting.Message)
	answer = strings.NewReplacer(`Back-off pulling image "`+image+`"`, "", `Failed to pull image "`+image+`"`, "").Replace(answer)
	answer = strings.TrimLeft(answer, ": ")

	o := c.observePod(k.of.Node, cause, "%s", joined("cannot pull image "+image, brief(answer))).
		withFix("Check the image's name and tag, that the node can reach the registry, and the pull Secret.")
	// An image may well be named "authorization".
	repository, _, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	telling := strings.ReplaceAll(strings.ReplaceAll(answer, image, ""), "/"+repository, "")
	notFound, refused := pullErrors()
	switch secret := c.missingPullSecret(k.of.Node); {
	case waiting.Reason == "InvalidImageName":
		o.message, o.fix = fmt.Sprintf("cannot pull image %s: its name is invalid", image), "Correct the image's name."
	case waiting.Reason == "ErrImageNeverPull":
		o.message, o.fix = fmt.Sprintf("image %s is not on the node, and its pull policy is Never", image), "Load the image on the node, or change the policy."
	case notFound.MatchString(telling) && !refused.MatchString(telling):
		o.message, o.fix = fmt.Sprintf("cannot pull image %s: not found", image), "Correct the image's name or tag, or push the image."
		if secret != nil { // Some registries hide what one may not read.
			o.message += fmt.Sprintf("; pull Secret %s is missing too", secret.Name)
		}
	case secret != nil:
		o.subject, o.message = secret.Ref, fmt.Sprintf("cannot pull image %s: pull Secret %s is missing", image, secret.Name)
		o.withFix("Create %s with the registry's credentials.", secret.Ref)
	case refused.MatchString(telling):
		o.message = fmt.Sprintf("cannot pull image %s, for want of credentials: %s", image, brief(answer))
		if secrets := names(c.targets(k.of.Node, graph.PullsWith)); len(secrets) > 0 {
			o.message += "; it pulls with Secret " + some(secrets)
		}
		o.withFix("Give the pod, or its ServiceAccount, a pull Secret that may read this image.")
	}
	if o.subject.GroupKind() != secretKind {
		o.sharedCause = k.of.Namespace + " " + image
	}
	return o.withEvidence(k.evidence()).withEvidence(c.events(*k.of.Entry, "Failed", "FailedToRetrieveImagePullSecret")...)
}

func (c *cluster) missingPullSecret(pod *graph.Node) *graph.Node {
	for _, secret := range c.targets(pod, graph.PullsWith) {
		if secret.Presence == graph.Missing {
			return secret
		}
	}
	return nil
}

func (k container) evidence() string {
	state := "is running"
	if waiting := k.waiting(); waiting.Reason != "" {
		state = joined("is in "+waiting.Reason, brief(waiting.Message))
	} else if k.State.Terminated != nil {
		state = "has ended"
	}
	return fmt.Sprintf("%s of pod %s %s", k, k.of.Name, state)
}

// kubeletsLack matches what the kubelet says of a ConfigMap, Secret or key that it can't find.
var kubeletsLack = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(configmap|secret) "([^"]+)" not found|couldn't find key \S+ in (ConfigMap|Secret) \S+/(\S+)`)
})

// blameLacking moves o's subject to the object that a message says is lacking.
// That matters where such objects were not captured, and no other rule can tell.
func blameLacking(o *observation, message string) *observation {
	if match := kubeletsLack().FindStringSubmatch(message); match != nil {
		kind := configMapKind.Kind
		if strings.EqualFold(match[1]+match[3], secretKind.Kind) {
			kind = secretKind.Kind
		}
		o.subject = snapshot.Ref{APIVersion: "v1", Kind: kind, Namespace: o.subject.Namespace, Name: match[2] + match[4]}
		o.withFix("Create or complete %s, or correct the name where it is referred to.", o.subject)
	}
	return o
}

func containerNotCreated(c *cluster, k container) *observation {
	waiting := k.waiting()
	if _, dying := c.death(k); dying || slices.Contains(pullReasons, waiting.Reason) ||
		slices.Contains([]string{"", "ContainerCreating", "PodInitializing", crashLoopBackOff}, waiting.Reason) {
		return nil
	}
	r := cause
	if waiting.Message == "" || kubeletsLack().MatchString(waiting.Message) {
		r = symptom
	}
	o := c.observePod(k.of.Node, r, "%s", joined(fmt.Sprintf("%s cannot start (%s)", k, waiting.Reason), brief(waiting.Message))).
		withEvidence(k.evidence()).withFix("Correct the container's spec, or its image, as the message says.")
	o.corroboration = o.evidence
	return blameLacking(o, waiting.Message)
}
