package address

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/spelling"
)

// A Directory knows the Services of a snapshot by name and by address. It is safe for concurrent use.
type Directory struct {
	// byName holds them by namespace and name.
	byName     map[string]map[string]*snapshot.Entry
	namespaces sets.Set[string]
	bound      func() (map[binding]owner, error)
	names      func() nameIndex
}

// Load reads the directory. The Services' addresses are read when one is first asked for.
func Load(ctx context.Context, r snapshot.Reader) (*Directory, error) {
	services, err := r.List(ctx, snapshot.Query{Kind: snapshot.ServiceKind})
	if err != nil {
		return nil, err
	}
	d := &Directory{byName: map[string]map[string]*snapshot.Entry{}, namespaces: sets.New[string]()}
	for i, e := range services {
		home := pods.Home(e.Namespace)
		if d.byName[home] == nil {
			d.byName[home] = map[string]*snapshot.Entry{}
			d.namespaces.Insert(home)
		}
		d.byName[home][e.Name] = &services[i]
	}
	d.names = sync.OnceValue(d.indexNames)
	d.bound = sync.OnceValues(func() (map[binding]owner, error) {
		return readBindings(context.WithoutCancel(ctx), r, snapshot.Pointers(services))
	})
	namespaces, err := r.List(ctx, snapshot.Query{Kind: snapshot.NamespaceKind})
	for _, e := range namespaces {
		d.namespaces.Insert(e.Name)
	}
	return d, err
}

// Service returns the Service of a name, or nil.
func (d *Directory) Service(namespace, name string) *snapshot.Entry { return d.byName[namespace][name] }

// A Name is a host's name as the cluster's DNS takes it. The zero Name is outside the cluster.
type Name struct {
	// NamespacedName is that of the Service, which need not exist.
	types.NamespacedName
	// Service is nil unless the snapshot holds it.
	Service *snapshot.Entry
	// Hostname picks one of the Service's pods, as for a StatefulSet.
	Hostname string
	// Qualified says that the host names its namespace.
	Qualified bool
}

// Resolve reads a host's name as a pod of a namespace would have it looked up.
func (d *Directory) Resolve(host, namespace string) Name {
	host, absolute := strings.CutSuffix(host, ".")
	if !strings.Contains(host, ".") && !absolute {
		return d.name(namespace, host, "", false)
	}
	parts := strings.Split(host, ".")
	for len(parts) > 1 && strings.HasPrefix(parts[0], "_") {
		parts = parts[1:] // An SRV record's port and protocol.
	}
	if svc := slices.Index(parts[min(2, len(parts)):], "svc") + 2; svc == 2 || svc == 3 {
		n := d.name(parts[svc-1], parts[svc-2], strings.Join(parts[:svc-2], ""), true)
		// Any domain may be the cluster's, but for that of a set of clusters.
		domain := strings.Join(parts[svc+1:], ".")
		if domain == "" || domain == "cluster.local" || n.Service != nil && domain != "clusterset.local" {
			return n
		}
		return Name{}
	}
	return d.resolveShort(parts, namespace)
}

// Lookup is Resolve for a host that may be an IP address.
func (d *Directory) Lookup(a Address, namespace string) (Name, error) {
	ip := a.IP()
	if !ip.IsValid() {
		return d.Resolve(a.Host, namespace), nil
	}
	if a.IsLocal() {
		return Name{}, nil
	}
	service, err := d.At(ip)
	return Name{Service: service, Qualified: service != nil}, err
}

// resolveShort reads what the search path completes, and may as well be a name outside.
func (d *Directory) resolveShort(parts []string, namespace string) Name {
	switch {
	case len(parts) == 2 && d.Service(parts[1], parts[0]) != nil:
		return d.name(parts[1], parts[0], "", true)
	case len(parts) == 2 && d.Service(namespace, parts[1]) != nil && hasOrdinal(parts[0]):
		return d.name(namespace, parts[1], parts[0], false)
	case len(parts) == 2 && d.namespaces.Has(parts[1]):
		return d.name(parts[1], parts[0], "", true)
	case len(parts) == 3 && d.Service(parts[2], parts[1]) != nil:
		return d.name(parts[2], parts[1], parts[0], true)
	}
	return Name{}
}

func (d *Directory) name(namespace, service, hostname string, qualified bool) Name {
	return Name{
		NamespacedName: types.NamespacedName{Namespace: namespace, Name: service},
		Service:        d.Service(namespace, service), Hostname: hostname, Qualified: qualified,
	}
}

// hasOrdinal reports whether a name is like that of a StatefulSet's pod.
func hasOrdinal(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	return stem != name && strings.HasSuffix(stem, "-")
}

// Near returns the Service that a name which leads to none most likely means, or nil:
// one that is a slip of the hand or a suffix away, or else the only one of that name elsewhere.
func (d *Directory) Near(n Name) *snapshot.Entry {
	neighbours, names := d.byName[n.Namespace], d.names()
	if nearest := spelling.Nearest(n.Name, names.byNamespace[n.Namespace].Around(n.Name)); nearest != "" {
		return neighbours[nearest]
	}
	if dash := strings.LastIndexByte(n.Name, '-'); dash > 0 && neighbours[n.Name[:dash]] != nil {
		return neighbours[n.Name[:dash]]
	}
	if homes := names.homes[n.Name]; len(homes) == 1 {
		return d.byName[homes[0]][n.Name]
	}
	return nil
}

// Mistyped returns the Service that a host such as "db.shpo" or "db-0.db.shpo" would
// name but for a slip in its namespace, or nil.
func (d *Directory) Mistyped(host string) *snapshot.Entry {
	parts := strings.Split(host, ".")
	if len(parts) != 2 && len(parts) != 3 {
		return nil
	}
	service, namespace := parts[len(parts)-2], parts[len(parts)-1]
	homes := d.names().homes[service]
	for _, home := range homes {
		if spelling.Distance(namespace, home) == 1 {
			return d.byName[home][service]
		}
	}
	return d.byName[spelling.Nearest(namespace, homes)][service]
}

// A nameIndex serves the search for what a name may have meant.
type nameIndex struct {
	byNamespace map[string]spelling.Index
	// homes holds, in order, the namespaces that have a Service of each name.
	homes map[string][]string
}

func (d *Directory) indexNames() nameIndex {
	x := nameIndex{byNamespace: map[string]spelling.Index{}, homes: map[string][]string{}}
	for _, home := range slices.Sorted(maps.Keys(d.byName)) {
		names := slices.Collect(maps.Keys(d.byName[home]))
		x.byNamespace[home] = spelling.NewIndex(names)
		for _, name := range names {
			x.homes[name] = append(x.homes[name], home)
		}
	}
	return x
}
