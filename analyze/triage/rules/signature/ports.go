package signature

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/container"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// PortConflict says what log-port-in-use would, for a pod whose logs were not captured.
func PortConflict() triage.Rule {
	const name = "port-conflict"
	crashLoop := []string{"crash-loop"}
	return triage.Rule{
		Name: name, Kinds: facts.Kinds(snapshot.PodKind), Check: portConflict,
		Description: "A container keeps exiting, and a running one of its pod has the same port.",
		Wants: func(p *triage.Pass, n *graph.Node) bool {
			return n.Pod.Containers > 1 && n.Pod.Restarts > 0 && container.MayFail(p, n) && len(p.LogsOf(n.Ref)) == 0
		},
		Explains: crashLoop, Precedes: crashLoop,
		Explain: func(_ *triage.Pass, o *triage.Observation) []triage.Link {
			return []triage.Link{{Cause: o.At, Rule: name, Evidence: "two of its containers have one port"}}
		},
	}
}

func portConflict(p *triage.Pass, pod triage.Object) []*triage.Observation {
	for _, c := range pod.FullPod().Spec.Containers {
		for _, port := range portsOf(c) {
			holder, sign := holderIn(pod.FullPod(), c.Name, port)
			if holder == "" {
				continue
			}
			// One that has left a message has said why it ends.
			failing := container.FailingIn(p, pod)
			if len(failing) != 1 || failing[0].Status.Name != c.Name ||
				failing[0].Hangs || failing[0].End.Message != "" {
				continue
			}
			o := facts.ObservePod(p, pod.Node, triage.Cause, "container %s keeps exiting, probably because its "+
				"port %s is in use by container %s of the same pod", c.Name, port, holder).
				WithEvidence(sign, failing[0].Evidence).WithFix(movePort, holder, c.Name)
			o.Refines = failing[0].Rule
			return triage.Only(o)
		}
	}
	return nil
}

const movePort = "Give container %s or %s another port: the containers of a pod share theirs."

// portHolder names what holds a port: another container of the pod, or on the node's network, another pod.
func portHolder(p *triage.Pass, pod triage.Object, o *triage.Observation) (confirmed bool) {
	loser := containerOf(pod, o)
	ports := portsOf(loser)
	if logged := o.Logged.Groups["port"]; logged != "" {
		ports = []string{logged}
	}
	for _, port := range ports {
		if holder, sign := holderIn(pod.FullPod(), loser.Name, port); holder != "" {
			o.Message = fmt.Sprintf("container %s cannot listen on port %s, which is in use by container %s of the "+
				"same pod", loser.Name, port, holder)
			o.WithEvidence(sign).WithFix(movePort, holder, loser.Name)
			return true
		}
		if other := holderOnNode(p, pod, port); other != nil {
			o.Message = fmt.Sprintf("container %s cannot listen on port %s of node %s, which is in use by pod %s/%s",
				loser.Name, port, pod.Pod.Node, other.Namespace, other.Name)
			o.WithEvidence("both pods use the node's network").
				WithFix("Give one of the two another port, or keep them on different nodes.")
			return true
		}
	}
	return false
}

func portsOf(c corev1.Container) (ports []string) {
	for _, port := range c.Ports {
		if port.Protocol == "" || port.Protocol == corev1.ProtocolTCP {
			ports = append(ports, strconv.Itoa(int(port.ContainerPort)))
		}
	}
	return ports
}

// listenSetting matches a variable, flag or key that says where a program itself listens.
var listenSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^-*port|\s-+port|(?:status|admin|listen|bind|metrics|health\w*|server|http)` +
		`[._-]?(?:port|addr|address)|listen|bind)["']?\s*[=: ]\s*["']?(?:[\d.]*:|\[::\]:)?(\d+)\b`)
})

// holderIn returns a container or sidecar other than loser that has a port, and what shows that.
func holderIn(pod *corev1.Pod, loser, port string) (holder, sign string) {
	sidecars := slices.DeleteFunc(slices.Clone(pod.Spec.InitContainers), func(c corev1.Container) bool {
		return c.RestartPolicy == nil
	})
	for _, c := range slices.Concat(sidecars, pod.Spec.Containers) {
		if c.Name == loser {
			continue
		}
		if slices.Contains(portsOf(c), port) {
			return c.Name, fmt.Sprintf("container %s declares port %s", c.Name, port)
		}
		if setting := settingOf(strings.Join(slices.Concat(c.Command, c.Args), " "), port); setting != "" {
			return c.Name, fmt.Sprintf("the command of container %s has %s", c.Name, setting)
		}
		for _, env := range c.Env {
			if setting := settingOf(env.Name+"="+env.Value, port); setting != "" {
				return c.Name, fmt.Sprintf("the variable %s of container %s has %s", env.Name, c.Name, setting)
			}
		}
	}
	return "", ""
}

func settingOf(text, port string) string {
	for _, match := range listenSetting().FindAllStringSubmatch(text, -1) {
		if match[1] == port {
			return strings.NewReplacer(`"`, "", "'", "").Replace(strings.TrimSpace(match[0]))
		}
	}
	return ""
}

var podsByNode = triage.Shared(func(p *triage.Pass) map[string][]*graph.Node {
	byNode := map[string][]*graph.Node{}
	for _, n := range facts.Filter(p.List(snapshot.PodKind).Items, facts.IsReady) {
		byNode[n.Pod.Node] = append(byNode[n.Pod.Node], n)
	}
	return byNode
})

func holderOnNode(p *triage.Pass, pod triage.Object, port string) *graph.Node {
	if !pod.FullPod().Spec.HostNetwork || pod.Pod.Node == "" {
		return nil
	}
	// The pods on a node's network have its address, which spares reading the others.
	alike := func(n *graph.Node) bool { return n != pod.Node && n.Pod.IP == pod.Pod.IP }
	for other := range p.ReadAll(facts.Filter(podsByNode(p)[pod.Pod.Node], alike)) {
		if holder, _ := holderIn(other.FullPod(), "", port); holder != "" && other.FullPod().Spec.HostNetwork {
			return other.Node
		}
	}
	return nil
}
