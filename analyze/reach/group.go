package reach

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/netpol"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// A member is a pod, a template in place of pods, or an address.
type member struct {
	netpol.Endpoint
	// name says what it is, for messages.
	name string
	// facts is nil but for a pod.
	facts *snapshot.PodFacts
	// hasSpec is false for an address. The text of spec may name ports that aren't declared.
	hasSpec, portsUnshown bool
	spec                  string
	// silent says that a container declares no port, and so may listen on any.
	silent    bool
	dnsPolicy corev1.DNSPolicy
	hostname  string
}

// A group is what one end of a connection stands for.
type group struct {
	members []*member
	// absence says why none of the members is there to answer, if none is.
	absence string
}

// An inventory keeps the groups and Services that have been read.
type inventory struct {
	reader                snapshot.Reader
	groups, services, dns sync.Map
}

// remembered returns what read gave for a key when it was first asked for.
func remembered[K comparable, T any](known *sync.Map, key K, read func() (T, error)) (T, error) {
	if value, found := known.Load(key); found {
		return value.(T), nil
	}
	value, err := read()
	if err == nil {
		known.Store(key, value)
	}
	return value, err
}

func (in *inventory) groupOf(ctx context.Context, end End) (*group, error) {
	if end.Object == nil {
		ip, err := netip.ParseAddr(end.Host)
		if err != nil {
			return nil, fmt.Errorf("a connection can't come from the name %q; give an IP address", end.Host)
		}
		m, err := in.holderOf(ctx, ip)
		return &group{members: []*member{m}}, err
	}
	e := *end.Object
	return remembered(&in.groups, e.Ref, func() (*group, error) {
		switch kind := e.GroupKind(); {
		case kind == snapshot.ServiceKind:
			return in.behind(ctx, e)
		case kind == snapshot.NodeKind:
			o, err := snapshot.LoadOne(ctx, in.reader, e, snapshot.Lean)
			return &group{members: []*member{nodeMember(o)}}, err
		case kind == snapshot.NamespaceKind || netpol.IsPolicy(kind) || !pods.CanHave(kind):
			return nil, fmt.Errorf("a %s is no end of a connection; name a pod, a workload or a Service", e.Kind)
		}
		return in.podsOf(ctx, e)
	})
}

// podsOf returns the pods that can make or take a connection, or else what they would be like.
func (in *inventory) podsOf(ctx context.Context, e snapshot.Entry) (*group, error) {
	all, err := pods.Of(ctx, in.reader, e)
	if err != nil {
		return nil, err
	}
	g := &group{}
	live := slices.DeleteFunc(slices.Clone(all), func(p snapshot.Pod) bool { return !isUp(p.PodFacts) })
	if len(live) == 0 && len(all) > 0 {
		live, g.absence = all[:1], fmt.Sprintf("no pod is running: %s is %s", all[0].Name, all[0].Status)
	}
	if g.members, err = in.readPods(ctx, live); err != nil || len(live) > 0 {
		return g, err
	}
	o, err := snapshot.LoadOne(ctx, in.reader, e, snapshot.Lean)
	if err != nil {
		return nil, err
	}
	if pods.IsWorkload(e.GroupKind()) || workload.Template(o).Exists() {
		g.members = []*member{templateMember(o)}
	}
	listing := in.coverage(snapshot.PodKind, e.Namespace)
	if hasRun(e, o) && (listing.Proven() || listing.Presumed && workload.ReplicasOf(o).Current == 0) {
		g.absence = e.String() + " has no pods"
	}
	return g, nil
}

// hasRun reports whether a controller has seen a workload, which would then have its pods.
func hasRun(e snapshot.Entry, o snapshot.Object) bool {
	return e.Partial || e.Applied() && len(o.Get("status").Map()) > 0
}

func isUp(p snapshot.PodFacts) bool {
	return !p.Finished() && (p.Phase != corev1.PodPending || p.IP != "")
}

func (in *inventory) coverage(kind schema.GroupKind, namespace string) snapshot.Listing {
	return in.reader.Manifest().Coverage.Of(kind, namespace)
}

func (in *inventory) readPods(ctx context.Context, list []snapshot.Pod) ([]*member, error) {
	members := make([]*member, 0, len(list))
	for o, err := range in.reader.Load(ctx, pods.Entries(list), snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		members = append(members, podMember(&list[len(members)], o))
	}
	return members, nil
}

func podMember(p *snapshot.Pod, o snapshot.Object) *member {
	m := specMember(o, "spec")
	m.name, m.facts = "pod "+p.Name, &p.PodFacts
	m.Pod, m.Labels, m.MoreLabels, m.Node = p.Name, p.Labels.Set(), p.LabelsUnknown, p.Node
	m.hostname = cmp.Or(m.hostname, p.Name)
	status := o.Get("status")
	m.IPs = parseIPs(status.Get("podIPs.#.ip").Array())
	if len(m.IPs) == 0 {
		m.IPs = parseIPs(status.Get("podIP").Array())
	}
	if !o.Shows("spec.hostNetwork") {
		m.HostNetwork = p.IP != "" && p.IP == status.Get("hostIP").Str
	}
	return m
}

func templateMember(o snapshot.Object) *member {
	path := workload.TemplatePath(o.Kind)
	m := specMember(o, path+".spec")
	m.name = "the template of " + o.Kind + " " + o.Name
	m.Labels, m.MoreLabels = pods.TemplateLabels(o), !o.Shows(path+".metadata.labels")
	return m
}

func specMember(o snapshot.Object, path string) *member {
	spec, shown := o.Get(path), o.Shown()
	_, portsShown := shown.Under(path + ".containers.ports")
	m := &member{
		hasSpec: true, portsUnshown: !portsShown, spec: spec.Raw,
		dnsPolicy: corev1.DNSPolicy(spec.Get("dnsPolicy").Str), hostname: spec.Get("hostname").Str,
	}
	m.Namespace, m.HostNetwork = pods.Home(o.Namespace), spec.Get("hostNetwork").Bool()
	m.MorePortNames = !shown.Has(path + ".containers.ports.name")
	for _, c := range spec.Get("containers").ForEach {
		m.silent = m.addContainer(c) == 0 || m.silent
	}
	for _, c := range spec.Get("initContainers").ForEach {
		if c.Get("restartPolicy").Str == string(corev1.ContainerRestartPolicyAlways) || o.Partial() {
			m.addContainer(c)
		}
	}
	return m
}

// addContainer returns the number of ports that a container declares.
func (m *member) addContainer(c gjson.Result) int {
	m.Mesh = cmp.Or(m.Mesh, netpol.MeshOf(c.Get("name").Str))
	declared := c.Get("ports").Array()
	for _, p := range declared {
		m.Ports = append(m.Ports, corev1.ContainerPort{
			Name: p.Get("name").Str, ContainerPort: int32(p.Get("containerPort").Int()),
			Protocol: corev1.Protocol(p.Get("protocol").Str),
		})
	}
	return len(declared)
}

func parseIPs(texts []gjson.Result) []netip.Addr {
	var ips []netip.Addr
	for _, text := range texts {
		if ip, err := netip.ParseAddr(text.Str); err == nil {
			ips = append(ips, ip)
		}
	}
	return ips
}

func nodeMember(o snapshot.Object) *member {
	ips := parseIPs(o.Get("status.addresses.#.address").Array())
	return &member{name: "node " + o.Name, Endpoint: netpol.Endpoint{Node: o.Name, HostNetwork: true, IPs: ips}}
}

// holderOf returns the pod or node that has an address, or else something outside the cluster.
func (in *inventory) holderOf(ctx context.Context, ip netip.Addr) (*member, error) {
	holders, err := in.reader.Pods(ctx, snapshot.Query{}, fields.OneTermEqualSelector("status.podIP", ip.String()))
	if err != nil {
		return nil, err
	}
	holders = slices.DeleteFunc(holders, snapshot.Pod.Finished)
	members, err := in.readPods(ctx, holders[:min(1, len(holders))])
	if err != nil {
		return nil, err
	}
	m := &member{name: ip.String(), Endpoint: netpol.Endpoint{IPs: []netip.Addr{ip}}}
	switch {
	case len(members) > 0 && !members[0].HostNetwork:
		return members[0], nil
	case len(members) > 0:
		m.HostNetwork, m.Node = true, members[0].Node
		return m, nil
	}
	for o, err := range snapshot.Objects(ctx, in.reader, snapshot.Query{Kind: snapshot.NodeKind}, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		if strings.Contains(o.Get("status.addresses").Raw, `"`+ip.String()+`"`) {
			m.HostNetwork, m.Node = true, o.Name
			break
		}
	}
	return m, nil
}

// templates returns the templates in a namespace that keep picks.
func (in *inventory) templates(
	ctx context.Context, namespace string, keep func(snapshot.Entry, snapshot.Object) bool,
) ([]*member, error) {
	var members []*member
	for _, kind := range append([]schema.GroupKind{snapshot.JobKind, snapshot.CronJobKind}, graph.LongRunning...) {
		entries, err := in.reader.List(ctx, snapshot.Query{Kind: kind, Namespaces: pods.In(namespace)})
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e snapshot.Entry) bool {
			return len(e.Owners) > 0 && (kind == snapshot.ReplicaSetKind || kind == snapshot.JobKind)
		})
		for o, err := range in.reader.Load(ctx, entries, snapshot.Lean) {
			if err != nil {
				return nil, err
			}
			if keep(entries[0], o) {
				members = append(members, templateMember(o))
			}
			entries = entries[1:]
		}
	}
	return members, nil
}
