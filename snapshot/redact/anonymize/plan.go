package anonymize

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// A hostPlan decides, from a survey, which names are replaced and where.
type hostPlan struct {
	*survey
	out *hostMap
	// domains holds the best evidence for each.
	domains map[string]hostEvidence
	// apiDomains holds the domains of API groups and drivers, and apiEndings
	// each ending of such a name or of a label's qualifier.
	apiDomains, apiEndings map[string]bool
}

// hostMap draws the conclusions.
func (s *survey) hostMap(key Key) *hostMap {
	p := hostPlan{
		survey: s, domains: map[string]hostEvidence{}, apiDomains: ascii.Words(""), apiEndings: ascii.Words(""),
		out: &hostMap{
			key: key, nodes: phraseBook{}, hosts: phraseBook{}, labels: phraseBook{},
			inPlace: ascii.Words(""), resources: s.resources,
		},
	}
	p.readAPINames()
	p.addAbsentServices()
	hosts := slices.DeleteFunc(slices.Sorted(maps.Keys(s.hosts)), p.isNoHost)
	for _, host := range hosts {
		p.domains[domainOf(host)] = max(p.domains[domainOf(host)], s.hosts[host])
	}
	for _, domain := range slices.Sorted(maps.Keys(p.domains)) {
		if domain != "" && !p.isShared(domain) {
			p.addDomain(domain)
		}
	}
	for _, host := range hosts {
		p.addHost(host)
	}
	for _, group := range slices.Sorted(maps.Keys(s.groups)) {
		if domain := domainOf(group); domain != "" && p.domains[domain] > 0 && !p.isShared(domain) &&
			len(group) <= longestHost {
			p.addSpellings(group)
		}
	}
	for _, node := range slices.Sorted(maps.Keys(s.nodes)) {
		if p.isDistinct(node) && !p.isAddress(node) {
			p.out.nodes.add([]string{node}, phrase{})
		}
	}
	return p.out
}

func (p *hostPlan) readAPINames() {
	for group := range p.groups {
		p.apiDomains[domainOf(group)] = true
	}
	for _, names := range []map[string]bool{p.groups, p.resources, p.qualifiers, vendorDomains, publicDomains} {
		for name := range names {
			if len(name) > longestHost {
				continue
			}
			for ending := range endingsOf(name) {
				p.apiEndings[ending] = true
			}
			if domain := domainOf(name); publicDomains[domain] || vendorDomains[domain] {
				noteWords(p.vocabulary, name)
			}
		}
	}
}

// endingsOf yields a dotted name, and each ending of it with two labels or more.
func endingsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for strings.Contains(name, ".") && yield(name) {
			_, name, _ = strings.Cut(name, ".")
		}
	}
}

// isNoHost reports whether a name is public, or is made of names that stay.
func (p *hostPlan) isNoHost(name string) bool {
	if p.hosts[name] == hostGuessed && p.isAPIName(name) {
		return true
	}
	ending := lastLabel(name)
	if ending == name {
		return p.inCluster[name] || p.nodes[name] || p.isNumberedPod(name) || p.isAddress(name)
	}
	// [POD.]SERVICE.NAMESPACE[.svc]
	isInCluster := ending == "svc" || ending == "pod" || p.services[domainOf(name)] || p.endsInNamespace(name)
	return isInCluster || publicDomains[domainOf(name)]
}

func (p *hostPlan) endsInNamespace(name string) bool {
	_, rest, isDotted := strings.Cut(name, ".")
	return isDotted && p.namespaces[rest] && !strings.Contains(rest, ".") && !isTopLevel(rest)
}

// addAbsentServices handles acme.shop in a field for hosts, where shop is a
// namespace without such a Service. It may as well be a top level.
func (p *hostPlan) addAbsentServices() {
	for host, evidence := range p.hosts {
		short, _, _ := strings.Cut(host, ".")
		switch {
		case evidence < hostOwned || !p.endsInNamespace(host) || p.inCluster[short]:
		case p.isDistinctHost(short):
			p.out.labels.add([]string{short}, phrase{})
		default:
			p.out.inPlace[host] = true
		}
	}
}

// isAPIName reports whether a name is a label's qualifier, or lies in an API group.
func (p *hostPlan) isAPIName(name string) bool {
	for ending := range endingsOf(name) {
		if p.groups[ending] {
			return true
		}
	}
	return p.qualifiers[name]
}

// isShared reports whether a domain is a vendor's. One that has API groups is
// taken to be, unless the cluster has a host there.
func (p *hostPlan) isShared(domain string) bool {
	return vendorDomains[domain] || p.apiDomains[domain] && p.domains[domain] < hostUsed
}

func (p *hostPlan) addDomain(domain string) {
	p.addSpellings(domain)
	if p.domains[domain] < hostOwned {
		return
	}
	// The owner's name gives the domain away in spellings without end: ACME\bob, acme\.(com|net).
	labels := strings.Split(domain, ".")
	for i, label := range labels {
		isName := len(label) >= len("acme") && (i == 0 || !isTopLevel(label))
		if isName && p.isDistinct(label) && !p.software[label] && !p.inCluster[label] {
			p.out.labels.add([]string{label}, phrase{})
			p.out.labels.add([]string{strings.ReplaceAll(label, "-", "")}, phrase{})
			p.out.labels.add([]string{strings.ReplaceAll(strings.Join(labels[i:], ""), "-", "")}, phrase{})
		}
	}
}

func (p *hostPlan) addHost(host string) {
	short, _, isDotted := strings.Cut(host, ".")
	domain := domainOf(host)
	switch {
	case !isDotted && p.isDistinctHost(host):
		p.out.labels.add([]string{host}, phrase{})
	case !isDotted:
		p.out.inPlace[host] = true
	case !p.isShared(domain):
		p.addSpellings(host)
		if p.hosts[host] >= hostUsed && p.domains[domain] == hostOwned && ascii.Digits.Some(short) &&
			p.isDistinctHost(short) {
			p.out.labels.add([]string{short}, phrase{})
		}
	case !p.apiEndings[host]:
		p.addSpellings(host)
	case !vendorDomains[domain]:
		p.out.inPlace[host] = true
	}
}

// addSpellings has a dotted name replaced however its words are joined, and in reverse.
func (p *hostPlan) addSpellings(name string) {
	if p.resources[name] {
		return
	}
	labels := strings.Split(name, ".")
	ending := lastLabel(name)
	isPrivate := ending == "local" || ending == "internal" || !isTopLevel(ending)
	isEveryday := len(labels) == 2 && everydayWords[labels[0]] &&
		(isPrivate || len(ending) == len("id") && !likelyTopLevels[ending])
	p.out.hosts.add(labels, phrase{dottedOnly: isEveryday})
	if !isEveryday {
		slices.Reverse(labels)
		p.out.hosts.add(labels, phrase{reversed: true, dottedOnly: isPrivate})
	}
}

// isDistinct reports whether a label can be replaced wherever it occurs.
func (p *hostPlan) isDistinct(label string) bool {
	return len(label) > 1 && ascii.Letters.Some(label) && !everydayWords[label] && !noHosts[label] &&
		!p.vocabulary[label] && !p.namespaces[label] && !p.isNumberedPod(label)
}

// isDistinctHost is stricter, since hosts are often called after what they run.
func (p *hostPlan) isDistinctHost(label string) bool {
	isRole := p.software[label] || p.roles[label] && !ascii.Digits.Some(label) || p.inCluster[label]
	return len(label) >= len("db1") && p.isDistinct(label) && !isRole && !p.nodes[label] && !p.isAddress(label)
}

// isNumberedPod recognises worker-1, which must stay a pod of the StatefulSet worker.
func (p *hostPlan) isNumberedPod(name string) bool {
	stem, isNumbered := strings.CutSuffix(strings.TrimRight(name, ascii.DigitChars), "-")
	return isNumbered && p.numbered[stem]
}

// isAddress recognises ip-10-0-1-5, which gets the address's stand-in.
func (p *hostPlan) isAddress(label string) bool {
	spelt := strings.TrimPrefix(strings.TrimPrefix(label, "ip-"), "ec2-")
	return spelt != "" && ascii.Alnums[spelt[0]] && p.addresses.read(label, len(label)-len(spelt)).end == len(label)
}
