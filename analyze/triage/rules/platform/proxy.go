package platform

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

const proxyRule = "kube-proxy-down"

// servicesByIP holds each Service under its cluster IP.
var servicesByIP = triage.Shared(func(p *triage.Pass) map[string]*graph.Node {
	all := map[string]*graph.Node{}
	for service := range p.ReadAll(p.List(snapshot.ServiceKind).Items) {
		all[service.Get("spec.clusterIP").Str] = service.Node
	}
	return all
})

var ipAndPort = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\d+\.\d+\.\d+\.\d+):\d+|\[([\da-f:]+)\]:\d+`)
})

// serviceIn returns the first Service whose address an error names, or nil.
func serviceIn(p *triage.Pass, text string) *graph.Node {
	for _, match := range ipAndPort().FindAllStringSubmatch(text, -1) {
		if service := servicesByIP(p)[match[1]+match[2]]; service != nil {
			return service
		}
	}
	return nil
}

func explainByProxy(p *triage.Pass, o *triage.Observation) []triage.Link {
	if o.Rule == proxyRule {
		return linksTo(o.ReliesOn, "what follows needs kube-proxy")
	}
	if o.At == nil || o.At.Pod == nil || o.At.Pod.Node == "" || proxy.has(o.At) {
		return nil
	}
	suspects := proxy.Suspects(p, o.At.Pod.Node)
	if len(suspects) == 0 || !facts.ContainsAny(text(o), "timeout", "timed out", "refused", "no route to host") {
		return nil
	}
	if service := serviceIn(p, text(o)); service != nil {
		return linksTo(suspects, "what follows cannot reach the address of Service "+service.Name+
			", which kube-proxy routes")
	}
	return nil
}

// servicesNotRouted finds the node whose ready pods time out on several Services. With a
// rule for it, an address with nothing behind it would refuse at once. That one of the
// Services runs on the same node rules out the network between nodes.
func servicesNotRouted(p *triage.Pass) []*triage.Observation {
	const mostPods = 200
	var callers []*graph.Node
	for _, n := range p.List(snapshot.PodKind).Items {
		if n.Pod.Node == "" || !facts.IsReady(n) || len(p.LogsOf(n.Ref)) == 0 {
			continue
		}
		callers = append(callers, n)
		if len(callers) > mostPods {
			return nil // Only all logs show that it is one node.
		}
	}
	var failed []*graph.Node
	lines := map[*graph.Node]string{}
	for _, pod := range callers {
		if found := timeouts(p, pod); len(found) > 0 {
			failed = append(failed, pod)
			maps.Copy(lines, found)
		}
	}
	elsewhere := func(n *graph.Node) bool { return n.Pod != nil && n.Pod.Node != failed[0].Pod.Node }
	if len(lines) < 2 || slices.ContainsFunc(failed, elsewhere) {
		return nil
	}
	node := failed[0].Pod.Node
	services := slices.SortedFunc(maps.Keys(lines), func(a, b *graph.Node) int {
		return snapshot.CompareRefs(a.Ref, b.Ref)
	})
	local := slices.IndexFunc(services, func(service *graph.Node) bool {
		return !slices.ContainsFunc(p.Graph.Targets(service, graph.Selects), elsewhere)
	})
	if local < 0 {
		return nil
	}
	return triage.Only(&triage.Observation{
		Severity: triage.Warning, Endangers: failed,
		Subject: facts.NodeRef(node),
		Message: fmt.Sprintf("kube-proxy on node %s does not route the addresses of Services: pods there time out "+
			"on %s, which have ready pods", node, phrase.Some(facts.Names(services))),
		Evidence: []string{
			lines[services[local]],
			"Service " + services[local].Name + " runs on the same node, and no NetworkPolicy is in the way",
			"no pod of another node logs such timeouts",
		},
		Fix: fmt.Sprintf("Restart kube-proxy, or what replaces it, on node %s. It is a system service unless %s "+
			"shows it.", node, phrase.Command("kubectl get pods -A --field-selector spec.nodeName=%s", node)),
		Mention: "the addresses of Services are not routed on its node", ReliesOn: proxy.Suspects(p, node),
	})
}

// timeouts returns, with a line of evidence, the open and healthy Services to which a pod keeps failing to connect.
func timeouts(p *triage.Pass, pod *graph.Node) map[*graph.Node]string {
	const tail, often, current = 1000, 3, 2 * time.Minute
	counts, found := map[*graph.Node]int{}, map[*graph.Node]string{}
	timedOut := func(text string) bool {
		return strings.Contains(text, "i/o timeout") && strings.Contains(text, "dial tcp ") ||
			facts.ContainsAny(text, "connect ETIMEDOUT", "connect timed out")
	}
	for _, log := range p.LogsOf(pod.Ref) {
		if log.Previous {
			continue
		}
		text, _ := p.LogText(log)
		if text = text.Last(tail); !timedOut(text.String()) {
			continue
		}
		for r := range text.Records() {
			if !p.Within(r.Time, current) || !timedOut(r.Raw) {
				continue
			}
			service := serviceIn(p, r.Raw)
			counts[service]++
			if service != nil && counts[service] == often && isOpen(p, pod, service) {
				found[service] = phrase.Logged(pod.Name, r.Reason())
			}
		}
	}
	return found
}

func isOpen(p *triage.Pass, pod, service *graph.Node) bool {
	free := func(namespace string) bool {
		policies := p.ListIn(snapshot.NetworkPolicyKind, namespace)
		return policies.Complete && len(policies.Items) == 0
	}
	return free(pod.Namespace) && free(service.Namespace) && facts.AnyServes(p, p.Graph.Targets(service, graph.Selects))
}
