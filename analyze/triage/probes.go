package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// allowance is how long a probe can fail before the kubelet acts on it.
func allowance(p *corev1.Probe) time.Duration {
	const defaultThreshold = 3
	return seconds(p.InitialDelaySeconds) + period(p)*time.Duration(cmp.Or(p.FailureThreshold, defaultThreshold))
}

func period(p *corev1.Probe) time.Duration {
	const defaultPeriod = 10
	return seconds(cmp.Or(p.PeriodSeconds, defaultPeriod))
}

func seconds[N int32 | int64](n N) time.Duration { return time.Duration(n) * time.Second }

// describeProbe gives what a probe does, and the port that it asks, if any.
func describeProbe(p *corev1.Probe) (action string, port intstr.IntOrString) {
	switch {
	case p.HTTPGet != nil:
		return fmt.Sprintf("GET :%s%s", &p.HTTPGet.Port, p.HTTPGet.Path), p.HTTPGet.Port
	case p.TCPSocket != nil:
		return fmt.Sprintf("TCP :%s", &p.TCPSocket.Port), p.TCPSocket.Port
	case p.GRPC != nil:
		return fmt.Sprintf("gRPC :%d", p.GRPC.Port), intstr.FromInt32(p.GRPC.Port)
	case p.Exec != nil:
		return brief(strings.Join(p.Exec.Command, " ")), port
	}
	return "", port
}

// failingProbe names a probe, with the kubelet's result or else a likely reason.
func (c *cluster) failingProbe(k container, kind string, probe *corev1.Probe, outcome string) string {
	action, port := describeProbe(probe)
	text := fmt.Sprintf("%s fails its %s probe (%s)%s", k, kind, action, outcome)
	prefix := strings.ToUpper(kind[:1]) + kind[1:] + " probe failed"
	if _, result, _ := strings.Cut(c.lastWarning(*k.of.Entry, prefix, "Unhealthy"), prefix+":"); strings.TrimSpace(result) != "" {
		text = joined(text, brief(result))
	}
	var declared []string
	for _, p := range k.spec.Ports {
		declared = append(declared, strconv.Itoa(int(p.ContainerPort)))
	}
	named := slices.ContainsFunc(k.spec.Ports, func(p corev1.ContainerPort) bool { return p.Name == port.StrVal })
	if port != (intstr.IntOrString{}) && len(declared) > 0 && !slices.Contains(declared, port.String()) && (port.Type == intstr.Int || !named) {
		text += "; it declares only port " + some(declared)
	}
	return text
}

func probeFails(c *cluster, k container) *observation {
	if _, dying := c.death(k); k.Ready || k.State.Running == nil || dying || k.role == "init container" {
		return nil
	}
	kind, probe := "readiness", k.spec.ReadinessProbe
	if startup := k.spec.StartupProbe; startup != nil && !ptr.Deref(k.Started, probe != nil) {
		kind, probe = "startup", startup
	}
	if probe == nil {
		return nil
	}
	since := k.State.Running.StartedAt.Time
	if !since.IsZero() {
		since = since.Add(seconds(probe.InitialDelaySeconds))
	}
	if c.inGrace(since) || c.inGrace(k.of.conditions().Get("Ready").Since) {
		return nil
	}
	log, _ := c.lastWords(k.of.Ref, k.Name, false)
	return c.observePod(k.of.Node, symptom, "%s", c.failingProbe(k, kind, probe, "")).
		withEvidence(fmt.Sprintf("%s of pod %s started %s and is not ready", k, k.of.Name, c.ago(k.State.Running.StartedAt.Time))).
		withEvidence(c.events(*k.of.Entry, "Unhealthy")...).withEvidence(log...).
		withFix("Check the probe's port and path, then whatever the program needs to be ready.")
}
