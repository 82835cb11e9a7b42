// Package kinds maps the keys of each kind's description, and the columns of its
// table, to the fields of an object. It follows kubectl's describers and the API
// server's printers from 1.19 on.
package kinds

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/bundle/internal/kubetext/command"
	"cmt/snapshot/bundle/internal/kubetext/draft"
	"cmt/snapshot/bundle/internal/kubetext/outline"
	"cmt/snapshot/catalog"
)

// A mapping says how to recognise and read the text of one kind.
type mapping struct {
	kind string
	// apiVersion is empty for a kind that is built in.
	apiVersion string
	// needsCommand says that the text alone doesn't tell the kind.
	needsCommand bool

	// keys are all in the kind's description, and those without are not. A line with
	// no colon counts by its first word.
	keys, without []string
	// censored are the keys that still tell the kind where someone took out the lines with addresses.
	censored []string
	// last is a key that shows, as Events do, that the description was not cut short.
	last        string
	description []rule

	// headings are those of the kind's table, of which some releases lack the ones
	// that end in "?". wide are those that -o wide adds.
	headings, wide string
	row            []rule
}

// mappings are tried in this order, so a kind comes before any whose keys it has too.
var mappings = []mapping{
	pod, node, deployment, statefulSet, daemonSet, cronJob, job, replicaSet, replicationController,
	service, endpoints, endpointSlice, ingress, networkPolicy, autoscaler, claim, persistentVolume, storageClass,
	secret, configMap, serviceAccount, priorityClass, binding("RoleBinding"), binding("ClusterRoleBinding"),
	disruptionBudget, namespace, resourceQuota, limitRange, ingressClass, event, route, deploymentConfig,
}

// A Hint is what is known of a text from outside it.
type Hint struct {
	command.Command
	// FileType is the resource that the file is named for, if any.
	FileType catalog.Type
}

// Builtin returns the type that a user means by a word, if it is one of Kubernetes' own.
func Builtin(resource string) (catalog.Type, bool) { return Find(apitypes.Builtin().All, resource) }

// Find returns the type that a user means by a word such as "deploy" or "jobs.v1.batch".
func Find(types catalog.Catalog, resource string) (catalog.Type, bool) {
	name, group, _ := strings.Cut(strings.ToLower(resource), ".")
	if version, rest, _ := strings.Cut(group, "."); apitypes.IsVersion(version) {
		group = rest
	}
	for _, t := range types {
		named := name == t.Plural || strings.EqualFold(name, t.Kind) || slices.Contains(t.ShortNames, name)
		asked := schema.GroupKind{Group: group, Kind: t.Kind}
		if named && (strings.HasPrefix(t.Group, group) || snapshot.Canonical(asked) == t.GroupKind()) {
			return t, true
		}
	}
	return catalog.Type{}, false
}

// resource returns the one that the command asked for, if it asked for just one.
func (h Hint) resource() string {
	if len(h.Resources) != 1 || h.Resources[0] == "all" {
		return ""
	}
	return h.Resources[0]
}

// expects reports whether the command, or else the file's name, has the kind among its own.
func (h Hint) expects(kind string) bool {
	return kind == h.FileType.Kind && h.Verb == "" || slices.ContainsFunc(h.Resources, func(resource string) bool {
		t, _ := Builtin(resource)
		return t.Kind == kind
	})
}

// choose returns the mapping for a text, and a draft of its kind. If resource is
// not empty it decides; otherwise the first mapping that fits does.
func (h Hint) choose(resource string, fits func(mapping) bool) (mapping, *draft.Draft) {
	if resource == "" {
		at := slices.IndexFunc(mappings, func(m mapping) bool { return fits(m) && h.expects(m.kind) })
		if at < 0 {
			at = slices.IndexFunc(mappings, func(m mapping) bool { return !m.needsCommand && fits(m) })
		}
		if at < 0 {
			return mapping{}, nil
		}
		return mappings[at], mappings[at].newDraft()
	}
	t, builtin := Builtin(resource)
	for _, m := range mappings {
		// Another group may use the same word as OpenShift does.
		if builtin && m.kind == t.Kind || !builtin && m.apiVersion != "" && fits(m) {
			return m, m.newDraft()
		}
	}
	d := draft.New(refTo(t.Kind, "", ""), draft.Listed)
	if !builtin {
		d.Resource = resource
	}
	return mapping{row: custom.row}, d
}

func (m mapping) newDraft() *draft.Draft {
	d := draft.New(refTo(m.kind, "", ""), draft.Listed)
	d.APIVersion = cmp.Or(m.apiVersion, d.APIVersion)
	return d
}

// Describe reads one description. It returns the object, followed by its Events and
// the others that it mentions, or nothing if the kind or the name can't be told.
// damaged says that it was cut short or mangled, and not by its command line, or with no
// drafts, that the command can't have printed it.
func Describe(lines []string, hint Hint) (drafts []*draft.Draft, damaged bool) {
	lines, folded := unfold(lines)
	keys := keysOf(lines)
	lines, flattened := cutFlattened(lines)
	lines, eventLines, hasEvents := cutEvents(lines)
	root := outline.Parse(lines)
	if !flattened {
		keys = keysOf(lines)
	}
	fits := func(m mapping) bool { return hasAll(keys, m.keys) && !keys.HasAny(m.without...) }
	m, d := hint.choose(hint.resource(), fits)
	if !fits(m) && fits(pod) {
		return nil, true
	}
	if fits(custom) && !flattened {
		ref := snapshot.Ref{APIVersion: root.Get("API Version").Text(), Kind: root.Get("Kind").Text()}
		if !apitypes.IsName(ref.Kind) || ref.APIVersion == "" {
			return nil, false
		}
		m, d = custom, draft.New(ref, draft.Described)
	}
	if d == nil {
		m, d = hint.choose("", func(m mapping) bool { return hasAll(keys, m.censored) })
	}
	if d == nil {
		return nil, false
	}
	d.Rank, d.Name, d.Namespace = draft.Described, root.Get("Name").Text(), root.Get("Namespace").Text()
	if d.Name == "" && len(hint.Names) == 1 {
		d.Name = hint.Names[0]
	}
	if !isName(d.Name) {
		return nil, false
	}
	ended := !flattened && (hasEvents || keys.Has(m.last))
	damaged = folded || !ended && len(m.keys) > 0 && hint.Filter == command.Unfiltered
	doubtful := folded || hint.Filter == command.Picked
	r := &reader{Draft: d, whole: ended && keys.Has("Name") && fits(m) && !doubtful}
	if !r.whole && !hasEvents && len(root.Children) > 0 {
		r.cut = root.Children[len(root.Children)-1]
	}
	r.events(eventLines)
	r.apply(root, metadata...)
	r.apply(root, m.description...)
	if doubtful {
		doubtAll(d)
	}
	d.Pack()
	isNameless := func(other *draft.Draft) bool { return !IsEvent(other) && !isName(other.Name) }
	return slices.Insert(slices.DeleteFunc(r.others, isNameless), 0, d), damaged
}

func doubtAll(d *draft.Draft) {
	for path := range d.Fields {
		d.Doubt(path)
	}
}

// hasAll is false if nothing is wanted.
func hasAll(keys sets.Set[string], wanted []string) bool {
	return len(wanted) > 0 && keys.HasAll(wanted...)
}

// IsEventsHeading recognises the last key of a description.
func IsEventsHeading(line string) bool {
	return line == "Events:" || strings.HasPrefix(line, "Events:") && strings.HasSuffix(line, "<none>")
}

// cutEvents parts a description at the last heading of Events. A ConfigMap may hold others.
func cutEvents(lines []string) (before, events []string, found bool) {
	for i, line := range slices.Backward(lines) {
		if IsEventsHeading(line) {
			return lines[:i], lines[i+1:], true
		}
	}
	if len(lines) > 0 && !strings.HasPrefix(lines[0], "Name:") { // tail left only Events
		if at := slices.IndexFunc(lines, describedEvent.MatchString); at >= 0 {
			return nil, lines[at:], false
		}
	}
	return lines, nil, false
}

// keysOf returns the first words of the lines at the left margin, up to any data.
func keysOf(lines []string) sets.Set[string] {
	keys := sets.New[string]()
	for _, line := range lines {
		if line == DataRule {
			break
		}
		key, _, _ := strings.Cut(line, ":")
		key, _, _ = strings.Cut(key, "  ")
		if key != "" {
			keys.Insert(key)
		}
	}
	return keys
}

// isName is lenient, since the names of roles hold colons.
func isName(s string) bool {
	return apitypes.IsName(strings.NewReplacer(":", "-", "@", "-").Replace(s))
}

// mention returns a draft of another object that the text tells of.
func (r *reader) mention(kind, namespace, name string) *draft.Draft {
	d := draft.New(refTo(kind, namespace, name), draft.Mentioned)
	r.others = append(r.others, d)
	return d
}
