package platform

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// A Component is a part of the platform. Its pods are known by their names, which even a table shows.
type Component struct {
	title string
	// names are separated by spaces. One of them begins a word of a pod's or workload's name.
	names string
	// maker, if set, must also be in the name or the namespace.
	maker string
	// perNode says that each node has a pod of its own.
	perNode bool
	// lease is the name of its leader lease in kube-system.
	lease string
}

// NetworkPlugin gives pods their network.
var NetworkPlugin = Component{
	title: "the network plugin", perNode: true,
	names: "cni calico-node canal cilium flannel weave-net aws-node antrea-agent ovnkube-node kube-ovn sdn kindnet " +
		"kube-router multus azure-cns anetd netd terway",
}

var (
	scheduler         = Component{title: "the scheduler", names: "kube-scheduler", lease: "kube-scheduler"}
	controllerManager = Component{
		title: "the controller manager", names: facts.ControllerManager, lease: facts.ControllerManager,
	}
	cloudController = Component{
		title: "the cloud controller", names: "cloud-controller cloud-provider cloud-node-manager vsphere-cpi ccm",
		lease: "cloud-controller-manager",
	}
	balancerController = Component{
		title: "the load balancer controller", names: "cloud-controller load-balancer-controller metallb-controller",
	}
	containerRuntime = Component{title: "the container runtime"}
	metricsServer    = Component{title: "the metrics API", names: "metrics-server"}
	metricsAdapter   = Component{
		title: "the metrics API", names: "metrics-adapter prometheus-adapter metrics-apiserver",
	}
	clusterDNS = Component{title: "cluster DNS", names: "coredns kube-dns"}
	approver   = Component{title: "a certificate", names: "csr-approver cert-approver machine-approver"}
	proxy      = Component{title: "kube-proxy", names: "kube-proxy", perNode: true}
	apiServer  = Component{title: "the API server", names: "kube-apiserver"}
	etcd       = Component{title: "etcd", names: "etcd"}
)

// helpers are words in the names of pods that only go with a component.
var helpers = []string{"-operator-", "-guard-", "-termination-", "-exporter", "-backup", "-envoy"}

// has reports whether n is a pod or workload of the component.
func (c Component) has(n *graph.Node) bool {
	for name := range strings.FieldsSeq(c.names) {
		at := strings.Index(n.Name, name)
		if at < 0 || at > 0 && n.Name[at-1] != '-' && c.maker == "" {
			continue
		}
		if c.maker != "" {
			return strings.Contains(n.Name, c.maker) || strings.Contains(n.Namespace, c.maker)
		}
		// What comes before the name may be that of a Helm release, as in keda-operator-metrics-apiserver.
		return !facts.ContainsAny(n.Name[at:]+"-", helpers...)
	}
	return false
}

// among returns the component's pods or workloads. Network plugins that only build on another come last.
func (c Component) among(nodes []*graph.Node) []*graph.Node {
	var own, chained []*graph.Node
	for _, n := range facts.Filter(nodes, c.has) {
		if facts.ContainsAny(n.Name, "istio-cni", "linkerd-cni", "multus") {
			chained = append(chained, n)
		} else {
			own = append(own, n)
		}
	}
	return append(own, chained...)
}

// parts are what a snapshot has of a component.
type parts struct {
	// pods holds them by node, and under "" all of them. Those that have ended are left out.
	pods      map[string][]*graph.Node
	workloads []*graph.Node
}

func (c Component) parts(p *triage.Pass) parts { return partsOf(p, c) }

var partsOf = triage.SharedBy(func(p *triage.Pass, c Component) parts {
	found := parts{pods: map[string][]*graph.Node{}}
	for _, n := range c.among(p.List(snapshot.PodKind).Items) {
		if n.Pod.Finished() || c.perNode && !mayRunOnEachNode(n) {
			continue
		}
		found.pods[""] = append(found.pods[""], n)
		if n.Pod.Node != "" {
			found.pods[n.Pod.Node] = append(found.pods[n.Pod.Node], n)
		}
	}
	kinds := facts.AppKinds
	if c.perNode {
		kinds = facts.Kinds(snapshot.DaemonSetKind)
	}
	for _, kind := range kinds {
		found.workloads = append(found.workloads, c.among(p.List(kind).Items)...)
	}
	return found
})

func mayRunOnEachNode(pod *graph.Node) bool {
	return len(pod.Owners) == 0 || pod.Owners[0].Kind == snapshot.DaemonSetKind.Kind || facts.IsStatic(pod)
}

// Pods returns those of the component's pods that serve a node, or with "", all.
func (c Component) Pods(p *triage.Pass, node string) []*graph.Node {
	if !c.perNode {
		node = ""
	}
	return c.parts(p).pods[node]
}

// Seen reports whether the snapshot has any pod or workload of the component.
func (c Component) Seen(p *triage.Pass) bool {
	return len(c.Pods(p, ""))+len(c.parts(p).workloads) > 0
}

// Suspects returns the failing pods among [Component.Pods], or if it has no pod at all, its workloads.
func (c Component) Suspects(p *triage.Pass, node string) []*graph.Node {
	if !c.perNode {
		node = ""
	}
	return suspectsAt(p, place{c, node})
}

type place struct {
	component Component
	node      string
}

var suspectsAt = triage.SharedBy(func(p *triage.Pass, at place) []*graph.Node {
	parts := at.component.parts(p)
	if len(parts.pods) == 0 {
		return facts.Filter(parts.workloads, func(w *graph.Node) bool { return facts.Replicas(p.Read(w)).Ready == 0 })
	}
	// A replica that serves stands in for one that fails. A DaemonSet of a driver is no replica of its controller.
	serving := map[snapshot.Ref]bool{}
	for _, n := range parts.pods[at.node] {
		if facts.IsReady(n) && !facts.NodeIsDown(p, n.Pod.Node) {
			serving[facts.WorkloadOf(p, n)] = true
		}
	}
	return facts.Filter(parts.pods[at.node], func(n *graph.Node) bool {
		return (n.Pod.Failing || facts.NodeIsDown(p, n.Pod.Node) && !at.component.perNode) &&
			!serving[facts.WorkloadOf(p, n)]
	})
})

// leases returns the component's leader lease, if the snapshot has it.
func (c Component) leases(p *triage.Pass) []*graph.Node {
	if n, presence := p.Find(snapshot.LeaseKind, metav1.NamespaceSystem, c.lease); presence == graph.Present {
		return []*graph.Node{n}
	}
	return nil
}

// leaseRef names that lease, which stands for a component that does not run in pods.
func (c Component) leaseRef() snapshot.Ref {
	return snapshot.Ref{
		APIVersion: "coordination.k8s.io/v1", Kind: snapshot.LeaseKind.Kind, Namespace: metav1.NamespaceSystem,
		Name: c.lease,
	}
}

// storageDriver returns the component of a CSI driver or provisioner: the pods on each node, or the controller.
func storageDriver(name string, perNode bool) Component {
	// The word that tells it from others is "ebs" in ebs.csi.aws.com, and "local" in rancher.io/local-path.
	stem := name[strings.LastIndex(name, "/")+1:]
	if before, _, found := strings.Cut(stem, ".csi."); found {
		stem = before[strings.LastIndex(before, ".")+1:]
	}
	terms := strings.FieldsFunc(stem, func(r rune) bool { return r == '.' || r == '-' })
	terms = slices.DeleteFunc(terms, func(term string) bool { return term == "csi" || term == "driver" })
	c := Component{title: "the storage driver " + name, names: "csi provisioner", maker: name, perNode: perNode}
	if len(terms) > 0 {
		c.maker = terms[0]
	}
	return c
}
