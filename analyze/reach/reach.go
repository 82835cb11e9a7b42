// Package reach walks the way that a connection takes through a cluster, and says
// where it stops and why. It speaks of policy and wiring, and not of whether a
// program answers.
package reach

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"cmt/analyze/address"
	"cmt/analyze/netpol"
	"cmt/snapshot"
)

// Scope says what an allowed walk means.
const Scope = "Allowed speaks of policy and wiring: " +
	"a snapshot can't show that packets arrive, or that a program answers."

// A Network answers for one snapshot, and keeps what it has read. It is safe for concurrent use.
type Network struct {
	Policies *netpol.Policies
	Services *address.Directory
	*inventory
	// farEnds holds what lies behind each port of a Service, which all of its clients share.
	farEnds sync.Map
}

// Load prepares the network of a snapshot.
func Load(ctx context.Context, r snapshot.Reader, services *address.Directory) (*Network, error) {
	policies, err := netpol.Load(ctx, r)
	known := &inventory{reader: &indexingReader{Reader: r}}
	return &Network{Policies: policies, Services: services, inventory: known}, err
}

// Under returns n with the policies of another snapshot.
func (n *Network) Under(policies *netpol.Policies) *Network {
	return &Network{Policies: policies, Services: n.Services, inventory: n.inventory}
}

// An End is an object, or if that is nil, a host's name or address.
type End struct {
	Object *snapshot.Entry
	Host   string
}

func (e End) String() string {
	if e.Object == nil {
		return e.Host
	}
	return e.Object.String()
}

// A Check is one of the things that a connection has to pass.
type Check string

// The checks, in their order. Their spelling is part of the JSON output.
const (
	Route      Check = "route"
	DNS        Check = "dns"
	Name       Check = "name"
	Port       Check = "port"
	Endpoints  Check = "endpoints"
	TargetPort Check = "targetPort"
	Egress     Check = "egress"
	Ingress    Check = "ingress"
)

// A Step is a check, and what came of it.
type Step struct {
	Check Check `json:"check"`
	// Port is the Service's, where that has several to walk.
	Port            string          `json:"port,omitempty"`
	netpol.Decision `json:",embed"` //nolint:staticcheck // It knows the option only as "inline".
	// Assumed says that the step could not be checked, and is taken to pass.
	Assumed bool `json:"assumed,omitzero"`
	// Partly says that it blocks some pods, and not all.
	Partly bool `json:"partly,omitzero"`
}

func step(check Check, result netpol.Result, format string, args ...any) Step {
	return Step{Check: check, Decision: netpol.Decision{Result: result, Message: fmt.Sprintf(format, args...)}}
}

func assumed(check Check, format string, args ...any) Step {
	s := step(check, netpol.Allowed, format, args...)
	s.Assumed = true
	return s
}

func resultOf(steps []Step) netpol.Result {
	result := netpol.Allowed
	for _, s := range steps {
		result = result.And(s.Result)
	}
	return result
}

// A Walk is the JSON of "cmt reach".
type Walk struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Port is the one asked about. Without one, the result is allowed if any port is open.
	Port   *netpol.Port  `json:"port,omitempty"`
	Result netpol.Result `json:"result"`
	// Reasons are the messages of the steps that give the result.
	Reasons []string `json:"reasons"`
	Steps   []Step   `json:"steps"`
	// Open and MaybeOpen list the ports that are allowed and unknown, if none was asked about.
	Open      []netpol.Range `json:"open,omitzero"`
	MaybeOpen []netpol.Range `json:"maybeOpen,omitempty"`
}

// Partly reports whether the connection is blocked only between some of the pods.
func (w *Walk) Partly() bool {
	wholly := func(s Step) bool { return s.Result == netpol.Blocked && !s.Partly }
	return w.Result == netpol.Blocked && !slices.ContainsFunc(w.Steps, wholly)
}

// A walker is a walk under way.
type walker struct {
	*Network
	*Walk
	// Port is the one that is walked: behind a node port or a route, another than was asked about.
	Port    *netpol.Port
	clients *group
	// entry is the node at whose port the connection comes in, if it does.
	entry string
	// routed holds the ports to which an Ingress or route leads, if the walk is from one.
	routed []backend
}

// Walk follows a connection to a port, or with nil, finds those that are open.
func (n *Network) Walk(ctx context.Context, from, to End, port *netpol.Port) (*Walk, error) {
	w := &walker{Network: n, Walk: &Walk{From: from.String(), To: to.String(), Port: port}, Port: port}
	var err error
	if from.Object != nil && IsRoute(from.Object.GroupKind()) {
		err = w.fromRoute(ctx, *from.Object, to)
	} else if w.clients, err = n.groupOf(ctx, from); err == nil {
		err = w.to(ctx, to)
	}
	if err != nil {
		return nil, err
	}
	w.conclude()
	return w.Walk, nil
}

func (w *walker) to(ctx context.Context, to End) error {
	if len(w.clients.members) == 0 {
		w.add(step(Egress, netpol.Unknown, "the snapshot holds no pod of %s", w.From))
		return nil
	}
	if to.Object == nil {
		return w.toHost(ctx, to.Host, 0)
	}
	if to.Object.GroupKind() == snapshot.ServiceKind {
		if err := w.lookUp(ctx, true); err != nil {
			return err
		}
		return w.toService(ctx, address.Name{Service: to.Object}, 0)
	}
	servers, err := w.groupOf(ctx, to)
	if err != nil {
		return err
	}
	return w.toGroup(ctx, servers)
}

func (w *walker) add(steps ...Step) { w.Steps = append(w.Steps, steps...) }

// conclude gives the result. The steps of one port among several have had their say in the lists of ports.
func (w *walker) conclude() {
	w.Result = resultOf(slices.DeleteFunc(slices.Clone(w.Steps), func(s Step) bool { return s.Port != "" }))
	if w.Port == nil {
		switch w.Result {
		case netpol.Blocked:
			w.Open, w.MaybeOpen = nil, nil
		case netpol.Unknown:
			w.Open, w.MaybeOpen = nil, append(w.Open, w.MaybeOpen...)
		case netpol.Allowed:
			w.Result = w.bestOfPorts()
		}
		w.Open = append([]netpol.Range{}, w.Open...)
	}
	for _, s := range w.Steps {
		reason := string(s.Check) + ": " + s.Message
		if s.Result == w.Result && !slices.Contains(w.Reasons, reason) {
			w.Reasons = append(w.Reasons, reason)
		}
	}
	if w.Result == netpol.Allowed {
		w.Reasons = append(w.Reasons, Scope)
	}
}

func (w *walker) bestOfPorts() netpol.Result {
	switch {
	case len(w.Open) > 0:
		return netpol.Allowed
	case len(w.MaybeOpen) > 0:
		return netpol.Unknown
	}
	return netpol.Blocked
}
