package platform

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

func waitsForCloud(p *triage.Pass) []wait {
	return waitsBehindTaint(p, "node.cloudprovider.kubernetes.io/uninitialized", outage{
		component: cloudController, cause: "the cloud controller has not lifted the taint uninitialized",
		onNodes: true, effect: "it",
		fix: "Install or repair the cloud-controller-manager, or run the kubelet without " +
			"--cloud-provider=external. To tolerate the taint is no cure.",
	})
}

func explainByBalancer(p *triage.Pass, _ *triage.Observation) []triage.Link {
	return linksTo(balancerController.Suspects(p, ""), "what follows waits for the load balancer controller")
}

func waitsForMetrics(p *triage.Pass) []wait {
	if apis := p.List(snapshot.APIServiceKind); apis.Proven() {
		return nil // The APIService, or its absence, is the finding.
	}
	var waits []wait
	for autoscaler := range p.ReadAll(p.List(snapshot.HPAKind).Items) {
		active := autoscaler.Conditions().Get("ScalingActive")
		if !active.IsFalse() {
			continue
		}
		group := facts.MetricsAPIs[active.Reason]
		if _, api := p.Find(snapshot.APIServiceKind, "", "v1beta1."+group); group == "" || api != graph.NotCaptured {
			continue
		}
		down := outage{component: metricsAdapter, effect: "metrics", subject: facts.MetricsAPIRef(group)}
		if group == "metrics.k8s.io" {
			down.component = metricsServer
		}
		switch {
		case facts.ContainsAny(active.Message, "could not find the requested resource", "no known available metric"):
			down.cause = "nothing serves the metrics API " + group
			down.fix = "Install metrics-server, or the adapter for these metrics."
		case strings.Contains(active.Message, "currently unable to handle the request"):
			down.cause = "the metrics API " + group + " does not answer"
			down.fix = "Bring back its server, which " + phrase.Kubectl("describe", down.subject) + " names."
		default:
			continue
		}
		said := active.Message[strings.LastIndex(active.Message, ": ")+1:]
		waits = append(waits, wait{outage: down, object: autoscaler.Node, said: said})
	}
	return waits
}

// waitsForDNS finds the Service of a cluster DNS whose workload is gone.
func waitsForDNS(p *triage.Pass) []wait {
	service, presence := p.Find(snapshot.ServiceKind, metav1.NamespaceSystem, "kube-dns")
	if presence != graph.Present || len(p.Graph.Targets(service, graph.Selects)) > 0 ||
		!p.Read(service).Get("spec.selector").Exists() || !p.ListIn(snapshot.PodKind, service.Namespace).Complete ||
		!facts.ConfirmsOutage(p, service) || clusterDNS.Seen(p) ||
		slices.ContainsFunc(p.List(snapshot.PodKind).Items, func(n *graph.Node) bool { return facts.MayBeDNS(p, n) }) {
		return nil
	}
	return []wait{{object: service, outage: outage{
		component: clusterDNS, cause: "cluster DNS is not installed", effect: "pods", critical: true,
		fix: "Install CoreDNS again; with kubeadm, run kubeadm init phase addon coredns.",
	}}}
}
