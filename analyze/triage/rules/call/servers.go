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
	return best, fmt.Sprintf("pod %s logs: %s", newest.pod.Name, phrase.Brief(newest.Summary()))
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
	evidence := fmt.Sprintf("pod %s logs: %s", o.At.Name, phrase.Brief(o.Logged.Line))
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

// A refusal is what a database that is up tells its clients, because of its own state.
type refusal struct {
	signature, state, fix string
	// least is how many workloads must hear it for the fault not to be that of one's address.
	least int
}

// turnedAway returns the review that moves a refusal from the clients to their server.
func turnedAway(r refusal) func(*triage.Pass, []*triage.Observation) []*triage.Observation {
	return func(p *triage.Pass, open []*triage.Observation) (made []*triage.Observation) {
		var heard []*triage.Observation
		probes := map[snapshot.Ref][]*triage.Observation{}
		for _, o := range open {
			// A server's own probe is a client too.
			if r.signature == full && strings.HasPrefix(o.Rule, "probe-") {
				probes[o.Subject] = append(probes[o.Subject], o)
			}
			if o.Rule == r.signature && o.Logged != nil && o.At.Pod != nil {
				heard = append(heard, o)
			}
		}
		for _, g := range byServer(p, heard) {
			if len(workloadsOf(g.heard)) >= r.least {
				made = append(made, r.observe(g, probes[g.Ref]))
			}
		}
		return made
	}
}

// A following is a server, with the errors that its clients have logged.
type following struct {
	*server
	heard    []*triage.Observation
	evidence []string
}

// byServer groups errors by their server. A client whose own shows nothing goes with the others, if all have one.
func byServer(p *triage.Pass, heard []*triage.Observation) (groups []*following) {
	var unplaced []*triage.Observation
	byNode := map[*graph.Node]*following{}
	for _, o := range heard {
		s, evidence := serverOf(p, o)
		if s == nil {
			unplaced = append(unplaced, o)
			continue
		}
		if byNode[s.Node] == nil {
			byNode[s.Node] = &following{server: s, evidence: []string{evidence}}
			groups = append(groups, byNode[s.Node])
		}
		byNode[s.Node].heard = append(byNode[s.Node].heard, o)
	}
	for _, o := range unplaced {
		if len(groups) == 1 && slices.ContainsFunc(serversBehind(p, servicesOf(p, o)), groups[0].is) {
			groups[0].heard = append(groups[0].heard, o)
		}
	}
	return groups
}

func (g *following) is(s server) bool { return s.Node == g.Node }

func (r refusal) observe(g *following, probes []*triage.Observation) *triage.Observation {
	clients := slices.DeleteFunc(workloadsOf(g.heard), func(w snapshot.Ref) bool { return w == g.Ref })
	message := fmt.Sprintf("the database of %s %s", phrase.Named(g.Ref), r.state)
	if len(clients) > 0 {
		message += ", which fails " + someOf(clients)
	}
	// One ready client's word is not enough to call it serious.
	severity := triage.Info
	if len(workloadsOf(g.heard)) > 1 || g.evidence[0] != "" {
		severity = triage.Warning
	}
	o := triage.Remark(g.Node, severity, "%s", words.Joined(message, phrase.Brief(g.heard[0].Logged.Line))).
		WithEvidence(g.evidence...).WithFix("%s", r.fix)
	o.AccountsFor = slices.Concat(g.heard, probes)
	return o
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
