package slice

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
)

// A reference may name a cluster-scoped object. Few references give a group, so
// the kind, in lower case, has to do.
type reference struct{ kind, name string }

func referenceTo(kind schema.GroupKind, name string) reference {
	return reference{strings.ToLower(kind.Kind), name}
}

// kindOfField lists the fields, and the last parts of annotations, that are not
// named after the kind that they refer to. All are in lower case, and letters only.
var kindOfField = map[string]string{
	"attacher":           "csidriver",
	"driver":             "csidriver",
	"provisioner":        "csidriver",
	"storageprovisioner": "csidriver",
	"volumename":         "persistentvolume",
	"nominatednodename":  "node",
	"selectednode":       "node",
	"psp":                "podsecuritypolicy",
	"scc":                "securitycontextconstraints",
}

var punctuation = strings.NewReplacer("-", "", ".", "", "_", "")

// referenceIn recognises the ways in which Kubernetes and its extensions refer
// to an object: {kind, name}, "compositionRef": {name}, "storageClassName", and
// "cert-manager.io/cluster-issuer". It need not be right, since a reference
// counts only if there is such an object.
func referenceIn(field string, v gjson.Result) (reference, bool) {
	if v.IsObject() {
		stem, isRef := strings.CutSuffix(strings.TrimSuffix(field, "s"), "Ref")
		if !isRef {
			stem = ""
		}
		r := reference{strings.ToLower(cmp.Or(v.Get("kind").Str, stem)), ""}
		if r.kind != "" {
			r.name = v.Get("name").Str
		}
		return r, r.name != ""
	}
	if v.Str == "" || len(v.Str) > 253 {
		return reference{}, false
	}
	slash := strings.LastIndexByte(field, '/')
	word := strings.ToLower(punctuation.Replace(field[slash+1:]))
	if kind, listed := kindOfField[word]; listed {
		return reference{kind, v.Str}, true
	}
	kind, named := strings.CutSuffix(word, "name")
	return reference{kind, v.Str}, kind != "" && (named || slash >= 0 || strings.HasSuffix(kind, "class"))
}

// uses sums up what the objects of the slice's namespaces need of the cluster.
type uses struct {
	references sets.Set[reference]
	// kinds are those of the objects, and namedKinds those that they refer to
	// beyond doubt, in lower case.
	kinds      sets.Set[schema.GroupKind]
	namedKinds sets.Set[string]
	// pendingOn holds the nodes of pending pods: "" for one that has none yet.
	pendingOn sets.Set[string]
	// pendingClasses holds the classes of pending claims: "" for one that has none.
	pendingClasses   sets.Set[string]
	classlessIngress bool
}

func newUses() *uses {
	return &uses{
		references: sets.New[reference](), kinds: sets.New[schema.GroupKind](), namedKinds: sets.New[string](),
		pendingOn: sets.New[string](), pendingClasses: sets.New[string](),
	}
}

func (u *uses) add(o snapshot.Object) {
	kind := o.GroupKind()
	u.kinds.Insert(kind)
	walk("", o.Value(), func(field string, v gjson.Result) bool {
		if r, found := referenceIn(field, v); found && !u.references.Has(r) {
			r = reference{strings.Clone(r.kind), strings.Clone(r.name)}
			u.references.Insert(r)
			if v.IsObject() {
				u.namedKinds.Insert(r.kind)
			}
		}
		return field != "data" && field != "binaryData"
	})
	switch kind {
	case snapshot.PodKind:
		if phase := o.Get("status.phase").Str; phase == "Pending" || phase == "" {
			u.pendingOn.Insert(o.Get("spec.nodeName").Str)
		}
	case snapshot.PVCKind:
		if o.Get("status.phase").Str != "Bound" && o.Get("spec.volumeName").Str == "" {
			u.pendingClasses.Insert(o.Get("spec.storageClassName").Str)
		}
	case snapshot.IngressKind:
		u.classlessIngress = u.classlessIngress || o.Get("spec.ingressClassName").Str == ""
	case snapshot.HPAKind:
		for _, group := range metricsGroups {
			u.references.Insert(referenceTo(snapshot.APIServiceKind, "v1beta1."+group))
		}
	}
}

// metricsGroups are the APIs that an autoscaler may ask.
var metricsGroups = []string{"metrics.k8s.io", "custom.metrics.k8s.io", "external.metrics.k8s.io"}
