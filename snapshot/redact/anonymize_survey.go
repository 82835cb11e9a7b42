package redact

import (
	"net/netip"
	"strings"
	"sync"

	"cmt/snapshot"
)

// A survey is a Writer that learns which names in a snapshot are hosts.
type survey struct {
	mu sync.Mutex
	lookalikes
	// hosts were in a place for hosts, and suspects only look like them.
	hosts, suspects map[string]bool
	nodes           map[string]bool
	addresses       map[netip.Addr]bool
	namespaces      map[string]bool
	// services holds SERVICE.NAMESPACE, and numbered each ending of a StatefulSet's name.
	services, numbered map[string]bool
	// vocabulary holds the names of fields and labels. A node that is called
	// "master" or "storage" can't be told from those.
	vocabulary map[string]bool
}

func newSurvey() *survey {
	return &survey{
		lookalikes: lookalikes{apiNames: setOf(""), qualifiers: setOf(""), versions: setOf("")},
		hosts:      setOf(""), suspects: setOf(""), nodes: setOf(""), addresses: map[netip.Addr]bool{},
		namespaces: setOf("default kube-system"), services: setOf(""), numbered: setOf(""),
		vocabulary: setOf("localhost master control-plane worker node server agent default linux windows kubernetes etcd v1 v2"),
	}
}

func (s *survey) WriteObject(o snapshot.Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.namespaces[o.Namespace] = true
	switch o.Kind {
	case "Node":
		s.addNode(o.Name)
		for _, address := range o.Get("status.addresses.#.address").Array() {
			s.addNode(address.Str)
		}
	case "Service":
		s.services[o.Name+"."+o.Namespace] = true
	case "StatefulSet":
		for name, more := o.Name, true; more; _, name, more = strings.Cut(name, "-") {
			s.numbered[name] = true
		}
	case "CustomResourceDefinition", "APIService", "CSIDriver":
		s.apiNames[o.Name] = true
	}
	if ref := o.Get("involvedObject"); ref.Get("kind").Str == "Node" {
		s.addNode(ref.Get("name").Str)
	}
	if t := new(tree); t.parse(string(o.JSON)) {
		s.readValue(t, 0, "")
	}
	return nil
}

func (s *survey) WriteFile(f snapshot.File) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !describesAPI(f) {
		s.readText(f.Name)
		s.readText(string(f.Data))
	}
	return nil
}

func (s *survey) readManifest(m *snapshot.Manifest) {
	s.readText(m.Cluster.Server)
	for _, l := range m.Coverage {
		s.readText(l.Reason)
		s.apiNames[l.Group], s.apiNames[l.Name()], s.apiNames[strings.ToLower(l.Kind)+"."+l.Group] = true, true, true
	}
	for _, p := range m.Problems {
		s.readText(p.File + " " + p.Message)
	}
}

// readValue reads a node that lies in the named field, or in a list there.
func (s *survey) readValue(t *tree, i int, field string) {
	if value := t.str(i); value != "" {
		s.readField(field, value)
		if _, content, ok := encodedText(value); ok {
			value = content
		}
		s.readText(value)
	}
	for child := range t.children(i) {
		key := t.nodes[child].key
		s.readKey(key)
		switch key {
		case "":
			key = field
		case "value": // of a variable, which is named as a field would be
			key = t.str(t.field(i, "name"))
		}
		s.readValue(t, child, key)
	}
}

func (s *survey) readKey(key string) {
	if qualifier, name, ok := strings.Cut(key, "/"); ok && !strings.ContainsAny(name, "/:") {
		note(s.qualifiers, qualifier)
		key = name
	} else if strings.ContainsAny(key, ".-") {
		s.readText(key)
	}
	if !digits.some(key) {
		note(s.vocabulary, key)
	}
}

func (s *survey) readField(field, value string) {
	first, _, qualified := strings.Cut(value, "/")
	switch field {
	case "apiVersion", "apiGroup", "apiGroups", "group", "driver", "provisioner", "attacher", "finalizers":
		note(s.apiNames, first)
	case "key", "topologyKey", "type", "conditionType", "signerName", "controller", "controllerName":
		if qualified {
			note(s.qualifiers, first)
		}
	case "nodeName", "nominatedNodeName", "kubernetes.io/hostname":
		s.addNode(value)
	case "image", "imageID":
		if qualified {
			s.addHost(first)
		}
		s.addVersion(value[strings.LastIndexByte(value, ':')+1:])
	default:
		field = strings.TrimSuffix(strings.ToLower(field), "s")
		if hasAnySuffix(field, "host", "hostname", "dnsname", "externalname", "servername", "commonname", "domain", "fqdn", "server", "searche") {
			s.addHost(value)
		} else if strings.HasSuffix(field, "version") {
			s.addVersion(value)
		}
	}
}

func (s *survey) readText(text string) {
	replaceCertificates(text, s.readCertificate)
	replaceWords(text, func(start int) (int, string) {
		address, end := addressAt(text, start)
		if !address.IsValid() && hasAnySuffix(text[:start], "ip-", "ec2-") {
			address, end = ipv4At(text, start, '-')
		}
		if address.IsValid() {
			s.addresses[address] = true
		}
		return end, text[start:end]
	})
	replaceWords(text, func(start int) (int, string) {
		end := nameEnd(text, start)
		name := text[start:end]
		if strings.Contains(name, ".") {
			s.readName(text, start, end)
		}
		return end, name
	})
}

// readName judges a dotted name by its ending, and by what lies around it.
func (s *survey) readName(text string, start, end int) {
	name := text[start:end]
	if !lowers.some(name) {
		name = strings.ToLower(name)
	}
	ending, long := name[strings.LastIndexByte(name, '.')+1:], strings.Count(name, ".") > 1
	// Source files are followed by a number too: types.pb.go:12.
	hasPort := byteAt(text, end) == ':' && digits[byteAt(text, end+1)] && len(ending) > len("go") && lowers.all(ending)
	switch {
	case startsAsVersion(name) && digits.some(ending): // cri-o://1.22.0-68.rhaos4.9.el8
	case followsScheme(text, start), byteAt(text, start-1) == '@':
		s.addHost(name)
	case sureTopLevels[ending], long && (hasPort || likelyTopLevels[ending] && byteAt(text, end) != '/'):
		note(s.suspects, strings.ToLower(name))
	}
}

func startsAsVersion(name string) bool {
	major, rest, _ := strings.Cut(name, ".")
	minor, _, _ := strings.Cut(rest, ".")
	return major != "" && minor != "" && digits.all(major+minor)
}

// addHost takes a host's name with or without a port, and nothing else.
func (s *survey) addHost(value string) {
	name, _, _ := strings.Cut(strings.ToLower(value), ":")
	name = strings.Trim(name, "*.")
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && hostChars.all(name) && letters[name[dot+1]] {
		note(s.hosts, name)
	}
}

func (s *survey) addNode(name string) {
	if _, err := netip.ParseAddr(name); err != nil {
		s.addHost(name)
		short, _, _ := strings.Cut(name, ".")
		note(s.nodes, short)
	}
}

func (s *survey) addVersion(value string) {
	if address, end := ipv4At(value, 0, '.'); address.IsValid() && !address.IsPrivate() {
		note(s.versions, value[:end])
	}
}

// note adds a name to a set without holding on to the text around it.
func note(set map[string]bool, name string) {
	if !set[name] {
		set[strings.Clone(name)] = true
	}
}

// isInCluster recognises [POD.]SERVICE.NAMESPACE[.svc], which is made of names that stay.
func (s *survey) isInCluster(host string) bool {
	ending := host[strings.LastIndexByte(host, '.')+1:]
	return ending == "svc" || ending == "pod" || s.services[domainOf(host)] ||
		strings.Count(host, ".") == 1 && s.namespaces[ending] && !isTopLevel(ending)
}

// isDistinct reports whether a node's short name can be replaced wherever it
// occurs. The pod worker-1 must stay that of the StatefulSet worker.
func (s *survey) isDistinct(node string) bool {
	stem, isNumbered := strings.CutSuffix(strings.TrimRight(node, digitChars), "-")
	return len(node) > 1 && letters.some(node) && !s.vocabulary[node] && !s.namespaces[node] && (!isNumbered || !s.numbered[stem])
}

// hostMap draws the conclusions.
func (s *survey) hostMap(key Key, addresses *addressMap) *hostMap {
	m := &hostMap{key: key, domains: map[string]bool{}, machines: map[string]string{}, lookalikes: s.lookalikes}
	for name := range s.suspects {
		if !s.apiNames[name] && !s.qualifiers[name] {
			s.hosts[name] = true
		}
	}
	for name := range s.hosts {
		if domain := domainOf(name); !publicDomains[domain] && !s.isInCluster(name) {
			m.domains[domain] = true
		}
	}
	for address := range s.addresses {
		if standIn := addresses.standIn(address); standIn != address && !s.versions[address.String()] {
			m.machines[dashed(address)] = dashed(standIn)
		}
	}
	for name := range s.nodes {
		spelt, isAddress := strings.CutPrefix(name, "ip-")
		isAddress = isAddress && m.machines[spelt] != ""
		if !isAddress && s.isDistinct(name) {
			m.machines[name] = key.label(name)
		}
	}
	return m
}
