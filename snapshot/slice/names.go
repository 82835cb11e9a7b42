package slice

import (
	"encoding/base64"
	"hash/maphash"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// placeholderPrefix begins what stands in for a text that is withheld. The result
// is valid as a name, a label's key and a label's value.
const placeholderPrefix = "withheld"

// vocabulary holds words that Kubernetes uses for itself. A namespace may have
// such a name, but then the word in a text is no sign of that namespace.
const vocabulary = `admin agent api app apps available beta cloud cluster config container control-plane controller
	csi default disk driver edit false host instance kube kube-node-lease kube-public kube-system kubelet kubernetes
	linux local manager master memory metrics network node none operator plugin pod pressure ready region role runtime
	service status storage system topology true unknown unreachable unschedulable version view volume webhook windows
	worker zone kubernetes.io/no-provisioner`

// builtinTypes has Kubernetes' own types by their kind in lower case.
var builtinTypes = sync.OnceValue(func() map[string]catalog.Type {
	types := map[string]catalog.Type{}
	for _, t := range catalog.Builtin() {
		types[strings.ToLower(t.Kind)] = t
	}
	return types
})

// names tells which texts give away another namespace.
type names struct {
	own, others sets.Set[string]

	seed maphash.Seed
	// known holds the hashes of the strings in the slice's own objects. They tell
	// its readers nothing new, and references by them must stay whole.
	known sets.Set[uint64]
	// objects holds the hashes of the names of other namespaces' objects.
	objects sets.Set[uint64]
	// workloads holds those of the names after which their pods are called.
	workloads sets.Set[uint64]

	// phrases says of each, in the spelling of [normalize], whether it is to be withheld.
	phrases       map[string]bool
	longestPhrase int
	placeholders  map[string]string
}

func newNames(own []string) *names {
	return &names{
		own: sets.New(own...), others: sets.New[string](),
		seed: maphash.MakeSeed(), known: sets.New[uint64](), objects: sets.New[uint64](), workloads: sets.New[uint64](),
		phrases: map[string]bool{}, placeholders: map[string]string{},
	}
}

func (n *names) hash(text string) uint64 { return maphash.String(n.seed, text) }

func (n *names) know(text string) { n.known.Insert(n.hash(text)) }

func (n *names) isKnown(text string) bool { return n.known.Has(n.hash(text)) }

// isOther reports whether the value of a namespace field names another one.
func (n *names) isOther(namespace string) bool {
	if namespace == "" || n.own.Has(namespace) {
		return false
	}
	return n.others.Has(namespace) || len(validation.IsDNS1123Label(namespace)) == 0
}

// matchesOnlyOthers recognises a pattern, such as "team-*", that none of the slice's namespaces fit.
func (n *names) matchesOnlyOthers(pattern string) bool {
	for name := range n.own {
		if matches, _ := path.Match(pattern, name); matches {
			return false
		}
	}
	return strings.Contains(pattern, "*")
}

func (n *names) addNamespace(name string) {
	if !n.others.Has(name) && n.isOther(name) {
		n.others.Insert(strings.Clone(name))
	}
}

// addObject passes over names of one word, such as "data", which prove nothing
// where they occur, and over those that every cluster has.
func (n *names) addObject(namespace, name string) {
	n.addNamespace(namespace)
	if n.isTenant(namespace) && strings.Contains(name, "-") {
		n.objects.Insert(n.hash(name))
	}
}

func (n *names) isTenant(namespace string) bool {
	return n.isOther(namespace) && !strings.HasPrefix(namespace, "kube-")
}

var workloadKinds = sets.New(snapshot.CronJobKind.Kind, snapshot.DaemonSetKind.Kind, snapshot.DeploymentKind.Kind,
	snapshot.JobKind.Kind, snapshot.StatefulSetKind.Kind)

// addWorkload takes even a name of one word, if that is long: it is a product's.
func (n *names) addWorkload(name string) {
	const distinctive = 8
	n.workloads.Insert(n.hash(name))
	if len(name) >= distinctive {
		n.objects.Insert(n.hash(name))
	}
}

func (n *names) learnRef(r snapshot.Ref) {
	if r.GroupKind() == snapshot.NamespaceKind {
		n.addNamespace(r.Name)
	}
	n.addObject(r.Namespace, r.Name)
	if workloadKinds.Has(r.Kind) && n.isTenant(r.Namespace) {
		n.addWorkload(r.Name)
	}
}

// learnOwn takes in an object of the slice.
func (n *names) learnOwn(o snapshot.Object) {
	walk("", o.Value(), func(field string, v gjson.Result) bool {
		n.know(field)
		if v.Type == gjson.String {
			n.know(v.Str)
		}
		if field == "message" || field == "note" {
			// A refusal quotes the name of the webhook or policy behind it.
			for word := range strings.FieldsFuncSeq(v.Str, isBetweenWords) {
				if strings.ContainsAny(word, ".-") {
					n.know(word)
				}
			}
		}
		return true
	})
}

var serviceHost = regexp.MustCompile(`[a-z0-9]\.([a-z0-9-]+)\.svc\b`)

// learnOthers takes the names of other namespaces from a cluster-scoped object,
// since their list may be forbidden, or not in the source.
func (n *names) learnOthers(o snapshot.Object) {
	n.learnRef(o.Ref)
	walk("", o.Value(), n.learnFromField)
}

func (n *names) learnFromField(field string, v gjson.Result) bool {
	switch {
	case field == "openAPIV3Schema":
		return false
	case v.IsObject():
		for field, value := range v.ForEach {
			if value.Type == gjson.String && hasSuffixFold(field.Str, "namespace") {
				n.addObject(value.Str, v.Get(gjson.Escape(nameFieldOf(field.Str))).Str)
			}
		}
	case strings.HasPrefix(v.Str, "{") && gjson.Valid(v.Str):
		walk("", gjson.Parse(v.Str), n.learnFromField)
	case strings.Contains(v.Str, ".svc"):
		for _, match := range serviceHost.FindAllStringSubmatch(v.Str, -1) {
			n.addNamespace(match[1])
		}
	default:
		n.addNamespace(accountNamespace(v.Str))
	}
	return true
}

// nameFieldOf gives "release-name" for "release-namespace".
func nameFieldOf(namespaceField string) string {
	return namespaceField[:len(namespaceField)-len("space")]
}

// settle prepares for [names.mentions], once all has been learnt.
func (n *names) settle(held map[key]snapshot.Object) {
	harmless := strings.Fields(vocabulary)
	for kind, t := range builtinTypes() {
		harmless = append(harmless, kind, t.Plural, t.Group)
	}
	for _, word := range append(harmless, sets.List(n.own)...) {
		n.addPhrase(word, false)
		n.objects.Delete(n.hash(word))
	}
	for name := range n.own {
		n.know(name)
	}
	// The placeholders of an earlier slice are numbered anew.
	n.addPhrase(placeholderPrefix, true)
	for name := range n.others {
		if _, isHarmless := n.phrases[name]; !isHarmless {
			n.addPhrase(name, true)
		}
	}
	for k := range held {
		if k.kind == snapshot.NodeKind { // Many a namespace has an object named after each node.
			n.objects.Delete(n.hash(k.name))
		}
	}
}

func (n *names) addPhrase(phrase string, withheld bool) {
	n.phrases[normalize(phrase)] = withheld
	n.longestPhrase = max(n.longestPhrase, len(phrase))
}

// normalize spells text as a namespace would, byte for byte.
func normalize(text string) string {
	spelt := []byte(text)
	for i, b := range spelt {
		switch {
		case isUpper(b):
			spelt[i] = b - 'A' + 'a'
		case (b < 'a' || b > 'z') && (b < '0' || b > '9'):
			spelt[i] = '-'
		}
	}
	return string(spelt)
}

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }

func isBetweenWords(r rune) bool {
	return r != '-' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// mentions reports whether text names another namespace or one of its objects.
func (n *names) mentions(text string) bool {
	return !n.isKnown(text) && (n.spells(text) || n.spells(decode(text)))
}

// decode undoes base64 or a URL's escapes, and returns "" for a text that has neither.
func decode(text string) string {
	if data, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(data) {
		return string(data)
	}
	if unescaped, err := url.PathUnescape(text); err == nil && unescaped != text {
		return unescaped
	}
	return ""
}

// generatedSuffix is what controllers add to a workload's name: a template's hash
// or a job's time, and five letters.
var generatedSuffix = regexp.MustCompile(`(-[0-9b-df-hj-np-tv-z]{8,10})?(-[2-9b-df-hj-np-tv-z]{5})?$`)

// namesObject recognises the pods of a workload too, since a text outlasts them.
func (n *names) namesObject(word string) bool {
	if n.isKnown(word) {
		return false
	}
	if n.objects.Has(n.hash(word)) {
		return true
	}
	if !strings.Contains(word, "-") {
		return false
	}
	stem := generatedSuffix.ReplaceAllString(word, "")
	return stem != word && n.workloads.Has(n.hash(stem)) && !n.isKnown(stem)
}

func (n *names) spells(text string) bool {
	if n.isOther(accountNamespace(text)) {
		return true
	}
	for word := range strings.FieldsFuncSeq(text, isBetweenWords) {
		if n.namesObject(strings.TrimRight(word, ".")) {
			return true
		}
	}
	spelt := normalize(text)
	for start := 0; start < len(text); start++ {
		if !isBoundary(text, spelt, start) {
			continue
		}
		end, withheld := n.phraseAt(text, spelt, start)
		if withheld {
			return true
		}
		start = max(start, end-1)
	}
	return false
}

// isBoundary reports whether a word may begin or end at i, in camel case too.
func isBoundary(text, spelt string, i int) bool {
	return i == 0 || i == len(text) || spelt[i-1] == '-' || spelt[i] == '-' || isUpper(text[i]) && !isUpper(text[i-1])
}

// phraseAt finds the longest phrase that begins at start, so that neither of the
// namespaces "shop" and "shop-eu" is taken for the other.
func (n *names) phraseAt(text, spelt string, start int) (end int, withheld bool) {
	// A name this long is telling even at the head of a longer word: "payrolldb".
	const distinctive = 6
	for end = min(len(text), start+n.longestPhrase); end > start; end-- {
		withheld, found := n.phrases[spelt[start:end]]
		if found && (isBoundary(text, spelt, end) || withheld && end-start >= distinctive) {
			return end, withheld
		}
	}
	return start, false
}

// placeholder gives equal texts the same stand-in, so that a selector still
// matches its labels and a binding still names its role.
func (n *names) placeholder(text string) string {
	if n.placeholders[text] == "" {
		n.placeholders[text] = placeholderPrefix + "-" + strconv.Itoa(len(n.placeholders)+1)
	}
	return n.placeholders[text]
}

// hide returns text, or a placeholder if any of it gives another namespace away.
func (n *names) hide(text string) string {
	if n.mentions(text) {
		return n.placeholder(text)
	}
	return text
}

var unspaced = regexp.MustCompile(`\S+`)

// hideWords is for prose that is about something else, and is of use without them.
func (n *names) hideWords(text string) string {
	if !n.mentions(text) {
		return text
	}
	return unspaced.ReplaceAllStringFunc(text, n.hide)
}
