package platform

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

const nodeUser = "system:node:"

// A request is what one kubelet asks of one signer.
type request struct{ node, signer string }

// waitsForApproval finds the kubelets whose requests are not approved, and what follows from that.
func waitsForApproval(p *triage.Pass) []wait {
	// A kubelet asks again every quarter of an hour, so one that has stopped needs nothing.
	const patience, abandoned = 2 * time.Minute, 3 * time.Hour
	pending := map[*graph.Node]request{}
	settled, asked := map[request]time.Time{}, map[request]time.Time{}
	all := p.List(snapshot.CSRKind).Items
	for csr := range p.ReadAll(all) {
		r, last := request{requester(csr), csr.Get("spec.signerName").Str}, settled
		if len(csr.Conditions()) == 0 && !csr.Omits("status.conditions") {
			pending[csr.Node], last = r, asked
		}
		if csr.Created.After(last[r]) {
			last[r] = csr.Created
		}
	}
	var waits, effects []wait
	for _, csr := range all {
		r, isPending := pending[csr]
		down, known := approvalOutage(r.signer)
		_, presence := p.Find(snapshot.NodeKind, "", r.node)
		gone := presence == graph.Missing && r.signer == certificatesv1.KubeletServingSignerName
		if !isPending || !known || gone || r.node == "" || settled[r].After(csr.Created) ||
			!p.Beyond(csr.Created, patience) || p.Beyond(asked[r], abandoned) {
			continue
		}
		waits = append(waits, wait{
			outage: down, object: csr, node: r.node,
			evidence: fmt.Sprintf("%s of node %s, for %s, was made %s", csr.Name, r.node, r.signer,
				phrase.Ago(p.Clock, csr.Created)),
		})
		for _, n := range heldUpBy(p, r) {
			effects = append(effects, wait{outage: down, object: n})
		}
	}
	return append(waits, effects...)
}

func approvalOutage(signer string) (o outage, known bool) {
	o = outage{
		component: approver, onNodes: true,
		fix: "Check who asks with kubectl get csr, and approve each node's newest with kubectl certificate " +
			"approve. Then install or repair an approver, since certificates expire.",
	}
	switch signer {
	case certificatesv1.KubeletServingSignerName:
		o.cause = "nobody approves the serving certificate (CSR) of the kubelet"
		o.effect = "approval, without which kubectl logs, exec and metrics fail"
	case certificatesv1.KubeAPIServerClientKubeletSignerName:
		o.cause = "nobody approves the client certificate (CSR) of the kubelet"
		o.effect = "approval, without which it cannot report"
	}
	return o, o.cause != ""
}

// requester returns the node that a request is for, or "". One that joins asks under another name.
func requester(csr triage.Object) string {
	if node, found := strings.CutPrefix(csr.Get("spec.username").Str, nodeUser); found {
		return node
	}
	block, _ := pem.Decode(facts.Decode[certificatesv1.CertificateSigningRequestSpec](csr.Get("spec")).Request)
	if block == nil {
		return ""
	}
	parsed, err := x509.ParseCertificateRequest(block.Bytes)
	if err != nil || !strings.HasPrefix(parsed.Subject.CommonName, nodeUser) {
		return ""
	}
	return strings.TrimPrefix(parsed.Subject.CommonName, nodeUser)
}

// heldUpBy returns what fails for lack of a certificate: the server that scrapes a kubelet, or its silent node.
func heldUpBy(p *triage.Pass, r request) []*graph.Node {
	if r.signer == certificatesv1.KubeletServingSignerName {
		return facts.Filter(metricsServer.Suspects(p, ""), func(n *graph.Node) bool { return n.Pod != nil })
	}
	if node, _ := p.Find(snapshot.NodeKind, "", r.node); p.Readiness(r.node) == snapshot.NodeUnreachable {
		return []*graph.Node{node}
	}
	return nil
}
