package pod

import (
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// resolverTruncated makes one note of a warning that the kubelet repeats for as long as a pod runs.
func resolverTruncated(p *triage.Pass) (all []*triage.Observation) {
	seen := map[string]bool{}
	for _, ref := range p.Warnings.Objects() {
		n, presence := p.Find(snapshot.PodKind, ref.Namespace, ref.Name)
		if ref.Kind != snapshot.PodKind.Kind || presence != graph.Present || seen[n.Pod.Node] {
			continue
		}
		warnings := p.Warnings.Of(*n.Entry, "DNSConfigForming")
		if len(warnings) == 0 || facts.HasStopped(p, warnings[0]) {
			continue
		}
		seen[n.Pod.Node] = true
		excess := "search domains"
		if strings.HasPrefix(warnings[0].Message, "Nameserver") {
			excess = "nameservers"
		}
		made := triage.Remark(n, triage.Info, "%s has too many %s, and pods get only the first: %s",
			facts.NodeOf(n), excess, phrase.Brief(warnings[0].Message)).
			WithEvidence(phrase.Warnings(p.Clock, warnings)...).
			WithFix("Shorten the file that the kubelet's resolvConf names on %s.", facts.NodeOf(n))
		made.Endangers = []*graph.Node{n}
		if p.Read(n).Get("spec.dnsConfig").Get("[nameservers,searches].@flatten.#").Int() > 0 {
			made.Subject = facts.WorkloadOf(p, n)
			made.Message = "its dnsConfig makes too many " + excess + ": " + phrase.Brief(warnings[0].Message)
			made.WithFix("Shorten dnsConfig: %s.", facts.EditSpec(p, n))
		} else if n.Pod.Node != "" {
			made.Subject = facts.NodeRef(n.Pod.Node)
			made.SharedCause = excess
		}
		all = append(all, made)
	}
	return all
}
