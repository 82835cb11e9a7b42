package triage

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/graph"
)

const expiryNotice = 14 * 24 * time.Hour

// certificatesIn reads base64 of PEM, and leaves out whatever is no certificate.
func certificatesIn(encoded string) []*x509.Certificate {
	data, _ := base64.StdEncoding.DecodeString(encoded)
	var all []*x509.Certificate
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			all = append(all, certificate)
		}
	}
	return all
}

// deciding returns the certificate whose expiry ends an object's use: the first
// of a chain, or the last to expire of a bundle of authorities.
func deciding(o object) *x509.Certificate {
	if o.GroupKind() == secretKind {
		for _, leaf := range certificatesIn(o.Get(`data.tls\.crt`).Str) {
			return leaf
		}
		return nil
	}
	var first *x509.Certificate
	for _, bundle := range texts(o.Get("webhooks.#.clientConfig.caBundle")) {
		if all := certificatesIn(bundle); len(all) > 0 {
			last := slices.MaxFunc(all, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
			if first == nil || last.NotAfter.Before(first.NotAfter) {
				first = last
			}
		}
	}
	return first
}

// isRenewed reports whether a controller keeps an object's certificate fresh.
// Such certificates may live only for hours.
func isRenewed(o object) bool {
	return len(o.Owners) > 0 || slices.ContainsFunc(texts(o.Get("metadata.annotations.@keys")), func(key string) bool {
		return strings.HasPrefix(key, "cert-manager.io/") || strings.Contains(key, "openshift.io/") || strings.HasPrefix(key, "listener.cattle.io/")
	})
}

func certificateExpiry(c *cluster, o object) []*observation {
	certificate := deciding(o)
	if certificate == nil || c.now.IsZero() {
		return nil
	}
	left, notice := certificate.NotAfter.Sub(c.now), expiryNotice
	// Nobody renews a webhook's authority by hand every few weeks.
	if life := certificate.NotAfter.Sub(certificate.NotBefore); isRenewed(o) || o.GroupKind() != secretKind && life < 3*expiryNotice {
		notice = min(notice, life/10)
	}
	if left > notice {
		return nil
	}
	name := some(certificate.DNSNames)
	if name == "" {
		name = certificate.Subject.CommonName
	}
	made := remark(o.Node, Warning, "the certificate for %s in %s expires in %s", name, named(o.Ref), duration.HumanDuration(left)).
		withState("expiring").withFix("Renew the certificate, or see why its controller has not.").
		withEvidence(fmt.Sprintf("issued by %q, valid until %s", certificate.Issuer.CommonName, certificate.NotAfter.UTC().Format(time.RFC3339)))
	made.role, made.mention, made.endangers = symptom, made.message, []*graph.Node{o.Node}
	if o.GroupKind() != secretKind {
		made.likeness = string(certificate.Signature)
	}
	for edge := range c.graph.In(o.Node) {
		if edge.Needed() && !edge.Reversed && edge.From.Pod == nil && edge.From.Presence == graph.Present {
			made.endangers = append(made.endangers, edge.From)
		}
	}
	if left <= 0 {
		made.message = fmt.Sprintf("the certificate for %s in %s expired %s", name, named(o.Ref), c.ago(certificate.NotAfter))
		if made.state, made.mention = "expired", made.message; len(made.endangers) > 1 || o.GroupKind() != secretKind {
			made.severity = Critical
		}
	}
	return only(made)
}
