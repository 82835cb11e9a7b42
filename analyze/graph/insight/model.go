package insight

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

var controllers = append([]schema.GroupKind{snapshot.CronJobKind, snapshot.JobKind}, graph.LongRunning...)

// A model is the resources and relations of one snapshot, with no IDs yet.
type model struct {
	captured  Timestamp
	cluster   *Resource
	resources []*Resource
	relations map[relationKey]*Relation
	objects   map[*graph.Node]*Resource
	// shared holds the images and the placeholders of nodes.
	shared map[resourceKey]*Resource
}

type resourceKey struct{ kind, name string }

type relationKey struct {
	from, to resourceKey
	kind     string
}

func (r *Resource) key() resourceKey {
	if r.Type == "Cluster" {
		return resourceKey{kind: r.Type} // Its name is only a kubeconfig's word for it.
	}
	return resourceKey{r.Type, r.names[len(r.names)-1]}
}

var noProperties = jsontext.Value("{}")

func read(ctx context.Context, r snapshot.Reader, namespaces []string, detail snapshot.Detail) (*model, error) {
	g, err := graph.Build(ctx, r, graph.Options{Namespaces: namespaces})
	if err != nil {
		return nil, err
	}
	m := &model{
		captured: stamp(r.Manifest().CapturedAt), relations: map[relationKey]*Relation{},
		objects: map[*graph.Node]*Resource{}, shared: map[resourceKey]*Resource{},
	}
	nodes := slices.DeleteFunc(slices.Clone(g.Nodes()), func(n *graph.Node) bool { return !modelled(n, namespaces) })
	entries := make([]snapshot.Entry, len(nodes))
	for i, n := range nodes {
		entries[i] = *n.Entry
	}
	m.addCluster(r.Manifest().Cluster.Name, nodes)
	rest := nodes
	for o, err := range r.Load(ctx, entries, detail) {
		if err != nil {
			return nil, err
		}
		m.addObject(rest[0], o)
		rest = rest[1:]
	}
	for _, n := range nodes {
		m.relateObject(g, n)
	}
	return m, nil
}

func modelled(n *graph.Node, namespaces []string) bool {
	kind := n.GroupKind()
	if n.Presence != graph.Present || kind == snapshot.NodeKind {
		return n.Presence == graph.Present
	}
	return (kind == snapshot.PodKind || kind == snapshot.ServiceKind || slices.Contains(controllers, kind)) &&
		(len(namespaces) == 0 || slices.Contains(namespaces, n.Namespace))
}

func (m *model) created(n *graph.Node) Timestamp { return cmp.Or(stamp(n.Created), m.captured) }

func (m *model) add(kind, label string, at Timestamp, properties jsontext.Value, names ...string) *Resource {
	r := &Resource{
		Type: kind, Timestamp: at, Properties: properties, names: names,
		Annotations: Annotations{Label: label, AlternateLabel: cmp.Or(shortHex(names[0]), label)},
	}
	m.resources = append(m.resources, r)
	return r
}

// shortHex abbreviates the digest that an ID ends with, as docker does.
func shortHex(id string) string {
	const short = 12
	digest := id[strings.LastIndexAny(id, ":/")+1:]
	if digest == id || len(digest) < short || strings.Trim(digest, "0123456789abcdef") != "" {
		return ""
	}
	return digest[:short]
}

func (m *model) relate(from *Resource, kind string, to *Resource) {
	m.relations[relationKey{from.key(), to.key(), kind}] = &Relation{
		Type: kind, Timestamp: m.captured, Annotations: Annotations{Label: kind}, from: from, to: to,
	}
}

func (m *model) addCluster(name string, nodes []*graph.Node) {
	var oldest Timestamp
	for _, n := range nodes {
		if at := m.created(n); n.GroupKind() == snapshot.NodeKind && at != "" {
			oldest = min(cmp.Or(oldest, at), at)
		}
	}
	name = cmp.Or(name, "_unknown_")
	m.cluster = m.add("Cluster", name, cmp.Or(oldest, m.captured), noProperties, name)
}

func (m *model) addObject(n *graph.Node, o snapshot.Object) {
	names := []string{n.Name}
	if n.Namespace != "" {
		names = append(names, n.Namespace+"/"+n.Name)
	}
	r := m.add(n.Kind, n.Name, m.created(n), o.JSON, names...)
	m.objects[n] = r
	if n.GroupKind() == snapshot.NodeKind {
		m.shared[r.key()] = r
	}
	if n.Pod == nil {
		return
	}
	spec, status := o.Get("spec"), o.Get("status")
	for _, list := range []string{"initContainer", "container", "ephemeralContainer"} {
		statuses := map[string]gjson.Result{}
		for _, s := range status.Get(list + "Statuses").Array() {
			statuses[s.Get("name").Str] = s
		}
		for _, container := range spec.Get(list + "s").Array() {
			if name := container.Get("name").Str; name != "" {
				m.addContainer(n, name, container, statuses[name])
			}
		}
	}
}

func (m *model) addContainer(pod *graph.Node, name string, spec, status gjson.Result) {
	inPod := pod.Name + "/" + name
	names := []string{inPod, pod.Namespace + "/" + inPod}
	if id := status.Get("containerID").Str; id != "" {
		names = []string{id, pod.Namespace + "/" + id, pod.Namespace + "/" + inPod + "/" + id}
	}
	properties := `{"spec":` + spec.Raw + `,"status":` + cmp.Or(status.Raw, "{}") + "}"
	container := m.add("Container", name, m.created(pod), jsontext.Value(properties), names...)
	m.relate(m.objects[pod], "contains", container)

	imageName := cmp.Or(spec.Get("image").Str, status.Get("image").Str)
	id := cmp.Or(status.Get("imageID").Str, imageName)
	if id == "" {
		return
	}
	key := resourceKey{"Image", id}
	if m.shared[key] == nil {
		// A string always marshals.
		named, _ := json.Marshal(map[string]map[string]string{"metadata": {"name": imageName}}, snapshot.Tolerant)
		m.shared[key] = m.add("Image", cmp.Or(imageName, id), container.Timestamp, named, id)
	}
	m.shared[key].Timestamp = min(m.shared[key].Timestamp, container.Timestamp)
	m.relate(container, "createdFrom", m.shared[key])
}

func (m *model) relateObject(g *graph.Graph, n *graph.Node) {
	r := m.objects[n]
	if n.Pod != nil && n.Pod.Node != "" {
		m.relate(m.node(n.Pod.Node), "runs", r)
		return
	}
	m.relate(m.cluster, "contains", r)

	kind := "monitors"
	follow := func(e graph.Edge) bool { return e.From.Pod == nil && (e.Type == graph.Owns || e.Type == graph.Selects) }
	if n.GroupKind() == snapshot.ServiceKind {
		kind, follow = "loadBalances", func(e graph.Edge) bool {
			// Endpoints name the pods of a Service without a selector.
			return e.Type == graph.Selects && e.To.Pod != nil || e.Type == graph.HasEndpoints || e.Type == graph.Targets
		}
	} else if !slices.Contains(controllers, n.GroupKind()) {
		return
	}
	for e := range g.Dependencies(n, follow) {
		if pod := m.objects[e.To]; pod != nil && e.To.Pod != nil {
			m.relate(r, kind, pod)
		}
	}
}

// node makes a placeholder for a node that the list lacks.
func (m *model) node(name string) *Resource {
	key := resourceKey{"Node", name}
	if m.shared[key] == nil {
		m.shared[key] = m.add("Node", name, m.cluster.Timestamp, noProperties, name)
		m.relate(m.cluster, "contains", m.shared[key])
	}
	return m.shared[key]
}
