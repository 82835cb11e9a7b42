package slice

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A choice is the held objects that the slice keeps.
type choice struct {
	*Filter
	kept sets.Set[key]
	// named has the held objects by the references that would name them.
	named map[reference][]key
	// keptNames has the references that would name the kept ones.
	keptNames sets.Set[reference]
	// volumeIDs has all that a node may call the kept volumes by.
	volumeIDs sets.Set[string]
	// resources are those of the slice's own objects.
	resources sets.Set[schema.GroupResource]
	// namespaceLabels has a set for each of the slice's namespaces.
	namespaceLabels []labels.Set
	terminating     bool
}

// choose keeps what the slice refers to, what refers to the slice, and what bears
// on it unnamed; and then what those objects refer to, or have attached to them.
func (f *Filter) choose(coverage snapshot.Coverage) *choice {
	c := &choice{
		Filter: f, kept: sets.New[key](), named: map[reference][]key{},
		keptNames: sets.New[reference](), volumeIDs: sets.New[string](),
	}
	keys := slices.SortedFunc(maps.Keys(f.held), compareKeys)
	for _, k := range keys {
		if k.namespace == "" {
			r := referenceTo(k.kind, k.name)
			c.named[r] = append(c.named[r], k)
		}
	}
	c.readNamespaces()
	c.findResources(coverage)

	for _, k := range keys {
		o := f.held[k]
		referred := k.namespace == "" && f.uses.references.Has(referenceTo(k.kind, k.name))
		// Without every node, the wrong one would be blamed for a pending pod.
		mayStand := k.kind == snapshot.NodeKind || !f.names.mentions(o.Name)
		if referred || c.belongs(o) || mayStand && c.isCandidate(o) {
			c.keep(k)
		}
	}
	for before := -1; before < len(c.kept); {
		before = len(c.kept)
		for _, k := range keys {
			if !c.kept.Has(k) && c.isAttached(f.held[k]) {
				c.keep(k)
			}
		}
	}
	f.allowGroups()
	return c
}

func (c *choice) readNamespaces() {
	for _, name := range c.namespaces {
		set := labels.Set{corev1.LabelMetadataName: name}
		namespace := c.held[key{kind: snapshot.NamespaceKind, name: name}]
		for label, value := range namespace.Get("metadata.labels").ForEach {
			set[label.Str] = value.Str
		}
		c.namespaceLabels = append(c.namespaceLabels, set)
		c.terminating = c.terminating || namespace.Get("metadata.deletionTimestamp").Exists()
	}
}

// keep adds an object, and all that it refers to.
func (c *choice) keep(k key) {
	// OpenShift's Projects and the like stand for the namespace of their name.
	standsForNamespace := k.kind == snapshot.NamespaceKind || catalog.IsCustomGroup(k.kind.Group)
	if c.kept.Has(k) || standsForNamespace && c.names.others.Has(k.name) && !c.isSpared(k) {
		return
	}
	c.kept.Insert(k)
	if k.namespace != "" { // An Event's subject is kept already.
		return
	}
	c.keptNames.Insert(referenceTo(k.kind, k.name))
	c.uses.kinds.Insert(k.kind)
	o := c.held[k]
	switch {
	case k.kind == snapshot.PVKind:
		if !c.names.isOther(ownerNamespace(o)) {
			c.noteVolume(o)
		}
	case k.kind == snapshot.CRDKind:
		c.uses.kinds.Insert(definedBy(o))
		return
	case isPolicyBinding(k.kind):
		if _, held := c.held[policyOf(o)]; held {
			c.keep(policyOf(o))
		}
	}
	walk("", o.Value(), func(field string, v gjson.Result) bool {
		// A status or a list of subjects takes in all of a shared object's users.
		if field == "status" || field == "subjects" || c.isOthers(v) {
			return false
		}
		if r, found := referenceIn(field, v); found {
			c.uses.references.Insert(r)
			for _, target := range c.named[r] {
				if owner := ownerNamespace(c.held[target]); !c.names.isOther(owner) {
					c.keep(target)
				}
			}
		}
		return true
	})
}

func definedBy(crd snapshot.Object) schema.GroupKind {
	return schema.GroupKind{Group: crd.Get("spec.group").Str, Kind: crd.Get("spec.names.kind").Str}
}

// isSpared lets a ProviderConfig "default" stay, though a namespace has that name.
func (c *choice) isSpared(k key) bool {
	return k.kind != snapshot.NamespaceKind && !c.names.phrases[k.name] &&
		c.uses.namedKinds.Has(strings.ToLower(k.kind.Kind))
}

func (c *choice) noteVolume(volume snapshot.Object) {
	c.volumeIDs.Insert(volume.Name)
	for _, source := range volume.Get("spec").ForEach {
		for _, field := range []string{"volumeHandle", "volumeID", "pdName", "diskName", "diskURI", "volumePath"} {
			if id := source.Get(field).Str; id != "" {
				c.volumeIDs.Insert(id)
			}
		}
	}
}

// isOthers reports whether v is a reference to something in another namespace.
func (c *choice) isOthers(v gjson.Result) bool {
	return v.IsObject() && c.names.isOther(v.Get("namespace").Str)
}

// ownerNamespace returns the namespace for which a cluster-scoped object was
// made, if it is of a kind that is made for one.
func ownerNamespace(o snapshot.Object) string {
	spec := o.Get("spec")
	return cmp.Or(spec.Get("claimRef.namespace").Str, spec.Get("volumeSnapshotRef.namespace").Str,
		spec.Get("parentRef.namespace").Str)
}

// belongs reports whether o is one of the slice's namespaces, or names one.
func (c *choice) belongs(o snapshot.Object) bool {
	kind := o.GroupKind()
	switch {
	case o.Namespace != "":
		return false
	case kind == snapshot.NamespaceKind:
		return c.names.own.Has(o.Name)
	case kind == snapshot.MutatingWebhookKind || kind == snapshot.ValidatingWebhookKind:
		return slices.ContainsFunc(o.Get("webhooks").Array(), c.usesWebhook)
	case isPolicyBinding(kind):
		return c.usesPolicyBinding(o)
	case kind == snapshot.CRDKind:
		return c.namesSlice(o.Get("spec.conversion")) || c.namesSlice(o.Get("metadata"))
	case catalog.IsCustomGroup(kind.Group) && c.names.own.Has(o.Name):
		return true
	}
	// Any tenant's volume may name the namespace of the driver's Secret.
	if owner := ownerNamespace(o); owner != "" {
		return c.names.own.Has(owner)
	}
	return kind != snapshot.NodeKind && kind != snapshot.PVKind && c.namesSlice(o.Value())
}

func (c *choice) namesSlice(v gjson.Result) (found bool) {
	walk("", v, func(field string, v gjson.Result) bool {
		exempts := containsAny(strings.ToLower(field), "exclu", "exempt", "ignor")
		named := holdsNamespace(field) && c.names.own.Has(v.Str) || c.names.own.Has(accountNamespace(v.Str))
		found = found || named && !exempts
		return !found && !exempts
	})
	return found
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// isCandidate reports whether the slice would use o if it could, or does so
// without naming it. Such objects explain why a pod or a claim is waiting.
func (c *choice) isCandidate(o snapshot.Object) bool {
	switch o.GroupKind() {
	case snapshot.NodeKind:
		return c.lacksAny(snapshot.NodeKind, c.uses.pendingOn)
	case snapshot.StorageClassKind:
		return c.lacksAny(snapshot.StorageClassKind, c.uses.pendingClasses)
	case snapshot.PVKind:
		return !o.Get("spec.claimRef.name").Exists() && c.uses.pendingClasses.Has(o.Get("spec.storageClassName").Str)
	case snapshot.IngressClassKind:
		isDefault := o.Get(`metadata.annotations.ingressclass\.kubernetes\.io/is-default-class`).Str == "true"
		return c.uses.classlessIngress && isDefault
	case snapshot.ClusterRoleBindingKind:
		return slices.ContainsFunc(o.Get("subjects").Array(), isEveryAccount)
	}
	return false
}

func (c *choice) lacksAny(kind schema.GroupKind, names sets.Set[string]) bool {
	for name := range names {
		if _, held := c.held[key{kind: kind, name: name}]; !held {
			return true
		}
	}
	return false
}

func isEveryAccount(subject gjson.Result) bool {
	name := subject.Get("name").Str
	return name == "system:serviceaccounts" || name == "system:authenticated"
}

// isAttached reports whether o describes or serves something that is kept.
func (c *choice) isAttached(o snapshot.Object) bool {
	hasNode := func(name string) bool { return c.keptNames.Has(referenceTo(snapshot.NodeKind, name)) }
	switch o.GroupKind() {
	case snapshot.CSINodeKind, snapshot.NodeMetricsKind:
		return hasNode(o.Name)
	case snapshot.ResourceSliceKind:
		return c.uses.kinds.Has(snapshot.ResourceClaimKind) && hasNode(o.Get("spec.nodeName").Str)
	case snapshot.VolumeAttachmentKind:
		volume := key{kind: snapshot.PVKind, name: o.Get("spec.source.persistentVolumeName").Str}
		used := c.kept.Has(volume) || c.uses.references.Has(referenceTo(snapshot.PVKind, volume.name))
		return used && !c.names.isOther(ownerNamespace(c.held[volume]))
	case snapshot.CRDKind:
		return c.usesKind(definedBy(o))
	case snapshot.APIServiceKind:
		_, group, _ := strings.Cut(o.Name, ".")
		// Any API that does not answer holds up the deletion of a namespace.
		unavailable := o.Conditions().Get("Available").IsFalse()
		return c.usesGroup(group) || c.uses.kinds.Has(snapshot.HPAKind) && slices.Contains(metricsGroups, group) ||
			c.terminating && unavailable
	case snapshot.EventKind:
		return o.Namespace != "" && c.hasSubjectOf(o)
	}
	return false
}

func (c *choice) hasSubjectOf(event snapshot.Object) bool {
	about := eventSubject(event)
	subject := reference{strings.ToLower(about.Get("kind").Str), about.Get("name").Str}
	t, builtin := builtinTypes()[subject.kind]
	if namespace := about.Get("namespace").Str; namespace != "" && (t.Namespaced || !builtin) {
		return c.names.own.Has(namespace)
	}
	return c.keptNames.Has(subject)
}

// usesKind reports whether the slice holds objects of a kind, or refers to any.
func (c *choice) usesKind(kind schema.GroupKind) bool {
	if c.uses.kinds.Has(kind) {
		return true
	}
	name := strings.ToLower(kind.Kind)
	_, builtin := builtinTypes()[name] // A reference to a Service is none to Knative's.
	return c.uses.namedKinds.Has(name) && !builtin && !c.names.mentions(kind.Group)
}

func (c *choice) usesGroup(group string) bool {
	for kind := range c.uses.kinds {
		if kind.Group == group {
			return true
		}
	}
	return false
}
