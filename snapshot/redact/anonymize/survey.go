package anonymize

import (
	"bytes"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cmt/snapshot"
	"cmt/snapshot/helm"
	"cmt/snapshot/redact/internal/ascii"
	"cmt/snapshot/skim"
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
		addresses: newAddressMap(key), hosts: map[string]hostEvidence{}, ceiling: hostOwned, nodes: ascii.Words(""),
		groups: ascii.Words(""), resources: ascii.Words(""), qualifiers: ascii.Words(""),
		namespaces: ascii.Words("default kube-system"),
		services:   ascii.Words(""), inCluster: ascii.Words(""), numbered: ascii.Words(""),
		vocabulary: ascii.Words(""), software: ascii.Words(""), roles: ascii.Words(""),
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
	if t := new(skim.Tree); t.Parse(string(o.JSON)) {
		walkFields(t, 0, "", func(i int, field string) { s.readNode(t, i, field) })
	}
	s.ceiling = hostOwned
	return nil
}

func (s *survey) WriteFile(f snapshot.File) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !f.DescribesAPI() {
		s.readText("", f.Name)
		s.readText("", string(f.Data))
	}
	if kept, isKept := snapshot.ParseKept(f.Name); isKept {
		s.addJournalHosts(kept, f.Data)
	}
	return nil
}

// journalHost matches the name of the machine in a line of syslog or journalctl, as text or JSON.
var journalHost = regexp.MustCompile(
	`^(?:[A-Z][a-z]{2} [ \d]\d [\d:.]+|\d{4}-[\d-]+T[\d:.+Z-]+) ([\w.-]+) (?:kernel|[\w.@-]+\[\d+\]): |` +
		`^\{.*"_HOSTNAME" ?: ?"([\w.-]+)"`)

// addJournalHosts finds the nodes of a source that may have no object for them.
func (s *survey) addJournalHosts(kept snapshot.Kept, data []byte) {
	hosts := map[string]bool{kept.Node: true}
	for line := range bytes.Lines(data) {
		if !bytes.HasPrefix(line, []byte("{")) {
			const start = 200
			line = line[:min(len(line), start)]
		}
		if groups := journalHost.FindSubmatch(line); groups != nil {
			hosts[string(groups[1])+string(groups[2])] = true
		}
	}
	for _, host := range slices.Sorted(maps.Keys(hosts)) {
		if host != "" && host != "localhost" {
			s.addNode(host)
		}
	}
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

func (s *survey) readNode(t *skim.Tree, i int, field string) {
	if value := t.Str(i); value != "" {
		s.readField(field, value)
		if _, content, ok := encodedText(value); ok {
			s.readText(field, content)
			field = ""
		}
		s.readText(field, value)
		return
	}
	// This is how operators name the resources that they own or need.
	if kind := t.Str(t.Field(i, "kind")); kind == "CustomResourceDefinition" || kind == "APIService" ||
		kind != "" && t.Field(i, "version") != skim.None || field == "owned" || field == "required" {
		s.addQualifiedResource(t.Str(t.Field(i, "name")))
	}
	for child := range t.Children(i) {
		s.readKey(t.Key(child), field == "data")
	}
}

func (s *survey) readKey(key string, isData bool) {
	if qualifier, name, ok := strings.Cut(key, "/"); ok && hostChars.All(qualifier) &&
		!strings.ContainsAny(name, "/:") {
		note(s.qualifiers, qualifier)
		key = name
	} else if !ascii.Alnums.All(key) {
		s.readText("", key)
	}
	if !isData && !ascii.Digits.Some(key) {
		s.addVocabulary(key)
	}
}

var hostChars = ascii.SetOf(ascii.AlnumChars + "-.")

// addVocabulary notes a name, and the words of one in camel case.
func (s *survey) addVocabulary(name string) {
	if s.vocabulary[name] {
		return
	}
	note(s.vocabulary, name)
	note(s.vocabulary, strings.ToLower(name))
	if ascii.Letters.All(name) {
		for _, word := range ascii.SplitName(nil, name) {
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
	case "release":
		chart := helm.ReadChart(value)
		s.addVersion(chart.Version)
		s.addVersion(chart.AppVersion)
	default:
		if ascii.HasSuffixFold(field, "version") || ascii.HasSuffixFold(field, "versions") {
			s.addVersion(value)
		}
	}
	if enumFields[field] && ascii.Letters.All(value) {
		s.addVocabulary(value)
	}
	if hostFieldOf(field) != holdsNoHost {
		noteWords(s.roles, strings.ToLower(field))
	}
}

// enumFields hold words of the API.
var enumFields = ascii.Words(`kind type phase reason status state operator effect protocol verbs resources
	plural singular shortNames`)

func (s *survey) readImage(image string) {
	if registry, _, ok := strings.Cut(image, "/"); ok && strings.ContainsAny(registry, ".:") {
		findHosts("host", registry, func(host *speltName, _ hostEvidence) { s.addHost(host, hostMentioned) })
	}
	s.addVersion(image[strings.LastIndexByte(image, ':')+1:])
	name := image[strings.LastIndexByte(image, '/')+1:]
	note(s.software, name[:ascii.Name.Skip(name, 0)])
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
	if !inDirectory && ascii.Uppers.Some(n.raw(to-1, to)) && ascii.Lowers.Some(n.text[start:end]) {
		return // codes.Internal
	}
	name := n.plain(from, to)
	if service, _, ok := strings.Cut(name+".", ".svc."); ok {
		service, _, _ = strings.Cut(domainOf(service), ".")
		note(s.inCluster, service)
	}
	ending, long := lastLabel(name), strings.Count(name, ".") > 1
	// Source files are followed by a number too: types.pb.go:12.
	hasPort := ascii.At(n.text, end) == ':' && ascii.Digits[ascii.At(n.text, end+1)] && len(ending) > len("go") &&
		ascii.Lowers.All(ending)
	isLikely := hasPort && !fileEndings[ending] || likelyTopLevels[ending] && ascii.At(n.text, end) != '/'
	switch {
	case inDirectory:
		s.addName(name, hostOwned)
	case sureTopLevels[ending], long && isLikely:
		s.addName(name, hostGuessed)
	}
}

func (s *survey) addHost(host *speltName, evidence hostEvidence) { s.addName(host.String(), evidence) }

func (s *survey) addName(name string, evidence hostEvidence) {
	isVersion := startsAsVersion(name) && ascii.Digits.Some(lastLabel(name)) // cri-o://1.22.0-68.rhaos4.9.el8
	if evidence = min(evidence, s.ceiling); evidence > s.hosts[name] && len(name) <= longestHost && !isVersion {
		s.hosts[strings.Clone(name)] = evidence
	}
}

func startsAsVersion(name string) bool {
	major, rest, _ := strings.Cut(name, ".")
	minor, _, _ := strings.Cut(rest, ".")
	return major != "" && minor != "" && ascii.Digits.All(major+minor)
}

func (s *survey) addNode(name string) {
	if _, err := netip.ParseAddr(name); err != nil && len(name) <= longestHost && ascii.Name.All(name) {
		findHosts("host", name, s.addHost)
		short, _, _ := strings.Cut(strings.ToLower(name), ".")
		note(s.nodes, short)
	}
}

func (s *survey) addQualifiedResource(name string) {
	if resource, group, _ := strings.Cut(name, "."); strings.Contains(group, ".") &&
		ascii.Letters.All(lastLabel(group)) {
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
	number := value[:versionChars.Skip(value, 0)]
	if strings.Count(number, ".") < len("...") {
		return
	}
	var run numberRun
	if ascii.Digits[number[0]] {
		run.read(number, 0)
	}
	if address := run.ipv4(4, false).prefix.Addr(); address.IsValid() && !address.IsPrivate() {
		s.addresses.versions[address.String()] = true
	}
}

var versionChars = ascii.SetOf(ascii.DigitChars + ".")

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
