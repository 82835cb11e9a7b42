package call

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cmt/analyze/address"
	"cmt/analyze/graph"
	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// A database is known by its URLs' scheme, and by the words, in lower case, of its drivers' errors.
type database struct {
	name, scheme string
	drivers      []string
}

var databases = []database{
	{"PostgreSQL", "postgres", []string{
		"org.postgresql.", "psycopg", "npgsql", "pq: ", "too many clients", "too many connections for",
	}},
	{"MySQL", "mysql", []string{
		"com.mysql.", "org.mariadb.", "mysql server", "pymysql", "too many connections", "max_user_connections",
		"(using password: ",
	}},
	{"MongoDB", "mongodb", []string{"com.mongodb.", "pymongo", "mongonetworkerror", "mongoserverselectionerror"}},
	{"Redis", "redis", []string{"redis.clients.", "io.lettuce.", "redis.exceptions."}},
}

// databaseOf returns the kind of database of which an error tells.
func databaseOf(text string) (database, bool) {
	text = strings.ToLower(text)
	at := slices.IndexFunc(databases, func(d database) bool { return facts.ContainsAny(text, d.drivers...) })
	if at < 0 {
		return database{}, false
	}
	return databases[at], true
}

func (d database) port() int32 { return address.Address{Scheme: d.scheme}.EffectivePort() }

// databaseRefuses is for a client whose address is out of sight, as in a Secret.
func databaseRefuses(p *triage.Pass) (faults []fault) {
	for _, w := range patients(p) {
		for _, d := range databases {
			v, how := w.keptFrom(p, d)
			caller := p.Graph.Find(w.workload)
			seen := func(c call) bool { return c.Failure != nil || c.Address.EffectivePort() == d.port() }
			if v == nil || caller == nil || slices.ContainsFunc(callsFrom(p)[caller.Ref], seen) {
				continue
			}
			servers := steadyServers(p, w.pods[0], d.port())
			if len(servers) == 0 {
				continue
			}
			o := triage.Remark(caller, triage.Warning,
				"%s probably has the wrong host or port for its %s database: its connection %s, "+
					"while those in its namespace are up on port %d", phrase.Named(caller.Ref), d.name, how, d.port()).
				WithEvidence("ready, and started well before it last failed: all pods of Service "+
					phrase.Some(servers)).
				WithFix("Compare the host and port in %s with the Service's. If the database is outside the "+
					"cluster, check that it is up.", settingsOf(p, w.pods[0]))
			faults = append(faults, fault{o, []*victim{v}})
		}
	}
	return faults
}

// keptFrom returns w as a victim if its last words are a driver's error for a connection that was not made.
func (w *patient) keptFrom(p *triage.Pass, d database) (_ *victim, how string) {
	has := func(parts ...string) func(string) bool {
		return func(text string) bool { return facts.ContainsAny(strings.ToLower(text), parts...) }
	}
	if !slices.ContainsFunc(w.words, func(r record.Record) bool { return has(d.drivers...)(r.Raw) }) {
		return nil, ""
	}
	// Nothing answers at a port that a Service lacks, but a policy has the same effect.
	v := w.saying(has("connection refused", "econnrefused"))
	if v != nil || len(p.ListIn(snapshot.NetworkPolicyKind, w.workload.Namespace).Items) > 0 {
		return v, "is refused"
	}
	return w.saying(has("connect timed out", "connection timed out", "connect etimedout")), "times out"
}

// steadyServers names the Services with a port in a client's namespace, if all were up when that last failed.
func steadyServers(p *triage.Pass, client *graph.Node, port int32) (names []string) {
	failed := client.Pod.LastRestart
	steady := func(n *graph.Node) bool {
		return facts.IsReady(n) && n.Created.Before(failed.Add(-facts.Recent)) &&
			n.Pod.LastRestart.Before(failed.Add(-facts.Recent))
	}
	for _, service := range servicesWith(p, portIn{client.Namespace, port}) {
		selected := p.Graph.Targets(service, graph.Selects)
		if len(selected) == 0 || len(facts.Filter(selected, steady)) < len(selected) {
			return nil
		}
		names = append(names, service.Name)
	}
	return names
}

func settingsOf(p *triage.Pass, pod *graph.Node) string {
	secrets := facts.SecretsOf(p, pod)
	if len(secrets) == 0 {
		return "its settings"
	}
	return fmt.Sprintf("its settings (it reads Secret %s)", phrase.Some(secrets))
}

// A serverLine is a record of a server's log, with the signature of the refusal that it tells of, if any.
type serverLine struct {
	record.Record
	pod  *graph.Node
	rule string
}

// lastLines returns the ends of the logs of a server's first few pods.
func lastLines(p *triage.Pass, pods []*graph.Node) (all []serverLine) {
	const mostPods = 5
	for _, pod := range pods[:min(len(pods), mostPods)] {
		all = append(all, endOfServer(p, pod)...)
	}
	return all
}

var endOfServer = triage.SharedBy(func(p *triage.Pass, pod *graph.Node) (lines []serverLine) {
	const tail = 200
	for _, log := range p.LogsOf(pod.Ref) {
		if log.Previous {
			continue
		}
		records, _ := p.Records(log, tail)
		for _, r := range records {
			line := serverLine{Record: r, pod: pod}
			if facts.ContainsAny(strings.ToLower(r.Raw), "too many connections", "too many clients", "max_user_conn") {
				line.rule = full
			}
			if !p.Beyond(r.Time, time.Hour) {
				lines = append(lines, line)
			}
		}
	}
	return lines
})
