package netpol

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// Policies are those of one snapshot. A namespace's are read when it is first
// asked about. Policies are safe for concurrent use.
type Policies struct {
	reader          snapshot.Reader
	admin, baseline []*policy
	// adminGap says why there may be more of those.
	adminGap string
	foreign  *foreignPolicies
	// listed holds the NetworkPolicies by namespace.
	listed     map[string][]snapshot.Entry
	namespaces map[string]labels.Set
	nodes      func() (map[string]labels.Set, error)
	manifests  bool

	mu   sync.Mutex
	read map[string][]*policy
}

// Load prepares the policies of a snapshot.
func Load(ctx context.Context, r snapshot.Reader) (*Policies, error) {
	p := &Policies{reader: r, listed: map[string][]snapshot.Entry{}, read: map[string][]*policy{}}
	all, err := r.List(ctx, snapshot.Query{Kind: snapshot.NetworkPolicyKind})
	if err != nil {
		return nil, err
	}
	for _, e := range all {
		home := pods.Home(e.Namespace)
		p.listed[home] = append(p.listed[home], e)
	}
	installed, err := loadInstalled(ctx, r)
	if err != nil {
		return nil, err
	}
	admin, err := p.loadAdmin(ctx, installed)
	if err != nil {
		return nil, err
	}
	p.manifests = areManifests(r.Manifest(), append(all, admin...))
	if p.foreign, err = loadForeign(ctx, r, installed); err != nil {
		return nil, err
	}
	p.nodes = sync.OnceValues(func() (map[string]labels.Set, error) {
		return labelsOf(context.WithoutCancel(ctx), r, snapshot.NodeKind)
	})
	p.namespaces, err = labelsOf(ctx, r, snapshot.NamespaceKind)
	return p, err
}

func (p *Policies) loadAdmin(ctx context.Context, installed *installed) ([]snapshot.Entry, error) {
	var all []snapshot.Entry
	for _, kind := range adminKinds {
		entries, err := p.reader.List(ctx, snapshot.Query{Kind: kind})
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
		if installed.serves(kind) {
			p.adminGap = cmp.Or(p.adminGap, gapIn(p.reader.Manifest(), kind))
		}
	}
	for o, err := range p.reader.Load(ctx, all, snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		if read, baseline := readAdminPolicy(o); baseline {
			p.baseline = append(p.baseline, read)
		} else {
			p.admin = append(p.admin, read)
		}
	}
	byPriority := func(a, b *policy) int { return cmp.Compare(a.priority, b.priority) }
	slices.SortStableFunc(p.admin, byPriority)
	slices.SortStableFunc(p.baseline, byPriority)
	return all, nil
}

// areManifests reports whether a source is what someone wrote, and no cluster's state.
func areManifests(m *snapshot.Manifest, policies []snapshot.Entry) bool {
	listed := func(l snapshot.Listing) bool {
		return l.Missed() || l.GroupKind() == snapshot.PodKind && l.Taken() && !l.Presumed
	}
	if m.Count(snapshot.PodKind) > 0 && slices.ContainsFunc(m.Coverage, listed) {
		return false
	}
	return len(policies) > 0 && !slices.ContainsFunc(policies, snapshot.Entry.Applied)
}

// Manifests reports whether the policies were never applied to a cluster. They
// are then taken for all that there are, and namespaces for what is written of them.
func (p *Policies) Manifests() bool { return p.manifests }

func labelsOf(ctx context.Context, r snapshot.Reader, kind schema.GroupKind) (map[string]labels.Set, error) {
	entries, err := r.List(ctx, snapshot.Query{Kind: kind})
	byName := make(map[string]labels.Set, len(entries))
	for _, e := range entries {
		if !e.LabelsUnknown {
			byName[e.Name] = e.Labels.Set()
		}
	}
	return byName, err
}

// gapIn says why a list may lack objects, or returns "".
func gapIn(m *snapshot.Manifest, kind schema.GroupKind, namespaces ...string) string {
	listing := m.Coverage.Of(kind, namespaces...)
	if listing.State == snapshot.Complete {
		return ""
	}
	name, where := kind.String(), ""
	if kind == snapshot.NetworkPolicyKind {
		name = kind.Kind
	}
	if len(namespaces) > 0 && !slices.Contains(clusterWideKinds, kind.Kind) {
		where = " of namespace " + namespaces[0]
	}
	return fmt.Sprintf("the %s objects%s are not all known (%s)", name, where, listing.Why())
}

// Gap says why a namespace may have NetworkPolicies that the snapshot lacks, or returns "".
func (p *Policies) Gap(namespace string) string {
	if p.manifests {
		return ""
	}
	return gapIn(p.reader.Manifest(), snapshot.NetworkPolicyKind, namespace)
}

func (p *Policies) in(ctx context.Context, namespace string) ([]*policy, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	policies, known := p.read[namespace]
	if known {
		return policies, nil
	}
	for o, err := range p.reader.Load(ctx, p.listed[namespace], snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		policies = append(policies, readNetworkPolicy(o))
	}
	p.read[namespace] = policies
	return policies, nil
}

func (p *Policies) party(e *Endpoint) (*party, error) {
	who := &party{Endpoint: e, inBlock: yes}
	who.unaddressed = maybe("an address range decides, and the address is not known")
	who.pod.labels = e.Labels
	if e.MoreLabels {
		who.pod.gap = "the source does not show all labels of the pods"
	}
	written, found := p.namespaces[e.Namespace]
	who.namespace.labels = labels.Merge(written, labels.Set{corev1.LabelMetadataName: e.Namespace})
	if !found && !p.manifests {
		who.namespace.gap = "the labels of namespace " + e.Namespace + " are not in the snapshot"
	}
	switch {
	case e.Anonymous:
		who.pod = labelled{gap: "it depends on the labels and namespace of pods that are not in the snapshot"}
		who.namespace = who.pod
	case e.HostNetwork:
		nodes, err := p.nodes()
		if err != nil {
			return nil, err
		}
		if who.node.labels, found = nodes[e.Node]; !found {
			who.node.gap = "the labels of the node are not known"
		}
	case e.Namespace != "" && p.manifests && len(e.IPs) == 0:
		// An ipBlock is meant for what is outside the cluster.
		who.inBlock, who.unaddressed = no, no
	case e.Namespace != "" && p.foreign.runs(cilium):
		who.inBlock = maybe("only an ipBlock allows it, and by default Cilium matches no pod by its address")
	}
	return who, nil
}
