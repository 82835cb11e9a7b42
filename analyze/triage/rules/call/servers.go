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
	return servicesWith(p, portIn{o.At.Namespace, d.port()})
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

func serversBehind(p *triage.Pass, services []*graph.Node) (servers []server) {
	for _, service := range services {
		for _, pod := range facts.OfKind(p.Graph.Targets(service, graph.Selects), snapshot.PodKind) {
			w := cmp.Or(p.Graph.Find(facts.WorkloadOf(p, pod)), pod)
			at := slices.IndexFunc(servers, func(s server) bool { return s.Node == w })
			if at < 0 {
				at, servers = len(servers), append(servers, server{Node: w})
			}
			if !slices.Contains(servers[at].pods, pod) {
				servers[at].pods = append(servers[at].pods, pod)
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
		for _, o := range open {
			if o.Rule == r.signature && o.Logged != nil && o.At.Pod != nil {
				heard = append(heard, o)
			}
		}
		for _, g := range byServer(p, heard) {
			if len(workloadsOf(g.heard)) >= r.least {
				made = append(made, r.observe(g, open))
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
	// guessed says that only its name points to the server.
	guessed bool
}

// byServer groups errors by their server. A client whose own shows nothing goes with the others, if all have one.
func byServer(p *triage.Pass, heard []*triage.Observation) (groups []*following) {
	var unplaced []*triage.Observation
	for _, o := range heard {
		s, evidence := serverOf(p, o)
		if s == nil {
			unplaced = append(unplaced, o)
			continue
		}
		at := slices.IndexFunc(groups, func(g *following) bool { return g.Node == s.Node })
		if at < 0 {
			at, groups = len(groups), append(groups, &following{server: s, evidence: []string{evidence}})
		}
		groups[at].heard = append(groups[at].heard, o)
	}
	if len(groups) == 0 && len(workloadsOf(unplaced)) > 1 {
		if s := namesake(serversBehind(p, servicesOf(p, unplaced[0])), workloadsOf(unplaced)); s != nil {
			guess := "no log shows which database they call, and only this one's name begins like theirs"
			groups = []*following{{server: s, evidence: []string{guess}, guessed: true}}
		}
	}
	for _, o := range unplaced {
		if len(groups) == 1 && slices.ContainsFunc(serversBehind(p, servicesOf(p, o)), groups[0].is) {
			groups[0].heard = append(groups[0].heard, o)
		}
	}
	return groups
}

// namesake returns the only server whose name begins like those of all the clients, as the parts of one
// application's do, or else nil.
func namesake(servers []server, clients []snapshot.Ref) *server {
	alike := slices.DeleteFunc(servers, func(s server) bool {
		return slices.ContainsFunc(clients, func(client snapshot.Ref) bool {
			stem, _, _ := strings.Cut(client.Name, "-")
			return !strings.HasPrefix(s.Name, stem)
		})
	})
	if len(alike) != 1 {
		return nil
	}
	return &alike[0]
}

func (g *following) is(s server) bool { return s.Node == g.Node }

func (r refusal) observe(g *following, open []*triage.Observation) *triage.Observation {
	clients := slices.DeleteFunc(workloadsOf(g.heard), func(w snapshot.Ref) bool { return w == g.Ref })
	message := fmt.Sprintf("the database of %s %s", phrase.Named(g.Ref), r.state)
	if g.guessed {
		message = fmt.Sprintf("a database, probably that of %s, %s", phrase.Named(g.Ref), r.state)
	}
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
	o.AccountsFor = g.heard
	// Its own probe is a client too.
	for _, other := range open {
		if r.signature == full && other.Subject == g.Ref && strings.HasPrefix(other.Rule, "probe-") {
			o.AccountsFor = append(o.AccountsFor, other)
		}
	}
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
