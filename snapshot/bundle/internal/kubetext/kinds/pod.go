package kinds

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/kubetext/draft"
	"cmt/snapshot/bundle/internal/kubetext/outline"
)

var pod = mapping{
	kind: "Pod",
	keys: []string{"Node", "Status", "IP"}, censored: []string{"Status", "Containers"}, last: "Tolerations",
	description: slices.Concat(podSpec("spec"), []rule{
		controlledBy, podPhase, podNode, conditions,
		optional("Priority", "spec.priority", integer),
		optional("Priority Class Name", "spec.priorityClassName", text),
		field("Runtime Class Name", "spec.runtimeClassName", text),
		field("Termination Grace Period", "metadata.deletionGracePeriodSeconds", integer),
		field("Resources", "spec.resources", func(n *outline.Node) (any, bool) { return readResources(n), true }),
		containers("Ephemeral Containers", "spec.ephemeralContainers"),
		optional("Readiness Gates", "spec.readinessGates", list(readinessGates)),
		optional("Start Time", "status.startTime", date),
		optional("Reason", "status.reason", text),
		optional("Message", "status.message", message),
		optional("NominatedNodeName", "status.nominatedNodeName", text),
		field("IP", "status.podIP", text),
		field("IPs", "status.podIPs", list(podIPs)),
		field("QoS Class", "status.qosClass", text),
		statuses("Init Containers", "status.initContainerStatuses"),
		statuses("Containers", "status.containerStatuses"),
		statuses("Ephemeral Containers", "status.ephemeralContainerStatuses"),
		sidecars,
	}),
	headings: "NAME,READY,STATUS,RESTARTS,AGE", wide: "IP,NODE,NOMINATED NODE,READINESS GATES",
	row: []rule{
		podRow,
		field("IP", "status.podIP", text),
		field("NODE", "spec.nodeName", text),
		field("NOMINATED NODE", "status.nominatedNodeName", text),
	},
}

// podSpec reads what a pod and a pod template have in common.
func podSpec(at string) []rule {
	return []rule{
		field("Service Account", at+".serviceAccountName", text),
		containers("Init Containers", at+".initContainers"),
		containers("Containers", at+".containers"),
		volumes(at + ".volumes"),
		field("Node-Selectors", at+".nodeSelector", pairs),
		field("Tolerations", at+".tolerations", each(readToleration)),
		field("Topology Spread Constraints", at+".topologySpreadConstraints", list(spreadConstraints),
			"topologyKey", "whenUnsatisfiable", "maxSkew", "labelSelector"),
	}
}

// podTemplate reads the template that lies at a path.
func podTemplate(at string) rule {
	return under("Pod Template", append(podSpec(at+".spec"),
		field("Labels", at+".metadata.labels", pairs),
		optional("Annotations", at+".metadata.annotations", func(*outline.Node) (any, bool) { return nil, false }),
		annotations(at+".metadata.annotations"),
		optional("Service Account", at+".spec.serviceAccountName", text),
		optional("Priority Class Name", at+".spec.priorityClassName", text),
	)...)
}

func podPhase(r *reader, in *outline.Node) {
	r.apply(in, phase("Status"))
	switch status := in.Get("Status").Text(); {
	case status == string(corev1.PodSucceeded), status == string(corev1.PodFailed):
		r.Delete(Deleted) // Recent releases don't say that a finished pod is being deleted.
	case !terminating.MatchString(status):
	case in.Get("IP").Text() == "":
		r.Estimate("status.phase", string(corev1.PodPending))
	default:
		r.Estimate("status.phase", string(corev1.PodRunning))
	}
}

func podNode(r *reader, in *outline.Node) {
	if n := in.Get("Node"); n != nil {
		name, address, _ := strings.Cut(n.Text(), "/")
		r.Set("spec.nodeName", ifSet(name))
		r.Set("status.hostIP", ifSet(address))
	}
}

func ifSet(s string) any {
	if s == "" {
		return nil
	}
	return s
}

func podIPs(n *outline.Node) []corev1.PodIP {
	return mapped(n.Children, func(ip *outline.Node) corev1.PodIP { return corev1.PodIP{IP: ip.Text()} })
}

func readinessGates(n *outline.Node) []corev1.PodReadinessGate {
	return mapped(outline.Rows(n.Below()), func(row *outline.Node) corev1.PodReadinessGate {
		return corev1.PodReadinessGate{ConditionType: corev1.PodConditionType(row.Get("Type").Text())}
	})
}

// sidecars marks the init containers that can only be sidecars, which describe
// doesn't say: those with a probe, and those that have not finished in a pod that
// is initialized. A pod's READY and its requests depend on it.
func sidecars(r *reader, _ *outline.Node) {
	initialized := slices.ContainsFunc(draft.Get[[]Condition](r.Draft, Conditions), func(c Condition) bool {
		return c["type"] == string(corev1.PodInitialized) && c["status"] == string(corev1.ConditionTrue)
	})
	specs := draft.Get[[]corev1.Container](r.Draft, "spec.initContainers")
	states := draft.Get[[]corev1.ContainerStatus](r.Draft, "status.initContainerStatuses")
	for i := range specs {
		c := &specs[i]
		isSidecar := c.LivenessProbe != nil || c.ReadinessProbe != nil || c.StartupProbe != nil
		if len(states) == len(specs) {
			s := &states[i]
			overtaken := i+1 < len(states) && states[i+1].State.Waiting == nil && s.State.Running != nil
			isSidecar = isSidecar || overtaken || initialized && s.State.Terminated == nil
			if isSidecar {
				s.Started = new(s.State.Running != nil)
			}
		}
		if isSidecar {
			c.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
	}
}

var (
	tolerationPattern = regexp.MustCompile(`^([^=: ]*)(?:=([^: ]*))?(?::(\w+))?( op=Exists)?(?: for (-?\d+)s)?$`)
	spreadPattern     = regexp.MustCompile(`^(\S+):(\w+) when max skew (\d+) is exceeded(?: for selector (.*))?$`)
)

func readToleration(s string) corev1.Toleration {
	m := tolerationPattern.FindStringSubmatch(s)
	if m == nil || s == "op=Exists" {
		return corev1.Toleration{Operator: corev1.TolerationOpExists}
	}
	t := corev1.Toleration{Key: m[1], Value: m[2], Effect: corev1.TaintEffect(m[3])}
	// Before 1.19 the operator was not printed. No key at all needs Exists.
	if m[4] != "" || m[1] == "" {
		t.Operator = corev1.TolerationOpExists
	} else if m[2] != "" {
		t.Operator = corev1.TolerationOpEqual
	}
	if m[5] != "" {
		t.TolerationSeconds = new(int64(toInt32(m[5])))
	}
	return t
}

func spreadConstraints(n *outline.Node) []corev1.TopologySpreadConstraint {
	return matching(n, spreadPattern, func(m []string) corev1.TopologySpreadConstraint {
		c := corev1.TopologySpreadConstraint{
			TopologyKey: m[1], WhenUnsatisfiable: corev1.UnsatisfiableConstraintAction(m[2]), MaxSkew: toInt32(m[3]),
		}
		if m[4] != "" {
			c.LabelSelector, _ = parseSelector(m[4])
		}
		return c
	})
}

var (
	readyCell   = regexp.MustCompile(`^(\d+)/(\d+)$`)
	pendingCell = regexp.MustCompile(`^(Pending|SchedulingGated|Init:|PodInitializing|ContainerCreating|Create)|Image`)
	failedCell  = regexp.MustCompile(`^(Failed|Evicted|OutOf|Unexpected|Node[A-Z]|Shutdown|Terminated|Deadline|` +
		`Preempt|ContainerStatusUnknown)`)
	waitingCell  = regexp.MustCompile(`BackOff$|Image|^Create|^RunContainerError$|^ContainerCreating$`)
	restartsCell = regexp.MustCompile(`^(\d+)(?: \((\S+) ago\))?$`)
)

// podRow works out what it can from READY, STATUS and RESTARTS. The cells themselves are kept.
func podRow(r *reader, row *outline.Node) {
	status, ready := row.Get("STATUS").Text(), readyCell.FindStringSubmatch(row.Get("READY").Text())
	restarts := restartsCell.FindStringSubmatch(row.Get("RESTARTS").Text())
	if ready == nil || restarts == nil {
		return
	}
	phase := corev1.PodRunning
	switch {
	case status == "Completed" && ready[1] == "0", status == string(corev1.PodSucceeded):
		phase = corev1.PodSucceeded
	case failedCell.MatchString(status):
		phase = corev1.PodFailed
		r.Estimate("status.reason", status)
	case strings.HasSuffix(status, "Error") && restarts[1] == "0" && !pendingCell.MatchString(status):
		phase = corev1.PodFailed
	case pendingCell.MatchString(status) && (restarts[1] == "0" || strings.HasPrefix(status, "Init:")):
		phase = corev1.PodPending
	case status == "Terminating":
		r.Estimate(Deleted, draft.Age{})
	}
	r.Estimate("status.phase", string(phase))
	isReady := corev1.ConditionFalse
	if ready[1] == ready[2] && phase == corev1.PodRunning {
		isReady = corev1.ConditionTrue
	}
	r.Estimate(Conditions, []Condition{{"type": string(corev1.PodReady), "status": string(isReady)}})
	if isReady == corev1.ConditionFalse && phase != corev1.PodSucceeded && !r.Has("status.reason") {
		unreadyContainer(r, status, toInt32(restarts[1]))
	}
	if since, found := draft.ParseAge(restarts[2]); found {
		r.Estimate(draft.LastRestart, since)
	}
}

// unreadyContainer estimates the state of the container that gave a pod its STATUS. No table has its name.
func unreadyContainer(r *reader, status string, restarts int32) {
	path := "status.containerStatuses"
	reason, isInit := strings.CutPrefix(status, "Init:")
	if isInit {
		path = "status.initContainerStatuses"
	}
	s := corev1.ContainerStatus{Name: snapshot.UnknownContainer, RestartCount: restarts}
	switch {
	case reason == string(corev1.PodRunning):
		s.State.Running = new(corev1.ContainerStateRunning)
	case waitingCell.MatchString(reason):
		s.State.Waiting = &corev1.ContainerStateWaiting{Reason: reason}
	case restarts > 0 && (reason == "Error" || reason == "OOMKilled"): // between two back-offs
		s.State.Waiting = &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}
	default:
		return // It has ended with an exit code that is not shown, or there is none yet.
	}
	r.Estimate(path, []corev1.ContainerStatus{s})
}
