package network

import (
	"cmp"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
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

// firstToExpire returns the certificate whose expiry ends an object's use: the first
// of a chain, or the last to expire of a bundle of authorities.
func firstToExpire(o triage.Object) *x509.Certificate {
	if o.GroupKind() == snapshot.SecretKind {
		for _, leaf := range certificatesIn(o.Get(`data.tls\.crt`).Str) {
			return leaf
		}
		return nil
	}
	var first *x509.Certificate
	for _, bundle := range facts.Texts(o.Get("webhooks.#.clientConfig.caBundle")) {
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
func isRenewed(o triage.Object) bool {
	keys := facts.Texts(o.Get("metadata.annotations.@keys"))
	return len(o.Owners) > 0 || slices.ContainsFunc(keys, func(key string) bool {
		return strings.HasPrefix(key, "cert-manager.io/") || strings.Contains(key, "openshift.io/") ||
			strings.HasPrefix(key, "listener.cattle.io/")
	})
}

// noticeFor says how long before its end a certificate should have been renewed.
func noticeFor(o triage.Object, certificate *x509.Certificate) time.Duration {
	life := certificate.NotAfter.Sub(certificate.NotBefore)
	// Nobody renews a certificate by hand every few days, or a webhook's authority every few weeks.
	if isRenewed(o) || life <= expiryNotice || o.GroupKind() != snapshot.SecretKind && life < 3*expiryNotice {
		return min(expiryNotice, life/10)
	}
	return min(expiryNotice, life/3)
}

func howToRenew(o triage.Object) string {
	managed := o.Get(`metadata.annotations.cert-manager\.io/certificate-name`).Str
	switch {
	case managed != "":
		return "See why cert-manager has not renewed it: " +
			phrase.Command("kubectl describe certificate %s -n %s.", managed, o.Namespace)
	case o.GroupKind() != snapshot.SecretKind:
		return "Give the webhook a new certificate, and put its authority in caBundle: " +
			phrase.Kubectl("edit", o.Ref) + "."
	case isRenewed(o):
		return "See why its controller has not renewed it: " + phrase.Kubectl("describe", o.Ref) + "."
	}
	return "Store a new certificate: " + phrase.Command("kubectl create secret tls %s -n %s --cert FILE --key FILE "+
		"--dry-run=client -o yaml | kubectl apply -f -", o.Name, o.Namespace)
}

func certificateExpiry(p *triage.Pass, o triage.Object) []*triage.Observation {
	certificate := firstToExpire(o)
	if certificate == nil || p.Now.IsZero() {
		return nil
	}
	left := certificate.NotAfter.Sub(p.Now)
	if left > noticeFor(o, certificate) {
		return nil
	}
	name := cmp.Or(phrase.Some(certificate.DNSNames), certificate.Subject.CommonName)
	made := triage.Remark(o.Node, triage.Warning, "the certificate for %s in %s expires in %s", name,
		phrase.Named(o.Ref), duration.HumanDuration(left)).
		WithState("expiring").WithFix("%s", howToRenew(o)).
		WithEvidence(fmt.Sprintf("issued by %q, valid until %s", certificate.Issuer.CommonName,
			certificate.NotAfter.UTC().Format(time.RFC3339)))
	made.Role, made.Mention, made.Endangers = triage.Symptom, made.Message, []*graph.Node{o.Node}
	if o.GroupKind() != snapshot.SecretKind {
		made.Likeness = string(certificate.Signature)
	}
	for edge := range p.Graph.In(o.Node) {
		if edge.Needed() && !edge.Reversed && edge.From.Pod == nil && edge.From.Presence == graph.Present {
			made.Endangers = append(made.Endangers, edge.From)
		}
	}
	made.Foreseen = left > 0
	if left <= 0 {
		made.Message = fmt.Sprintf("the certificate for %s in %s expired %s", name, phrase.Named(o.Ref),
			phrase.Ago(p.Clock, certificate.NotAfter))
		made.State, made.Mention = "expired", made.Message
		if len(made.Endangers) > 1 || o.GroupKind() != snapshot.SecretKind {
			made.Severity = triage.Critical
		}
	}
	return triage.Only(made)
}
