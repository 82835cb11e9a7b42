package redact

import (
	"encoding/base32"
	"slices"
	"strings"
)

// A hostMap gives host names their stand-ins label by label, so that a wildcard
// still covers the same hosts, and a node's short name is still the start of
// its long one.
type hostMap struct {
	key Key
	// domains holds those under which every name is a host's.
	domains map[string]bool
	// machines holds the stand-ins for nodes' short names and for addresses
	// spelt with dashes. Both occur within other names: etcd-worker-1.
	machines map[string]string
	lookalikes
}

// lookalikes are what has the form of a host name or an address, and is none.
type lookalikes struct {
	// apiNames are groups, resources, drivers and the like, and qualifiers what
	// comes before the slash in a label's key.
	apiNames, qualifiers map[string]bool
	versions             map[string]bool
}

// covers reports whether the name in text[start:end] is no host's.
func (l lookalikes) covers(text string, start, end int) bool {
	name := strings.ToLower(text[start:end])
	return !followsScheme(text, start) && (l.apiNames[name] || l.qualifiers[name] && byteAt(text, end) == '/')
}

func followsScheme(text string, i int) bool { return strings.HasSuffix(text[:i], "://") }

var hostChars = charsOf(alnumChars + "-.")

// nameEnd returns the end of the dotted name at text[start].
func nameEnd(text string, start int) int {
	return start + len(strings.TrimRight(text[start:hostChars.skip(text, start)], "-."))
}

func (m *hostMap) replace(text string) string {
	return replaceWords(text, func(start int) (int, string) {
		end := nameEnd(text, start)
		if name := text[start:end]; !strings.Contains(name, ".") {
			return end, m.replaceMachines(name)
		} else if m.covers(text, start, end) {
			return end, name
		}
		return end, m.standIn(text[start:end])
	})
}

// standIn rewrites a dotted name. More may follow a host's name in it, as in
// that of an Event or of a Secret: shop.example.com-tls.
func (m *hostMap) standIn(name string) string {
	labels := strings.Split(name, ".")
	last, topLevel := m.hostIn(labels)
	// Before a cluster's own domain come a Service and its namespace.
	first := slices.Index(labels[:last], "svc") + 1
	for i, label := range labels {
		labels[i] = m.replaceMachines(label)
		switch {
		case labels[i] != label || i < first || i > last || last == 0:
		case i < last:
			labels[i] = m.key.label(label)
		case !isTopLevel(topLevel):
			labels[i] = m.key.label(topLevel) + label[len(topLevel):]
		}
	}
	return strings.Join(labels, ".")
}

// hostIn finds the longest run of leading labels that is a host's name. It
// returns the index of the last, or 0, and the part of it that belongs.
func (m *hostMap) hostIn(labels []string) (last int, topLevel string) {
	for last = len(labels) - 1; last > 0; last-- {
		beforeDash, _, _ := strings.Cut(labels[last], "-")
		for _, topLevel := range []string{labels[last], beforeDash} {
			if m.domains[domainOf(strings.Join(labels[max(0, last-2):last], ".")+"."+topLevel)] {
				return last, strings.ToLower(topLevel)
			}
		}
	}
	return 0, ""
}

// replaceMachines replaces the longest runs of a label's dashed parts that name machines.
func (m *hostMap) replaceMachines(label string) string {
	const longest = 63
	return replaceWords(label, func(start int) (int, string) {
		for end := min(len(label), start+longest); end > start; end-- {
			if end < len(label) && label[end] != '-' {
				continue
			}
			if with, ok := m.machines[label[start:end]]; ok {
				return end, with
			}
		}
		return start, ""
	})
}

// label returns the stand-in for one label of a host name. It is about as long,
// since names have limits, and ends in the same small number, if any.
func (k Key) label(label string) string {
	const shortest, longest, mostDigits = 6, 9, 3
	stem := strings.ToLower(label)
	var number string
	if i := digits.skipBack(stem, len(stem)); i > 0 && i < len(stem) && len(stem)-i <= mostDigits {
		i = len(strings.TrimSuffix(stem[:i], "-"))
		stem, number = stem[:i], stem[i:]
	}
	if stem == "" {
		return label
	}
	digest := strings.ToLower(base32.StdEncoding.EncodeToString(k.digest("host", stem)))
	return "x" + digest[:min(max(len(stem)-1, shortest), longest)] + number
}

// domainOf returns the part of a host's name that an organisation registers, in
// lower case, or "" if the name has one label.
func domainOf(host string) string {
	labels := strings.Split(strings.ToLower(host), ".")
	n := len(labels)
	switch {
	case n < 2:
		return ""
	case n > 2 && len(labels[n-1]) == len("uk") && slices.Contains([]string{"ac", "co", "com", "edu", "gov", "net", "org"}, labels[n-2]):
		return strings.Join(labels[n-3:], ".")
	}
	return strings.Join(labels[n-2:], ".")
}

// The endings that make a host's name of any dotted name, and those that do so
// from three labels on. Many others also end the names of files and fields.
var (
	sureTopLevels   = setOf("com net org edu gov mil internal local localdomain lan corp intranet")
	likelyTopLevels = setOf("io co ai dev cloud tech biz example eu us uk de fr nl ch at be se dk fi es it cz ru cn jp kr au nz ca br")
)

// isTopLevel tells a common ending from a private one, which may be an organisation's name.
func isTopLevel(label string) bool {
	return len(label) == len("uk") || sureTopLevels[label] || likelyTopLevels[label]
}

// publicDomains say nothing of whose cluster it is.
var publicDomains = setOf(`cluster.local in-addr.arpa ip6.arpa localhost.localdomain kubernetes.io k8s.io x-k8s.io openshift.io
	docker.io quay.io gcr.io ghcr.io github.com golang.org redhat.com redhat.io java.net java.io`)
