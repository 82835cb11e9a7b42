package workload

import (
	"fmt"

	"cmt/analyze/pods"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

func dnsDown(p *triage.Pass, w triage.Object) []*triage.Observation {
	isDNS := func(o triage.Object) bool {
		return pods.ServesDNS(pods.TemplateLabels(o.Object)) || o.Name == "coredns" || o.Name == "kube-dns"
	}
	r := facts.Replicas(w)
	if !isDNS(w) || r.Ready > 0 || !facts.HasRun(w) {
		return nil
	}
	// A cluster that has moved to another DNS often keeps the old one at zero.
	for _, other := range facts.ListAll(p, w.Namespace, snapshot.DeploymentKind, snapshot.DaemonSetKind) {
		if facts.MayBeDNS(p, other) && isDNS(p.Read(other)) && facts.Replicas(p.Read(other)).Ready > 0 {
			return nil
		}
	}
	o := triage.Observe(w.Node, triage.Symptom, triage.Critical, "cluster DNS is down: %s has %s pods ready",
		phrase.Named(w.Ref), readyOf(r)).WithState(readyOf(r)).
		WithFix("Bring the DNS pods back first, since no pod can look up a name until then: %s.",
			phrase.Kubectl("describe", w.Ref))
	o.Mention = "cluster DNS is down"
	if r.Desired == 0 {
		o.Message = fmt.Sprintf("cluster DNS is down: %s is scaled to zero", phrase.Named(w.Ref))
		if w.GroupKind() == snapshot.DeploymentKind {
			o.WithFix("Scale it up: %s --replicas 2.", phrase.Kubectl("scale", w.Ref))
		}
	} else if settling(p, w) {
		o.Role = triage.Transient
	}
	return triage.Only(o)
}
