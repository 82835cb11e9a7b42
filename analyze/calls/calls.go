// Package calls finds out which workload calls which Service, from the addresses
// in its settings and the connection errors in its logs.
package calls

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"cmt/analyze/address"
	"cmt/analyze/graph"
	"cmt/snapshot"
)

// A Call is an address that a workload has been given, or has failed to connect to.
type Call struct {
	// From is a workload, or a pod that has none in the snapshot.
	From snapshot.Ref `json:"from"`
	// To is nil for an address that names no Service in the snapshot, which is ordinary.
	To *snapshot.Ref `json:"to,omitempty"`
	// Address has the port that goes with the host, wherever that is written.
	Address    address.Address  `json:"address"`
	Confidence graph.Confidence `json:"confidence"`
	// Field is the one of From that holds the address or names ConfigMap. It is
	// empty for a call that only a log tells of.
	Field string `json:"field,omitempty"`
	// Variable is the name of the environment variable, if it is one.
	Variable  string `json:"variable,omitempty"`
	ConfigMap string `json:"configMap,omitempty"`
	Key       string `json:"key,omitempty"`
	// Failure is the last connection error in From's logs that names the address.
	Failure *Failure `json:"failure,omitempty"`

	// Ended says that From is a Job or pod that has run to its end.
	Ended bool `json:"ended,omitzero"`

	// Caller is the entry of From.
	Caller *snapshot.Entry `json:"-"`
	// Name is how the cluster's DNS takes the address; see [address.Directory.Near].
	Name address.Name `json:"-"`
}

// A Failure is a line of a log.
type Failure struct {
	Pod       string `json:"pod"`
	Container string `json:"container"`
	Previous  bool   `json:"previous,omitzero"`
	Line      string `json:"line"`
}

// Sure reports whether c leads to a Service, and is more than a word that happens to be its name.
func (c Call) Sure() bool { return c.To != nil && c.Confidence != graph.Weak }

// Origin says where the address was found, as in "env DB_HOST".
func (c Call) Origin() string {
	switch {
	case c.ConfigMap != "":
		return "key " + c.Key + " of ConfigMap " + c.ConfigMap
	case c.Variable != "":
		return "env " + c.Variable
	case c.Field != "":
		return "its command line"
	}
	return "its log"
}

// Calls are ordered by their caller.
type Calls []Call

// Find returns the calls of all workloads. It reads the logs only of those in the
// namespaces, or with none, of all.
func Find(ctx context.Context, r snapshot.Reader, services *address.Directory, namespaces []string) (Calls, error) {
	f := &finder{reader: r, services: services}
	return f.find(ctx, namespaces)
}

// FindIn is a cheaper [Find], for the workloads of some namespaces. It reads the logs only of pods that fail.
func FindIn(ctx context.Context, r snapshot.Reader, services *address.Directory, namespaces []string) (Calls, error) {
	f := &finder{reader: r, services: services, within: namespaces, onlyFailing: true}
	return f.find(ctx, namespaces)
}

func (f *finder) find(ctx context.Context, namespaces []string) (Calls, error) {
	if err := f.readCallers(ctx); err != nil {
		return nil, err
	}
	if err := f.readConfigMaps(ctx); err != nil {
		return nil, err
	}
	for _, c := range f.callers {
		f.addSettings(c)
	}
	if err := f.addFailures(ctx, namespaces); err != nil {
		return nil, err
	}
	var all Calls
	for _, c := range f.callers {
		all = append(all, c.calls...)
	}
	return all, f.err
}

// Where returns the calls that pass a test.
func (all Calls) Where(test func(Call) bool) Calls {
	var kept Calls
	for _, c := range all {
		if test(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

// Distinct returns the sure calls that are still made, one for each caller, Service and port.
func (all Calls) Distinct() Calls {
	type identity struct {
		from, to snapshot.Ref
		port     int32
	}
	seen := map[identity]bool{}
	return all.Where(func(c Call) bool {
		if !c.Sure() || c.Ended {
			return false
		}
		id := identity{c.From, *c.To, c.Address.EffectivePort()}
		first := !seen[id]
		seen[id] = true
		return first
	})
}

// Relations returns an edge for each call that leads to a Service.
func (all Calls) Relations() []graph.Relation {
	var relations []graph.Relation
	for _, c := range all {
		if c.To == nil {
			continue
		}
		link := graph.Link{
			Type: graph.Calls, Field: c.Field, Address: c.Address.String(), Origin: c.Origin(),
			Confidence: c.Confidence, Loose: c.Confidence == graph.Weak,
		}
		if port := c.Address.EffectivePort(); port != 0 {
			link.Port = strconv.Itoa(int(port))
		}
		relations = append(relations, graph.Relation{From: c.From, To: *c.To, Link: link})
	}
	return relations
}

// add completes a call, and keeps it unless it is a mere word for c itself.
func (c *caller) add(call Call) {
	call.From, call.Caller, call.Ended = c.Ref, c.Entry, c.ended
	if call.Name.Service != nil {
		call.To = &call.Name.Service.Ref
	}
	// A workload's own name is in its settings for many reasons.
	if call.Confidence == graph.Weak &&
		slices.Contains(slices.AppendSeq([]string{c.Name}, maps.Values(c.labels.Set())), call.Address.Host) {
		return
	}
	c.calls = append(c.calls, call)
}
