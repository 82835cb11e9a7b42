package redact

import (
	"net/netip"
	"strings"
	"sync"

	"cmt/snapshot"
)

// A survey is a Writer that learns which names in a snapshot are hosts.
type survey struct {
	mu        sync.Mutex
	addresses *addressMap
	hosts     map[string]hostEvidence
	// ceiling is the most that the object in hand can prove.
	ceiling hostEvidence
	nodes   map[string]bool

	// groups holds API groups and drivers, resources RESOURCE.GROUP and
	// VERSION.GROUP, and qualifiers what comes before the slash in a label's key.
	groups, resources, qualifiers map[string]bool
	namespaces                    map[string]bool
	// services holds SERVICE.NAMESPACE, and inCluster the names of Services and pods.
	services, inCluster map[string]bool
	// numbered holds each ending of a StatefulSet's name.
	numbered map[string]bool
	// vocabulary holds the names of fields, labels, kinds and states. A node that
	// is called "master" or "storage" can't be told from those.
	vocabulary map[string]bool
	// software holds the names of images, and roles the words in the names of
	// workloads and of variables for hosts.
	software, roles map[string]bool
}

func newSurvey(key Key) *survey {
	return &survey{
		addresses: newAddressMap(key), hosts: map[string]hostEvidence{}, ceiling: hostOwned, nodes: setOf(""),
		groups: setOf(""), resources: setOf(""), qualifiers: setOf(""),
		namespaces: setOf("default kube-system"), services: setOf(""), inCluster: setOf(""), numbered: setOf(""),
		vocabulary: setOf(""), software: setOf(""), roles: setOf(""),
	}
}

func (s *survey) WriteObject(o snapshot.Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.namespaces[o.Namespace] = true
	s.addResource(o.Kind, o.GroupKind().Group)
	switch o.Kind {
	case "Namespace":
		s.namespaces[o.Name] = true
	case "Node":
		s.addNode(o.Name)
		for _, address := range o.Get("status.addresses.#.address").Array() {
			s.addNode(address.Str)
		}
	case "Service":
		s.services[o.Name+"."+o.Namespace] = true
		fallthrough
	case "Pod":
		s.inCluster[o.Name] = true
		fallthrough
	case "Deployment", "DaemonSet":
		noteWords(s.roles, o.Name)
	case "StatefulSet":
		noteWords(s.roles, o.Name)
		for name, more := o.Name, true; more; _, name, more = strings.Cut(name, "-") {
			s.numbered[name] = true
		}
	case "CustomResourceDefinition", "APIService":
		s.addQualifiedResource(o.Name)
	case "CSIDriver":
		s.groups[o.Name] = true
	}
	if ref := o.Get("involvedObject"); ref.Get("kind").Str == "Node" {
		s.addNode(ref.Get("name").Str)
	}
	// These are a vendor's work, and so are the hosts in them.
	if o.Kind == "ClusterServiceVersion" || o.Kind == "PackageManifest" || o.Kind == "CustomResourceDefinition" {
		s.ceiling = hostMentioned
	}
	if t := new(tree); t.parse(string(o.JSON)) {
		walkFields(t, 0, "", func(i int, field string) { s.readNode(t, i, field) })
	}
	s.ceiling = hostOwned
	return nil
}

func (s *survey) WriteFile(f snapshot.File) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !describesAPI(f) {
		s.readText("", f.Name)
		s.readText("", string(f.Data))
	}
	return nil
}

func (s *survey) readManifest(m *snapshot.Manifest) {
	s.readText("", m.Cluster.Server)
	if _, authority, ok := strings.Cut(m.Cluster.Server, "://"); ok {
		s.readText("server", authority)
	}
	for _, l := range m.Coverage {
		s.readText("", l.Reason)
		s.addResource(l.Resource, l.Group)
		s.addResource(l.Kind, l.Group)
	}
	for _, p := range m.Problems {
		s.readText("", p.File+" "+p.Message)
	}
}

func (s *survey) readNode(t *tree, i int, field string) {
	if value := t.str(i); value != "" {
		s.readField(field, value)
		if _, content, ok := encodedText(value); ok {
			s.readText(field, content)
			field = ""
		}
		s.readText(field, value)
		return
	}
	// This is how operators name the resources that they own or need.
	if kind := t.str(t.field(i, "kind")); kind == "CustomResourceDefinition" || kind == "APIService" ||
		kind != "" && t.field(i, "version") != none || field == "owned" || field == "required" {
		s.addQualifiedResource(t.str(t.field(i, "name")))
	}
	for child := range t.children(i) {
		s.readKey(t.nodes[child].key, field == "data")
	}
}

func (s *survey) readKey(key string, isData bool) {
	if qualifier, name, ok := strings.Cut(key, "/"); ok && hostChars.all(qualifier) && !strings.ContainsAny(name, "/:") {
		note(s.qualifiers, qualifier)
		key = name
	} else if !alnums.all(key) {
		s.readText("", key)
	}
	if !isData && !digits.some(key) {
		s.addVocabulary(key)
	}
}

var hostChars = charsOf(alnumChars + "-.")

// addVocabulary notes a name, and the words of one in camel case.
func (s *survey) addVocabulary(name string) {
	if s.vocabulary[name] {
		return
	}
	note(s.vocabulary, name)
	note(s.vocabulary, strings.ToLower(name))
	if letters.all(name) {
		for _, word := range splitWords(nil, name) {
			note(s.vocabulary, word)
		}
	}
}

func (s *survey) readField(field, value string) {
	first, _, qualified := strings.Cut(value, "/")
	switch field {
	case "apiVersion", "apiGroup", "apiGroups", "group", "driver", "provisioner", "attacher":
		note(s.groups, first)
	case "finalizers":
		note(s.qualifiers, first)
	case "key", "topologyKey", "type", "conditionType", "signerName", "controller", "controllerName":
		if qualified {
			note(s.qualifiers, first)
		}
	case "nodeName", "nominatedNodeName", "kubernetes.io/hostname":
		s.addNode(value)
	case "image", "imageID":
		s.readImage(value)
	default:
		if hasSuffixFold(field, "version") || hasSuffixFold(field, "versions") {
			s.addVersion(value)
		}
	}
	if enumFields[field] && letters.all(value) {
		s.addVocabulary(value)
	}
	if hostFieldOf(field) != holdsNoHost {
		noteWords(s.roles, strings.ToLower(field))
	}
}

// enumFields hold words of the API.
var enumFields = setOf("kind type phase reason status state operator effect protocol verbs resources plural singular shortNames")

func (s *survey) readImage(image string) {
	if registry, _, ok := strings.Cut(image, "/"); ok && strings.ContainsAny(registry, ".:") {
		findHosts("host", registry, func(host *speltName, _ hostEvidence) { s.addHost(host, hostMentioned) })
	}
	s.addVersion(image[strings.LastIndexByte(image, ':')+1:])
	name := image[strings.LastIndexByte(image, '/')+1:]
	note(s.software, name[:nameChars.skip(name, 0)])
}

func (s *survey) readText(field, text string) {
	replaceCertificates(text, s.readCertificate)
	s.addresses.learn(text)
	findHosts(field, text, s.addHost)
	name := speltName{text: text}
	scanWords(text, func(start int) int {
		end := name.read(start)
		// An underscore parts names more often than it is in one: web_shop.acme.com.
		from := 0
		for to := 1; to <= len(name.words); to++ {
			if to == len(name.words) || name.words[to].joint == '_' {
				s.readName(&name, from, to)
				from = to
			}
		}
		return end
	})
}

// readName judges a dotted name by its ending, and by what follows it.
func (s *survey) readName(n *speltName, from, to int) {
	if !n.has('.', from, to) {
		return
	}
	start, end := n.words[from].start, n.words[to-1].end
	inDirectory := n.followsDC(start)
	if !inDirectory && uppers.some(n.raw(to-1, to)) && lowers.some(n.text[start:end]) {
		return // codes.Internal
	}
	name := n.plain(from, to)
	if service, _, ok := strings.Cut(name+".", ".svc."); ok {
		service, _, _ = strings.Cut(domainOf(service), ".")
		note(s.inCluster, service)
	}
	ending, long := lastLabel(name), strings.Count(name, ".") > 1
	// Source files are followed by a number too: types.pb.go:12.
	hasPort := byteAt(n.text, end) == ':' && digits[byteAt(n.text, end+1)] && len(ending) > len("go") && lowers.all(ending)
	isLikely := hasPort && !fileEndings[ending] || likelyTopLevels[ending] && byteAt(n.text, end) != '/'
	switch {
	case inDirectory:
		s.addName(name, hostOwned)
	case sureTopLevels[ending], long && isLikely:
		s.addName(name, hostGuessed)
	}
}

func (s *survey) addHost(host *speltName, evidence hostEvidence) { s.addName(host.String(), evidence) }

func (s *survey) addName(name string, evidence hostEvidence) {
	isVersion := startsAsVersion(name) && digits.some(lastLabel(name)) // cri-o://1.22.0-68.rhaos4.9.el8
	if evidence = min(evidence, s.ceiling); evidence > s.hosts[name] && len(name) <= longestHost && !isVersion {
		s.hosts[strings.Clone(name)] = evidence
	}
}

func startsAsVersion(name string) bool {
	major, rest, _ := strings.Cut(name, ".")
	minor, _, _ := strings.Cut(rest, ".")
	return major != "" && minor != "" && digits.all(major+minor)
}

func (s *survey) addNode(name string) {
	if _, err := netip.ParseAddr(name); err != nil && len(name) <= longestHost && nameChars.all(name) {
		findHosts("host", name, s.addHost)
		short, _, _ := strings.Cut(strings.ToLower(name), ".")
		note(s.nodes, short)
	}
}

func (s *survey) addQualifiedResource(name string) {
	if resource, group, _ := strings.Cut(name, "."); strings.Contains(group, ".") && letters.all(lastLabel(group)) {
		s.addResource(resource, group)
	}
}

func (s *survey) addResource(resource, group string) {
	note(s.groups, group)
	if resource != "" {
		s.addVocabulary(resource)
		note(s.resources, strings.ToLower(resource)+"."+group)
	}
}

func (s *survey) addVersion(value string) {
	number := value[:versionChars.skip(value, 0)]
	if strings.Count(number, ".") < len("...") {
		return
	}
	var run numberRun
	if digits[number[0]] {
		run.read(number, 0)
	}
	if address := run.ipv4(4, false).prefix.Addr(); address.IsValid() && !address.IsPrivate() {
		s.addresses.versions[address.String()] = true
	}
}

var versionChars = charsOf(digitChars + ".")

// note adds a name to a set without holding on to the text around it.
func note(set map[string]bool, name string) {
	if !set[name] {
		set[strings.Clone(name)] = true
	}
}

func noteWords(set map[string]bool, name string) {
	for word := range wordsOfName(name) {
		note(set, word)
	}
}
