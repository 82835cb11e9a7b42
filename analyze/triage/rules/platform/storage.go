package platform

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

func waitsForStorage(p *triage.Pass) []wait {
	return slices.Concat(waitsForProvisioner(p), waitsForMount(p), waitsForAttacher(p))
}

// driverOutage says how a driver fails. One that is not installed fails in one way, whatever waits for it.
func driverOutage(p *triage.Pass, driver, how string, perNode bool) (o outage, absent bool) {
	o = outage{
		component: storageDriver(driver, false), effect: "a volume",
		subject: snapshot.Ref{APIVersion: "storage.k8s.io/v1", Kind: snapshot.CSIDriverKind.Kind, Name: driver},
	}
	if notInstalled(p, driver) {
		o.cause = "the CSI driver " + driver + " is not installed"
		o.fix = "Install that driver, or use a StorageClass of one that kubectl get csidrivers lists."
		return o, true
	}
	o.component.perNode, o.onNodes = perNode, perNode
	o.cause = o.component.title + " " + how
	o.fix = "Get the driver's controller running, with credentials for its storage."
	if perNode {
		o.fix = "Get the driver's DaemonSet running on node NODE, whose taints it must tolerate. " +
			"kubectl describe csinode NODE lists the drivers there."
	}
	return o, false
}

// notInstalled is asked only of a driver that is silent, which bears out a list that is presumed complete.
var notInstalled = triage.SharedBy(func(p *triage.Pass, driver string) bool {
	_, presence := p.Find(snapshot.CSIDriverKind, "", driver)
	if presence == graph.Present || !p.List(snapshot.CSIDriverKind).Complete || !strings.Contains(driver, "csi") ||
		storageDriver(driver, false).Seen(p) {
		return false
	}
	// A driver need not have a CSIDriver object.
	for node := range p.ReadAll(p.List(snapshot.CSINodeKind).Items) {
		if slices.Contains(facts.Texts(node.Get("spec.drivers.#.name")), driver) {
			return false
		}
	}
	return true
})

// provisionerOf returns the external provisioner that a claim has been handed to, or "".
func provisionerOf(claim triage.Object) string {
	if claim.Get("status.phase").Str != string(corev1.ClaimPending) || claim.Get("spec.volumeName").Str != "" {
		return ""
	}
	return cmp.Or(claim.Get(`metadata.annotations.volume\.kubernetes\.io/storage-provisioner`).Str,
		claim.Get(`metadata.annotations.volume\.beta\.kubernetes\.io/storage-provisioner`).Str)
}

// driverErrors are those of a provisioner that would fail any claim.
var driverErrors = []string{
	"code = Unavailable", "code = DeadlineExceeded", "code = Unauthenticated", "UnauthorizedOperation",
	"NoCredentialProviders", "AccessDenied", "AuthorizationFailed", "failed to refresh cached credentials",
	"connection refused",
}

func waitsForProvisioner(p *triage.Pass) []wait {
	unbound := facts.Filter(p.List(snapshot.PVCKind).Items, func(n *graph.Node) bool {
		return !n.Deleting && !facts.InGrace(p, n.Created) && len(p.Graph.Targets(n, graph.BoundTo)) == 0
	})
	var waits []wait
	namespaces := map[outage]string{}
	widespread := map[outage]bool{}
	for claim := range p.ReadAll(unbound) {
		driver := provisionerOf(claim)
		if driver == "" || strings.HasPrefix(driver, "kubernetes.io/") {
			continue
		}
		how, said := "does not answer", facts.LastWarning(p, claim.Node, "")
		if said != "" {
			how = "fails"
		}
		if said != "" && !facts.ContainsAny(said, driverErrors...) {
			continue
		}
		down, absent := driverOutage(p, driver, how, false)
		waits = append(waits, wait{
			outage: down, object: claim.Node, said: said, weak: !absent,
			evidence: fmt.Sprintf("claim %s/%s of class %s was created %s, and is handed to %s", claim.Namespace,
				claim.Name, claim.Get("spec.storageClassName").Str, phrase.Ago(p.Clock, claim.Created), driver),
		})
		namespaces[down] = cmp.Or(namespaces[down], claim.Namespace)
		widespread[down] = widespread[down] || namespaces[down] != claim.Namespace
	}
	// The claims of one namespace are one finding as it is.
	for i, w := range waits {
		waits[i].weak = w.weak && !widespread[w.outage]
	}
	return waits
}

// silentDriver matches what the kubelet and the attach controller say of a driver that is not there.
var silentDriver = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`driver name (\S+) not found in the list of registered CSI drivers|` +
		`CSINode \S+ does not contain driver (\S+)|dial unix \S*/plugins/([^/\s]+)/\S*\.sock[^"]*|` +
		`timed out waiting for external-attacher of (\S+) CSI driver`)
})

func waitsForMount(p *triage.Pass) []wait {
	var waits []wait
	for _, c := range complaints(p) {
		if !c.hasNoSandbox() || !facts.ContainsAny(c.Message, "CSI", ".sock") {
			continue
		}
		match := silentDriver().FindStringSubmatch(c.Message)
		if match == nil {
			continue
		}
		driver, how := match[1]+match[2]+match[3], "is not running"
		perNode := driver != ""
		if !perNode {
			driver, how = match[4], "does not answer"
		}
		if n, presence := p.Find(snapshot.CSIDriverKind, "", driver); n != nil && presence == graph.Missing &&
			slices.Contains(p.Graph.Targets(c.pod, graph.Uses), n) {
			continue // An inline volume names it, so it is reported as missing.
		}
		down, absent := driverOutage(p, driver, how, perNode)
		w := c.wait(down)
		w.said, w.weak = match[0], !perNode && !absent // One disk can hang by itself.
		waits = append(waits, w)
	}
	return waits
}

// waitsForAttacher finds the attachments on which a failing driver has not acted.
func waitsForAttacher(p *triage.Pass) []wait {
	var waits []wait
	for o := range p.ReadAll(p.List(snapshot.VolumeAttachmentKind).Items) {
		driver := o.Get("spec.attacher").Str
		if driver == "" || o.Get("status.attached").Bool() || o.Get("status.attachError").Exists() ||
			o.Deleting || facts.InGrace(p, o.Created) {
			continue
		}
		down, absent := driverOutage(p, driver, "does not answer", false)
		waits = append(waits, wait{outage: down, object: o.Node, weak: !absent})
	}
	return waits
}
