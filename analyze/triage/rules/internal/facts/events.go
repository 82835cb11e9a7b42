package facts

import (
	"regexp"
	"strings"
	"sync"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/snapshot"
	"cmt/snapshot/event"
)

// NotFoundMessage matches what the kubelet says of a ConfigMap, Secret or key that it can't find.
var NotFoundMessage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(configmap|secret) "([^"]+)" not found|` +
		`couldn't find key \S+ in (ConfigMap|Secret) \S+/(\S+)`)
})

// BlameNotFound moves o's subject to the object that a message says is lacking.
// That matters where such objects were not captured, and no other rule can tell.
func BlameNotFound(o *triage.Observation, message string) *triage.Observation {
	if match := NotFoundMessage().FindStringSubmatch(message); match != nil {
		kind := snapshot.ConfigMapKind.Kind
		if strings.EqualFold(match[1]+match[3], snapshot.SecretKind.Kind) {
			kind = snapshot.SecretKind.Kind
		}
		o.Subject = snapshot.Ref{APIVersion: "v1", Kind: kind, Namespace: o.Subject.Namespace,
			Name: match[2] + match[4]}
		verb := "edit"
		if match[1] != "" {
			verb = "create"
		}
		command := phrase.Kubectl(verb, o.Subject)
		o.WithFix("Correct the name where it is referred to, or supply it: %s.",
			strings.Replace(command, "create secret", "create secret generic", 1))
	}
	return o
}

// LastWarning returns the message of the newest warning that holds part, or "".
func LastWarning(p *triage.Pass, n *graph.Node, part string, reasons ...string) string {
	for _, w := range p.Warnings.Of(*n.Entry, reasons...) {
		if strings.Contains(w.Message, part) {
			return w.Message
		}
	}
	return ""
}

// Events gives an object's newest warnings as evidence.
func Events(p *triage.Pass, n *graph.Node, reasons ...string) []string {
	return phrase.Warnings(p.Clock, p.Warnings.Of(*n.Entry, reasons...))
}

// HasStopped reports whether a warning that recurs while its cause lasts is known not to any more.
func HasStopped(p *triage.Pass, w event.Facts) bool {
	return p.Beyond(w.LastSeen, Recent+p.Manifest.ClockSkew())
}
