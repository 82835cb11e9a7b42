package container

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/words"
)

// explain says that a probe fails, with what outcome, and why as far as the data shows.
func (pr *probe) explain(p *triage.Pass, outcome string, l logTail) diagnosis {
	text := fmt.Sprintf("%s fails its %s%s", pr.k, pr, outcome)
	d, logged := cmp.Or(pr.mistake(p), pr.timing(p, l)), ""
	if d == (diagnosis{}) {
		d = pr.programFault(p)
		if l.reason != "" {
			logged = "; it logs: " + l.reason
		}
		logged += neighbourError(p, pr.k, l.reason)
	}
	if d.cause != "" {
		text += ", because " + d.cause
	}
	// What follows is the bytes of another protocol.
	result, _, _ := strings.Cut(pr.result(), ` "\x`)
	return diagnosis{words.Joined(text, phrase.Brief(result)) + logged, d.fix}
}

// mistake says how a probe asks what the program can never answer, if it does.
func (pr *probe) mistake(p *triage.Pass) diagnosis {
	return cmp.Or(pr.wrongAnswer(p), pr.wrongPort(p), pr.wrongProtocol(p))
}

// isToBlame reports whether the probe would fail however well the program did. An unanswered
// port shows that only if the program answers on another.
func (pr *probe) isToBlame(p *triage.Pass) bool {
	return pr.hasty() || pr.mistake(p) != diagnosis{} && (!pr.unanswered() || len(pr.passing(p)) > 0)
}

// unanswered reports whether no connection was made, for all that is known.
func (pr *probe) unanswered() bool {
	result := pr.result()
	return len(pr.failures) == 0 || pr.proxied && pr.status() == "500" ||
		facts.ContainsAny(result, "onnection refused", "failed to connect", "Failed to connect", "connect: ") ||
		strings.Contains(result, "dial tcp") && strings.Contains(result, "i/o timeout")
}

func (pr *probe) timedOut() bool {
	return !pr.unanswered() &&
		facts.ContainsAny(pr.result(), "deadline exceeded", "Client.Timeout", "timed out", "did not complete within")
}

func (pr *probe) status() string {
	_, status, _ := strings.Cut(pr.result(), "HTTP probe failed with statuscode: ")
	return status[:min(len(status), len("200"))]
}

// wrongAnswer goes by a result that no wait would change.
func (pr *probe) wrongAnswer(p *triage.Pass) diagnosis {
	result, target, edit := pr.result(), pr.target(), pr.k.edit(p)
	speaks := func(protocol, fix string) diagnosis {
		return diagnose(fmt.Sprintf("it uses the wrong protocol, and port %s speaks %s", &target, protocol),
			"%s: %s.", fix, edit)
	}
	switch status := pr.status(); {
	case target.Type == intstr.String && (strings.Contains(result, "strconv.Atoi") ||
		pr.port() == 0 && pr.k.of.Shows("spec.containers.ports.name")):
		return diagnose(fmt.Sprintf("the container does not declare a port named %s%s", &target,
			phrase.Alternatives(target.StrVal, portNames(pr.k))), "Correct the probe's port: %s.", edit)
	case strings.Contains(result, "malformed HTTP") && strings.Contains(result, `"\x15\x03`):
		return speaks("TLS", "Set the probe's scheme to HTTPS")
	case strings.Contains(result, "malformed HTTP") && strings.Contains(result, `\x00\x00`):
		return speaks("HTTP/2, as gRPC does", "Make it a grpc or tcpSocket probe")
	case strings.Contains(result, "malformed HTTP"):
		return speaks("no HTTP", "Make it a tcpSocket or exec probe")
	case strings.Contains(result, "HTTP response to HTTPS client"):
		return speaks("plain HTTP", "Set the probe's scheme to HTTP")
	case strings.Contains(result, "does not look like a TLS handshake"):
		return speaks("no TLS", "Probe it in the protocol that it serves")
	case strings.Contains(result, "does not implement the grpc health protocol"):
		return diagnose("the server lacks gRPC's health protocol", "Add it, or use a tcpSocket probe: %s.", edit)
	case pr.GRPC != nil && strings.Contains(result, "code = NotFound"):
		return diagnose("the server does not know the service that it names", "Correct the probe's service: %s.", edit)
	case pr.Exec != nil && strings.Contains(result, "exec: ") &&
		facts.ContainsAny(result, "executable file not found", "no such file"):
		return diagnose("its command is not in the image", "Correct the probe's command: %s.", edit)
	case pr.failureCount() < 2: // A server may take a moment to set up its routes.
	case status == "404" || status == "405":
		return diagnose("the server has no such path", "Correct the probe's path: %s.", edit)
	case status == "401" || status == "403":
		return diagnose("that path wants credentials", "Probe a path that is open to the kubelet: %s.", edit)
	}
	return diagnosis{}
}

func portNames(k container) (names []string) {
	for _, port := range k.spec.Ports {
		if port.Name != "" {
			names = append(names, port.Name)
		}
	}
	return names
}

// passing returns the container's other probes that ask a port, and do well where this one fails.
func (pr *probe) passing(p *triage.Pass) (others []*probe) {
	for _, kind := range []string{readiness, liveness} {
		other := pr.k.probe(p, kind, p.Now)
		// Until a startup probe passes, no other is run.
		if other == nil || kind == pr.kind || pr.kind == startup || other.port() == 0 {
			continue
		}
		running := pr.k.State.Running
		if kind == readiness && pr.k.Ready ||
			kind == liveness && running != nil && p.Beyond(running.StartedAt.Time, other.window()) ||
			other.failureCount()*2 < pr.failureCount() && facts.Seconds(other.InitialDelaySeconds) < pr.window() {
			others = append(others, other)
		}
	}
	return others
}

// wrongPort goes by an unanswered port that nothing else in the pod knows of. A program may
// well listen on one that it doesn't declare.
func (pr *probe) wrongPort(p *triage.Pass) diagnosis {
	port, passing := pr.port(), pr.passing(p)
	if port == 0 || !pr.unanswered() || mentionsPort(pr.k.of, port) ||
		slices.ContainsFunc(passing, func(other *probe) bool { return other.port() == port }) {
		return diagnosis{}
	}
	var declared []string
	for _, c := range pr.k.spec.Ports {
		declared = append(declared, strconv.Itoa(int(c.ContainerPort)))
	}
	switch {
	case len(declared) > 0:
		return diagnose(fmt.Sprintf("it asks port %d, and the container declares only port %s", port,
			phrase.Some(declared)), "Point the probe at the port that the program listens on: %s.", pr.k.edit(p))
	case len(passing) > 0 && len(pr.failures) > 0:
		return diagnose(fmt.Sprintf("nothing listens on port %d, while its %s passes", port, passing[0]),
			"Point the probe at port %d: %s.", passing[0].port(), pr.k.edit(p))
	}
	return diagnosis{}
}

// mentionsPort reports whether a container of the pod declares a port, or is told of it by an argument or variable.
func mentionsPort(o triage.Object, port int) bool {
	for _, c := range slices.Concat(o.FullPod().Spec.InitContainers, o.FullPod().Spec.Containers) {
		if slices.ContainsFunc(c.Ports, func(d corev1.ContainerPort) bool { return int(d.ContainerPort) == port }) {
			return true
		}
		texts := slices.Concat(c.Command, c.Args)
		for _, v := range c.Env {
			// The address of another host says nothing of what listens here.
			if host, _, found := strings.Cut(v.Value, ":"); !found || host == "" || host == "0.0.0.0" {
				texts = append(texts, v.Value)
			}
		}
		numbers := strings.FieldsFunc(strings.Join(texts, " "), func(r rune) bool { return r < '0' || r > '9' })
		if slices.Contains(numbers, strconv.Itoa(port)) {
			return true
		}
	}
	return false
}

// wrongProtocol goes by what else is known of the port, where the result alone doesn't tell.
func (pr *probe) wrongProtocol(p *triage.Pass) diagnosis {
	result, status := pr.result(), pr.status()
	hungUp := strings.HasSuffix(result, "EOF") || strings.Contains(result, "connection reset by peer")
	// The gRPC prober says the same of a server that speaks no HTTP/2 as of none at all.
	misunderstood := hungUp || slices.Contains([]string{"400", "415", "426", "505"}, status) ||
		pr.GRPC != nil && facts.ContainsAny(result, "failed to connect", "code = Unavailable")
	if pr.protocol() == "" || !misunderstood {
		return diagnosis{}
	}
	for _, other := range pr.passing(p) {
		switch {
		case other.port() != pr.port():
		case other.protocol() == pr.protocol():
			return diagnosis{}
		case other.protocol() != "":
			return diagnose(fmt.Sprintf("it uses the wrong protocol, and port %d speaks %s, as its %s probe shows",
				pr.port(), other.protocol(), other.kind), "Make it like the %s: %s.", other, pr.k.edit(p))
		case (hungUp || pr.GRPC != nil) && pr.failureCount() >= pr.threshold():
			return diagnose(fmt.Sprintf("it uses the wrong protocol, and port %d accepts connections but does not "+
				"answer in %s", pr.port(), pr.protocol()), "Make it like the %s: %s.", other, pr.k.edit(p))
		}
	}
	if status == "400" && pr.protocol() == "HTTP" && pr.port()%1000 == 443 {
		return diagnose(fmt.Sprintf("it uses the wrong protocol, plain HTTP on port %d", pr.port()),
			"Set the probe's scheme to HTTPS: %s.", pr.k.edit(p))
	}
	return diagnosis{}
}

// hasty reports whether a probe kills sooner than all but the quickest programs can start.
func (pr *probe) hasty() bool {
	const short = 10 * time.Second
	return pr.kind != readiness && pr.window() <= short && (pr.kind == startup || pr.k.spec.StartupProbe == nil)
}

// timing says how a probe gives the program too little time, if it does.
func (pr *probe) timing(p *triage.Pass, l logTail) diagnosis {
	end, _ := lastTermination(p, pr.k)
	settings := fmt.Sprintf("initial delay %ds, then %s %s apart", pr.InitialDelaySeconds,
		words.Count(pr.threshold(), "failure"), pr.period())
	if pr.threshold() == 1 {
		settings = fmt.Sprintf("initial delay %ds, then one failure", pr.InitialDelaySeconds)
	}
	fix := "Add a startup probe, or raise initialDelaySeconds and failureThreshold: %s."
	if pr.kind == startup {
		fix = "Raise the probe's failureThreshold: %s."
	}
	atStart := pr.kind != readiness && pr.ranOut(end)
	switch {
	case atStart && (pr.hasty() || pr.unanswered() && pr.startsLater(p, l)):
		return diagnose(fmt.Sprintf("it leaves too little time to start, at most %s (%s)", pr.window(), settings),
			fix, pr.k.edit(p))
	case pr.hasty():
		return diagnose(fmt.Sprintf("it is too strict (%s)", settings), fix, pr.k.edit(p))
	}
	return diagnosis{}
}

// startsLater reports whether anything shows that a program which was killed at its start only needed longer.
func (pr *probe) startsLater(p *triage.Pass, l logTail) bool {
	if ready := pr.k.probe(p, readiness, p.Now); ready != nil && ready.port() == pr.port() && l.reason == "" &&
		(pr.k.Ready || facts.Seconds(ready.InitialDelaySeconds) >= pr.window()) {
		return true
	}
	if l.reason != "" || len(l.records) == 0 {
		return false
	}
	// It was still busy in the second half of its time, and neither waited for something nor got as far as to listen.
	busy := l.records[len(l.records)-1].Time.Sub(l.records[0].Time) >= pr.window()/2
	return busy && !slices.ContainsFunc(l.records, func(r record.Record) bool {
		return facts.ContainsAny(strings.ToLower(r.Message), "listening", "started", "serving", "waiting", "retry")
	})
}

// programFault says what a result shows where the probe is not to blame.
func (pr *probe) programFault(p *triage.Pass) diagnosis {
	logs := logsCommand(pr.k)
	switch result := pr.result(); {
	case len(pr.failures) == 0:
		return diagnose("", "Read the probe's result, which this snapshot lacks: %s.",
			phrase.Kubectl("describe", pr.k.of.Ref))
	case facts.ContainsAny(result, "no route to host", "network is unreachable"):
		return diagnose("the kubelet cannot reach the pod's address", "Check the network plugin on %s.",
			facts.NodeOf(pr.k.of.Node))
	case pr.unanswered() && !pr.proxied && pr.port() != 0:
		return diagnose(fmt.Sprintf("nothing answers on port %d", pr.port()),
			"See why the program does not listen there, on the pod's address: %s.", logs)
	case pr.timedOut():
		return diagnose(fmt.Sprintf("no answer comes within its timeout of %ds", max(pr.TimeoutSeconds, 1)),
			"See what holds the program up: %s. If it is only slow, raise timeoutSeconds: %s.", logs, pr.k.edit(p))
	case strings.HasPrefix(pr.status(), "5") && !pr.proxied, strings.Contains(result, "service unhealthy"):
		return diagnose("the program reports that it is unwell", "See what it lacks: %s.", logs)
	}
	return diagnose("", "See what the program says: %s.", logs)
}
