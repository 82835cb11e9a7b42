package bundle

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	utilversion "k8s.io/apimachinery/pkg/util/version"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A found is an object, with what was costly to find out about it.
type found struct {
	snapshot.Object
	// isTwin says that it is from the older of two groups that serve its kind.
	isTwin bool
	// defines is set for a CRD.
	defines catalog.Type
}

// examine may run on any core.
func (r *reading) examine(o snapshot.Object, verbatim bool) found {
	f := found{Object: o}
	if verbatim {
		return f
	}
	kind := o.GroupKind()
	f.isTwin = kindOf(o).Group != kind.Group
	switch {
	case kind == snapshot.EventKind && f.isTwin:
		f.Object = asCoreEvent(o)
	case kind == snapshot.CRDKind:
		f.defines, _ = catalog.FromCRD(o)
	}
	r.clock.observe(f.Object)
	return f
}

// facts is what the objects tell about the source as a whole.
type facts struct {
	kinds map[schema.GroupKind]*snapshot.KindCount
	// namespaces maps each that occurs anywhere to whether its object does.
	namespaces map[string]bool
	defined    []catalog.Type
	clusterID  string
	kubelet    *utilversion.Version
	// previousNamed holds the containers whose own names end in "-previous".
	previousNamed map[snapshot.Log]bool
	// stampedLogs and plainLogs count logs by whether their lines begin with a time.
	stampedLogs, plainLogs int

	// masked holds the UID of the first object with each masked name.
	masked map[snapshot.Ref]string
	// loneTwins holds the keys of the objects that only an old group had.
	loneTwins map[uint64]bool
}

func newFacts() facts {
	return facts{
		kinds: map[schema.GroupKind]*snapshot.KindCount{}, namespaces: map[string]bool{},
		previousNamed: map[snapshot.Log]bool{}, masked: map[snapshot.Ref]string{}, loneTwins: map[uint64]bool{},
	}
}

func (f *facts) add(o found) {
	kind := o.GroupKind()
	count := f.kinds[kind]
	if count == nil {
		count = &snapshot.KindCount{Group: kind.Group, Version: kindOf(o.Object).Version, Kind: kind.Kind}
		f.kinds[kind] = count
	}
	count.Count++
	if o.Namespace != "" {
		count.Namespaced = true
		if _, seen := f.namespaces[o.Namespace]; !seen {
			f.namespaces[o.Namespace] = false
		}
	}
	switch kind {
	case snapshot.NamespaceKind:
		f.namespaces[o.Name] = true
		if o.Name == "kube-system" {
			f.clusterID = o.Get("metadata.uid").Str
		}
	case snapshot.CRDKind:
		if o.defines.Kind != "" {
			f.defined = append(f.defined, o.defines)
		}
	case snapshot.NodeKind:
		if v, err := utilversion.ParseSemantic(o.Get("status.nodeInfo.kubeletVersion").Str); err == nil && (f.kubelet == nil || f.kubelet.LessThan(v)) {
			f.kubelet = v
		}
	case snapshot.PodKind:
		f.addContainers(o.Object)
	}
}

func (f *facts) addContainers(pod snapshot.Object) {
	if !bytes.Contains(pod.JSON, []byte(previousSuffix+`"`)) {
		return
	}
	for _, list := range []string{"containers", "initContainers", "ephemeralContainers"} {
		for _, name := range pod.Get("spec." + list + ".#.name").Array() {
			if strings.HasSuffix(name.Str, previousSuffix) {
				f.previousNamed[snapshot.Log{Namespace: pod.Namespace, Pod: pod.Name, Container: name.Str}] = true
			}
		}
	}
}

// seenNamespaces returns, sorted, the namespaces that occur anywhere.
func (f *facts) seenNamespaces() []string { return slices.Sorted(maps.Keys(f.namespaces)) }
