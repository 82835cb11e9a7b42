package call

import (
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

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
	// guessed says that only its name points to the server.
	guessed bool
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

func (r refusal) observe(g *following, probes []*triage.Observation) *triage.Observation {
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
	o.AccountsFor = slices.Concat(g.heard, probes)
	return o
}
