package bundle

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/catalog"
)

// troubleshoot is the support bundle of troubleshoot.sh.
type troubleshoot struct{}

const (
	troubleshootDir = "cluster-resources"
	errorsSuffix    = "-errors.json"
	previousSuffix  = "-previous"
)

// troubleshootNames has the names that are not a plural with hyphens put in.
var troubleshootNames = map[string]string{
	"ingress": "ingresses", "networkpolicy": "networkpolicies", "pdb": "poddisruptionbudgets",
	"pvcs": "persistentvolumeclaims", "pvs": "persistentvolumes", "resourcequota": "resourcequotas", "storage": "storageclasses",
	// For nearly three years, this was the name of the folder of ReplicaSets.
	"statefulsetserrors.json": "replicasets",
}

func troubleshootType(name string) catalog.Type {
	name = strings.ToLower(strings.ReplaceAll(name, "-", ""))
	if plural, odd := troubleshootNames[name]; odd {
		name = plural
	}
	return builtin().byPlural[name]
}

func (troubleshoot) name() string { return "troubleshoot" }

func (troubleshoot) marks(dir *folder, p parts) bool {
	switch {
	case p.is("version.yaml"):
		return strings.Contains(dir.head(p.base()), "apiVersion: troubleshoot.sh/")
	case p.is(troubleshootDir, "*.json"):
		return troubleshootType(strings.TrimSuffix(p.stem(), "-errors")).Kind != ""
	case p.is(troubleshootDir, "*", "*.json"):
		return troubleshootType(p[1]).Kind != ""
	}
	return p.under(troubleshootDir, "custom-resources", "*") || p.under(troubleshootDir, "pods", "logs", "*")
}

// A troubleshootRoot is what the files of one bundle show together.
type troubleshootRoot struct {
	*folder
	// namespaces are those that were collected; those forbidden leave no trace.
	namespaces map[string]bool
	// customFailed says that custom resources were lost, and not which.
	hasCustom, customFailed bool
}

func (troubleshoot) plan(p *plan, dir *folder) error {
	root := &troubleshootRoot{folder: dir, namespaces: map[string]bool{}}
	for at, f := range root.all() {
		switch {
		case at.is("cluster-info", "cluster_version.json"):
			p.document(f, func(r *reading, doc gjson.Result) {
				r.setVersion(doc.Get("info"))
				r.assumeVersion(doc.Get("string").Str)
			})
		case at.is(troubleshootDir, "pods", "logs", "*", "*", "*.log"):
			planTroubleshootLog(p, f, snapshot.Log{Namespace: at[3], Pod: at[4], Container: at.stem()})
		case at.under(troubleshootDir, "custom-resources", "*"):
			root.planCustom(p, f, at[2:])
		case at.under(troubleshootDir, "*"):
			root.planBuiltin(p, f, at[1:])
		case at.is("skipped-collectors.json"), at.is("collector-errors", "*"), at.is("*", "errors.json"), at.base() == "error.txt":
			planCollectorErrors(p, f)
		}
	}
	p.then(root.conclude)
	return nil
}

func (root *troubleshootRoot) planBuiltin(p *plan, f *archive.File, at parts) {
	switch {
	case at.is("groups.json"):
		p.settings(f, func(r *reading, doc gjson.Result) { r.discovery.Groups = *decodeAs[[]*metav1.APIGroup](doc) })
	case at.is("resources.json"):
		p.settings(f, func(r *reading, doc gjson.Result) { r.discovery.Resources = *decodeAs[[]*metav1.APIResourceList](doc) })
	case at.is("*" + errorsSuffix):
		planListErrors(p, f, troubleshootType(strings.TrimSuffix(at.base(), errorsSuffix)))
	case at.is("namespaces.json"):
		p.objects(f, objectFile{typ: troubleshootType("namespaces"), cover: coverTroubleshootNamespaces})
	case at.is("*.json"):
		planTroubleshootList(p, f, at.stem(), "")
	case at.is("*", "*.json") && !slices.Contains([]string{"auth-cani-list", "image-pull-secrets"}, at[0]):
		root.namespaces[at.stem()] = true
		planTroubleshootList(p, f, at[0], at.stem())
	}
}

// planTroubleshootList also reads lists under names that a later collector may
// add. Files there that hold none, such as license.json, are passed over.
func planTroubleshootList(p *plan, f *archive.File, name, namespace string) {
	t := troubleshootType(name)
	as := listOf(t, namespace)
	if cover := as.cover; t.Kind == "" {
		as.incidental, as.cover = true, func(r *reading, c *contents) {
			if len(c.lists) > 0 {
				cover(r, c)
			}
		}
	}
	p.objects(f, as)
}

// coverTroubleshootNamespaces knows that a collector which was given namespaces
// writes just those, and in another shape.
func coverTroubleshootNamespaces(r *reading, c *contents) {
	v := r.listVerdict(c)
	if v.state == snapshot.Filtered || v.state == snapshot.Complete && c.lists[0].Bare {
		v = filtered("the collector was given its namespaces")
	}
	r.cover(troubleshootType("namespaces"), "", v)
}

func (root *troubleshootRoot) planCustom(p *plan, f *archive.File, at parts) {
	root.hasCustom = true
	// The YAML is a second copy, and one that escaped the collector's redaction.
	asJSON := root.file(troubleshootDir + "/custom-resources/" + strings.TrimSuffix(strings.Join(at, "/"), ".yaml") + ".json")
	switch {
	case !isDataName(f.Name) || asJSON != nil:
	case at.is("*" + errorsSuffix):
		p.document(f, func(r *reading, doc gjson.Result) { root.addCustomErrors(r, f.Name, doc) })
	case len(at) == 1:
		p.objects(f, listOf(builtin().named(at.stem()), ""))
	case len(at) == 2:
		p.objects(f, listOf(builtin().named(at[0]), at.stem()))
	}
}

func (root *troubleshootRoot) addCustomErrors(r *reading, file string, doc gjson.Result) {
	root.customFailed = root.customFailed || !doc.Exists()
	for key, message := range doc.ForEach {
		if strings.Contains(key.Str, ".") {
			r.listFailed(file, 0, r.types.named(key.Str), "", message.String())
		} else if message.Type != gjson.Null {
			root.customFailed = true
			r.collectorFailed(file, 0, message.String())
		}
	}
}

// planListErrors reads an array of messages, or a map of them by namespace.
func planListErrors(p *plan, f *archive.File, t catalog.Type) {
	if t.Kind == "" {
		planCollectorErrors(p, f)
		return
	}
	p.document(f, func(r *reading, doc gjson.Result) {
		for key, message := range doc.ForEach {
			namespace := key.Str
			if !t.Namespaced {
				namespace = ""
			}
			if message.Type != gjson.Null {
				r.listFailed(f.Name, 0, t, namespace, message.String())
			}
		}
	})
}

func planCollectorErrors(p *plan, f *archive.File) {
	p.text(f, func(r *reading, text string) {
		if text = strings.TrimSpace(text); !slices.Contains([]string{"", "null", "[]", "{}"}, text) {
			r.collectorFailed(f.Name, 0, text)
		}
	})
}

func planTroubleshootLog(p *plan, f *archive.File, log snapshot.Log) {
	if container, failed := strings.CutSuffix(log.Container, "-logs-errors"); failed {
		log.Container = container
		p.text(f, func(r *reading, text string) { r.logFailed(f.Name, 0, log, text) })
		return
	}
	container, mayBePrevious := strings.CutSuffix(log.Container, previousSuffix)
	if !mayBePrevious {
		p.log(f, log)
		return
	}
	// Only the pod can tell whether the suffix is part of a container's name.
	p.add(afterObjects, f, func(r *reading) error {
		if r.facts.previousNamed[log] {
			return r.readLog(f, log)
		}
		return r.readLog(f, snapshot.Log{Namespace: log.Namespace, Pod: log.Pod, Container: container, Previous: true})
	})
}

func (root *troubleshootRoot) conclude(r *reading) {
	// Custom resources get no file where there are none.
	if root.hasCustom && !root.customFailed {
		for _, t := range r.facts.defined {
			r.implyIn(t, slices.Sorted(maps.Keys(root.namespaces)), complete)
		}
	}
	r.clock.recordPacked(root.members, false)
	detectTimestamps(r)
}
