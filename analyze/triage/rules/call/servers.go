package call

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cmt/analyze/address"
	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// The signatures of errors that a client logs of its server.
const (
	refused    = "log-connection-refused"
	unresolved = "log-name-not-resolved"
	full       = "log-database-full"
	readOnly   = "log-database-read-only"
)

// addressOf returns the address that a logged error names, which is zero if there is none.
func addressOf(e *triage.LoggedError) address.Address {
	port, _ := strconv.ParseUint(e.Groups["port"], 10, 16)
	return address.Address{Host: strings.ToLower(e.Groups["host"]), Port: int32(port)}
}

// servicesOf returns the Services of which a logged error may tell: the one that it names, or
// else those of its driver's kind of database that the client is set to call, or else all such beside it.
func servicesOf(p *triage.Pass, o *triage.Observation) []*graph.Node {
	if a := addressOf(o.Logged); a.Host != "" {
		if service := p.ServiceAt(a, o.At.Namespace); service != nil {
			return []*graph.Node{service}
		}
		return nil
	}
	d, known := databaseOf(o.Logged.Text)
	if !known {
		return nil
	}
	var called []*graph.Node
	outside := false
	for _, c := range slices.Concat(callsFrom(p)[o.Subject], callsFrom(p)[o.At.Ref]) {
		if c.service != nil && hasPort(specOf(p, c.service), d.port()) {
			called = append(called, c.service)
		}
		outside = outside || c.Address.EffectivePort() == d.port()
	}
	if len(called) > 0 || outside {
		return called
	}
	// Among many, a guess is worth little, and each client would have to be tried on each.
	const mostGuessed = 50
	if beside := servicesWith(p, portIn{o.At.Namespace, d.port()}); len(beside) <= mostGuessed {
		return beside
	}
	return nil
}

type portIn struct {
	namespace string
	number    int32
}

var servicesWith = triage.SharedBy(func(p *triage.Pass, port portIn) []*graph.Node {
	return facts.Filter(p.ListIn(snapshot.ServiceKind, port.namespace).Items, func(service *graph.Node) bool {
		return hasPort(specOf(p, service), port.number)
	})
})

// A server is a workload behind a Service.
type server struct {
	*graph.Node
	pods []*graph.Node
}

// serversAt returns the workloads behind one Service.
var serversAt = triage.SharedBy(func(p *triage.Pass, service *graph.Node) (servers []server) {
	positions := map[*graph.Node]int{}
	for _, pod := range facts.OfKind(p.Graph.Targets(service, graph.Selects), snapshot.PodKind) {
		w := cmp.Or(p.Graph.Find(facts.WorkloadOf(p, pod)), pod)
		if _, known := positions[w]; !known {
			positions[w] = len(servers)
			servers = append(servers, server{Node: w})
		}
		servers[positions[w]].pods = append(servers[positions[w]].pods, pod)
	}
	return servers
})

// serversBehind has each workload once, with its pods behind the Service that selects most of them.
func serversBehind(p *triage.Pass, services []*graph.Node) (servers []server) {
	positions := map[*graph.Node]int{}
	for _, service := range services {
		for _, s := range serversAt(p, service) {
			if at, known := positions[s.Node]; !known {
				positions[s.Node] = len(servers)
				servers = append(servers, s)
			} else if len(s.pods) > len(servers[at].pods) {
				servers[at] = s
			}
		}
	}
	return servers
}

// serverOf returns the workload that gave a client its error, and what shows that among several, or else nil.
func serverOf(p *triage.Pass, o *triage.Observation) (_ *server, evidence string) {
	servers := serversBehind(p, servicesOf(p, o))
	if len(servers) == 1 {
		return &servers[0], ""
	}
	// Addresses are used again, so the client's counts only where it was seen last.
	signs := []string{o.At.Pod.IP, o.Logged.Groups["user"]}
	var best *server
	var newest serverLine
	for i, s := range servers {
		for _, line := range lastLines(p, s.pods) {
			if line.Time.After(newest.Time) && (line.rule == o.Rule || mentions(line.Raw, signs)) {
				best, newest = &servers[i], line
			}
		}
	}
	if best == nil {
		return nil, ""
	}
	return best, phrase.Logged(newest.pod.Name, newest.Summary())
}

// mentions reports whether a line has one of the names as a whole word.
func mentions(line string, names []string) bool {
	parts := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(` '"@=,:()[]`, r) })
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(parts, name) })
}

// serverLinksOf links a client's logged error to the Services whose trouble would explain it.
func serverLinksOf(p *triage.Pass, o *triage.Observation) (links []triage.Link) {
	if o.Logged == nil || o.Rule != refused && o.Rule != unresolved {
		return nil
	}
	evidence := phrase.Logged(o.At.Name, o.Logged.Line)
	for _, service := range servicesOf(p, o) {
		// Only a headless Service loses its name with its pods.
		if o.Rule == unresolved && proxied(specOf(p, service)) {
			for _, dns := range nameServers(p) {
				links = append(links, triage.Link{Cause: dns, Rule: "dns-down", Evidence: evidence})
			}
		} else if !slices.Contains(p.Graph.Sources(o.At, graph.Selects), service) {
			links = append(links, triage.Link{Cause: service, Evidence: evidence})
		}
	}
	return links
}

// workloadsOf returns the subjects of observations, once each.
func workloadsOf(observations []*triage.Observation) (subjects []snapshot.Ref) {
	seen := map[snapshot.Ref]bool{}
	for _, o := range observations {
		if !seen[o.Subject] {
			seen[o.Subject] = true
			subjects = append(subjects, o.Subject)
		}
	}
	return subjects
}

// someOf gives "Deployment web", or "3 workloads (a, b, c)".
func someOf(workloads []snapshot.Ref) string {
	if len(workloads) == 1 {
		return phrase.Named(workloads[0])
	}
	names := make([]string, len(workloads))
	for i, w := range workloads {
		names[i] = w.Name
	}
	return fmt.Sprintf("%s (%s)", words.Count(len(names), "workload"), phrase.Some(names))
}
