package container

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/event"
)

const (
	reasonUnhealthy = "Unhealthy"

	liveness, readiness, startup = "liveness", "readiness", "startup"
)

// A probe is one of a container's, with what the kubelet has said of it.
type probe struct {
	corev1.Probe
	kind string
	k    container
	// proxied says that a mesh's sidecar makes the call, and answers 500 if it can't.
	proxied bool
	// failures are newest first. Each Message is only the result.
	failures []event.Facts
}

// probe returns the container's of a kind, or nil, with its failures since a time.
func (k container) probe(p *triage.Pass, kind string, since time.Time) *probe {
	spec := k.spec.ReadinessProbe
	switch kind {
	case liveness:
		spec = k.spec.LivenessProbe
	case startup:
		spec = k.spec.StartupProbe
	}
	if spec == nil {
		return nil
	}
	pr := &probe{Probe: *spec, kind: kind, k: k}
	// The kubelet writes "Liveness probe failed: ..." or "Liveness probe errored ...: ...".
	for _, w := range k.warnings(p, since, reasonUnhealthy) {
		head, result, _ := strings.Cut(w.Message, ":")
		if strings.HasPrefix(strings.ToLower(head), kind) && (w.Container != "" || pr.mayGive(result)) {
			w.Message = strings.TrimSpace(result)
			pr.failures = append(pr.failures, w)
		}
	}
	pr.unwrap()
	return pr
}

// unwrap puts back the handler that Istio has replaced by a call to its sidecar.
func (pr *probe) unwrap() {
	if pr.HTTPGet == nil || !strings.HasPrefix(pr.HTTPGet.Path, "/app-health/") {
		return
	}
	for _, other := range containersOf(pr.k.of) {
		for _, v := range other.spec.Env {
			var original map[string]corev1.ProbeHandler
			if v.Name != "ISTIO_KUBE_APP_PROBERS" || json.Unmarshal([]byte(v.Value), &original) != nil {
				continue
			}
			if handler, found := original[pr.HTTPGet.Path]; found {
				pr.ProbeHandler, pr.proxied = handler, true
				return
			}
		}
	}
}

var (
	// askedAddress matches the pod's address in a result.
	askedAddress = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:://|dial tcp |service (?:at )?")(?:[\d.]+|\[[\da-f:]+\]):(\d+)`)
	})
	localAddress = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:localhost|127\.0\.0\.1|-addr[= ]):(\d+)`)
	})
)

// mayGive reports whether a result that names no container can be this probe's.
func (pr *probe) mayGive(result string) bool {
	if len(pr.k.of.FullPod().Spec.Containers)+len(pr.k.of.FullPod().Spec.InitContainers) == 1 {
		return true
	}
	if asked := askedAddress().FindStringSubmatch(result); asked != nil && pr.Exec == nil && pr.port() != 0 {
		return asked[1] == strconv.Itoa(pr.port())
	}
	return pr.HTTPGet != nil || !strings.Contains(result, "HTTP probe failed")
}

// result returns the commonest of the latest results. The very last may be that of a program on its way out.
func (pr *probe) result() string {
	if len(pr.failures) == 0 {
		return ""
	}
	best := pr.failures[0]
	since := best.LastSeen.Add(-pr.window())
	for _, w := range pr.failures {
		if w.Count > best.Count && !w.LastSeen.Before(since) {
			best = w
		}
	}
	return best.Message
}

func (pr *probe) failureCount() (count int) {
	for _, w := range pr.failures {
		count += w.Count
	}
	return count
}

func (pr *probe) period() time.Duration {
	const usual = 10
	return facts.Seconds(cmp.Or(pr.PeriodSeconds, usual))
}

func (pr *probe) threshold() int {
	const usual = 3
	return int(cmp.Or(pr.FailureThreshold, usual))
}

// window is how long after the start the kubelet acts on a probe that never passes, at the latest.
// It may do so one period sooner.
func (pr *probe) window() time.Duration {
	return facts.Seconds(pr.InitialDelaySeconds) + pr.period()*time.Duration(pr.threshold())
}

// protocol is "" for a probe that speaks none.
func (pr *probe) protocol() string {
	switch {
	case pr.HTTPGet != nil:
		return string(cmp.Or(pr.HTTPGet.Scheme, corev1.URISchemeHTTP))
	case pr.GRPC != nil:
		return "gRPC"
	}
	return ""
}

// target returns the port as the spec has it, which is zero for a command that names none.
func (pr *probe) target() intstr.IntOrString {
	switch {
	case pr.HTTPGet != nil:
		return pr.HTTPGet.Port
	case pr.TCPSocket != nil:
		return pr.TCPSocket.Port
	case pr.GRPC != nil:
		return intstr.FromInt32(pr.GRPC.Port)
	case pr.Exec != nil:
		if local := localAddress().FindStringSubmatch(strings.Join(pr.Exec.Command, " ")); local != nil {
			return intstr.Parse(local[1])
		}
	}
	return intstr.IntOrString{}
}

// port returns the number of the port that is asked, or 0 if there is none or it is unknown.
func (pr *probe) port() int {
	target := pr.target()
	named := func(port corev1.ContainerPort) bool { return port.Name == target.StrVal }
	if at := slices.IndexFunc(pr.k.spec.Ports, named); at >= 0 && target.Type == intstr.String {
		return int(pr.k.spec.Ports[at].ContainerPort)
	}
	return target.IntValue()
}

// String gives "liveness probe (GET :8080/healthz)".
func (pr *probe) String() string {
	target := pr.target()
	var action string
	switch {
	case pr.HTTPGet != nil:
		action = fmt.Sprintf("GET :%s%s", &target, pr.HTTPGet.Path)
	case pr.TCPSocket != nil:
		action = fmt.Sprintf("TCP :%s", &target)
	case pr.GRPC != nil:
		action = fmt.Sprintf("gRPC :%s", &target)
	case pr.Exec != nil:
		action = phrase.Brief(strings.Join(pr.Exec.Command, " "))
	default:
		return pr.kind + " probe"
	}
	return fmt.Sprintf("%s probe (%s)", pr.kind, action)
}

func (pr *probe) evidence(p *triage.Pass) []string {
	failures := slices.Clone(pr.failures)
	for i, w := range failures {
		failures[i].Message = pr.kind + " probe failed: " + w.Message
	}
	return phrase.Warnings(p.Clock, failures)
}
