package triage

import (
	"slices"
	"time"

	"cmt/analyze/events"
	"cmt/analyze/logs"
	"cmt/analyze/logs/record"
	"cmt/analyze/rbac"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A LoggedError is the record of a log on which an observation rests.
type LoggedError struct {
	Container string
	// Text is all of the record, and Line the part of it that matched.
	Text, Line string
	Time       time.Time
	// Groups has the named groups that matched. The built-in signatures call them host, port, user and path.
	Groups map[string]string
	// Fails says that the container fails of this. Otherwise it works on, and keeps logging it.
	Fails bool
}

// LogsOf returns the logs that the snapshot has of a pod, by container, each previous run first.
func (p *Pass) LogsOf(pod snapshot.Ref) []snapshot.Log {
	return logsByPod(p)[snapshot.Ref{Namespace: pod.Namespace, Name: pod.Name}]
}

var logsByPod = Shared(func(p *Pass) map[snapshot.Ref][]snapshot.Log {
	all, err := logs.List(p.ctx, p.cluster, nil)
	p.failed(err)
	byPod := map[snapshot.Ref][]snapshot.Log{}
	for _, log := range all {
		key := snapshot.Ref{Namespace: log.Namespace, Name: log.Pod}
		byPod[key] = append(byPod[key], log)
	}
	return byPod
})

// LogText returns all of a container's log, unparsed, and whether it was captured.
func (p *Pass) LogText(log snapshot.Log) (text logs.Text, captured bool) {
	if !slices.Contains(p.LogsOf(snapshot.Ref{Namespace: log.Namespace, Name: log.Pod}), log) {
		return text, false
	}
	return p.Open(logs.File{Log: log}), true
}

// Logged returns the containers of a pod that have a log, among which may be [snapshot.UnknownContainer].
func (p *Pass) Logged(pod snapshot.Ref) []string {
	var containers []string
	for _, log := range p.LogsOf(pod) {
		if !slices.Contains(containers, log.Container) {
			containers = append(containers, log.Container)
		}
	}
	return containers
}

// Records returns those in the last lines of a log, and whether it was captured. A stack trace is one.
func (p *Pass) Records(log snapshot.Log, tail int) (records []record.Record, captured bool) {
	text, captured := p.LogText(log)
	return text.Tail(tail), captured
}

// Events reads a namespace's Events of any type, oldest first, but for those known to be older than age.
func (p *Pass) Events(namespace string, age time.Duration) []events.Event {
	all, err := events.List(p.ctx, p.cluster, events.Query{Namespaces: []string{namespace}, Since: p.Now.Add(-age)})
	p.failed(err)
	return all
}

// EventsOf returns an object's Events of any type, oldest first. The first call reads all Events.
func (p *Pass) EventsOf(o snapshot.Ref) []events.Event {
	return eventsByObject(p)[snapshot.Ref{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}]
}

var eventsByObject = Shared(func(p *Pass) map[snapshot.Ref][]events.Event {
	all, err := events.List(p.ctx, p.cluster, events.Query{})
	p.failed(err)
	byObject := map[snapshot.Ref][]events.Event{}
	for _, e := range all {
		for _, subject := range e.Subjects() {
			byObject[subject] = append(byObject[subject], e)
		}
	}
	return byObject
})

// Authorize says whether RBAC allows a request.
func (p *Pass) Authorize(u rbac.User, r rbac.Request) rbac.Decision {
	authorizer, err := p.cluster.Authorizer(p.ctx)
	if p.failed(err) {
		return rbac.Decision{Result: rbac.Unknown}
	}
	return authorizer.Authorize(u, r)
}

// Types returns the resource types that the snapshot knows.
func (p *Pass) Types() catalog.Catalog { return types(p) }

var types = Shared(func(p *Pass) catalog.Catalog {
	all, err := catalog.Load(p.ctx, p.cluster)
	p.failed(err)
	return all
})
