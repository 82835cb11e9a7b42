package format

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/coverage"
	"cmt/snapshot/bundle/internal/ingest"
	"cmt/snapshot/bundle/internal/layout"
	"cmt/snapshot/catalog"
	"cmt/snapshot/helm"
)

// troubleshoot is the support bundle of troubleshoot.sh.
type troubleshoot struct{}

const (
	troubleshootDir = "cluster-resources"
	errorsSuffix    = "-errors.json"
)

// troubleshootNames has the names that are not a plural with hyphens put in.
var troubleshootNames = map[string]string{
	"ingress": "ingresses", "networkpolicy": "networkpolicies", "pdb": "poddisruptionbudgets",
	"pvcs": "persistentvolumeclaims", "pvs": "persistentvolumes", "resourcequota": "resourcequotas",
	"storage": "storageclasses",
	// For nearly three years, this was the name of the folder of ReplicaSets.
	"statefulsetserrors.json": "replicasets",
}

func troubleshootType(name string) catalog.Type {
	name = strings.ToLower(strings.ReplaceAll(name, "-", ""))
	if plural, odd := troubleshootNames[name]; odd {
		name = plural
	}
	return apitypes.Builtin().ByPlural[name]
}

func (troubleshoot) name() string { return "troubleshoot" }

func (troubleshoot) marks(dir *layout.Folder, p layout.Path) bool {
	switch {
	case p.Is("version.yaml"):
		return strings.Contains(dir.Head(p.Base()), "apiVersion: troubleshoot.sh/")
	case p.Is(troubleshootDir, "*.json"):
		return troubleshootType(strings.TrimSuffix(p.Stem(), "-errors")).Kind != ""
	case p.Is(troubleshootDir, "*", "*.json"):
		return troubleshootType(p[1]).Kind != ""
	}
	return p.Under(troubleshootDir, "custom-resources", "*") || p.Under(troubleshootDir, "pods", "logs", "*")
}

// A troubleshootRoot is what the files of one bundle show together.
type troubleshootRoot struct {
	*layout.Folder
	// namespaces are those that were collected; those forbidden leave no trace.
	namespaces map[string]bool
	// customFailed says that custom resources were lost, and not which.
	hasCustom, customFailed bool
}

func (troubleshoot) plan(p *ingest.Plan, dir *layout.Folder) error {
	root := &troubleshootRoot{Folder: dir, namespaces: map[string]bool{}}
	for at, f := range root.All() {
		switch {
		case at.Is("cluster-info", "cluster_version.json"):
			p.Document(f, func(r *ingest.Reading, doc gjson.Result) {
				r.SetVersion(doc.Get("info"))
				r.AssumeVersion(doc.Get("string").Str)
			})
		case at.Is(troubleshootDir, "pods", "logs", "*", "*", "*.log"):
			planTroubleshootLog(p, f, snapshot.Log{Namespace: at[3], Pod: at[4], Container: at.Stem()})
		case at.Under(troubleshootDir, "custom-resources", "*"):
			root.planCustom(p, f, at[2:])
		case at.Under(troubleshootDir, "*"):
			root.planBuiltin(p, f, at[1:])
		case at.Is("skipped-collectors.json"), at.Is("collector-errors", "*"), at.Is("*", "errors.json"),
			at.Base() == "error.txt":
			planCollectorErrors(p, f)
		case at.Is("helm", "*.json"), at.Is("helm", "*", "*.json"):
			p.Excerpt(f, helm.CollectedFields)
		}
	}
	p.Then(root.conclude)
	return nil
}

func (root *troubleshootRoot) planBuiltin(p *ingest.Plan, f *archive.File, at layout.Path) {
	switch {
	case at.Is("groups.json"):
		p.Settings(f, func(r *ingest.Reading, doc gjson.Result) {
			r.Discovery.Groups = *ingest.DecodeAs[[]*metav1.APIGroup](doc)
		})
	case at.Is("resources.json"):
		p.Settings(f, func(r *ingest.Reading, doc gjson.Result) {
			r.Discovery.Resources = *ingest.DecodeAs[[]*metav1.APIResourceList](doc)
		})
	case at.Is("*" + errorsSuffix):
		planListErrors(p, f, troubleshootType(strings.TrimSuffix(at.Base(), errorsSuffix)))
	case at.Is("namespaces.json"):
		p.Objects(f, ingest.ObjectFile{Type: troubleshootType("namespaces"), Cover: coverTroubleshootNamespaces})
	case at.Is("*.json"):
		planTroubleshootList(p, f, at.Stem(), "")
	case at.Under("auth-cani-list"), at.Under("image-pull-secrets"):
		p.Leave(f, ingest.Hint{})
	case at.Is("*", "*.json"):
		root.namespaces[at.Stem()] = true
		planTroubleshootList(p, f, at[0], at.Stem())
	}
}

// planTroubleshootList also reads lists under names that a later collector may
// add. Files there that hold none, such as license.json, are passed over.
func planTroubleshootList(p *ingest.Plan, f *archive.File, name, namespace string) {
	t := troubleshootType(name)
	as := ingest.ListOf(t, namespace)
	if cover := as.Cover; t.Kind == "" {
		as.Incidental, as.Cover = true, func(r *ingest.Reading, c *ingest.Contents) {
			if len(c.Lists) > 0 {
				cover(r, c)
			}
		}
	}
	p.Objects(f, as)
}

// coverTroubleshootNamespaces knows that a collector which was given namespaces
// writes just those, and in another shape.
func coverTroubleshootNamespaces(r *ingest.Reading, c *ingest.Contents) {
	v := r.ListVerdict(c)
	if v.State == snapshot.Filtered || v.State == snapshot.Complete && c.Lists[0].Bare {
		v = coverage.Filtered("the collector was given its namespaces")
	}
	r.Cover(troubleshootType("namespaces"), "", v)
}

func (root *troubleshootRoot) planCustom(p *ingest.Plan, f *archive.File, at layout.Path) {
	root.hasCustom = true
	// The YAML is a second copy, and one that escaped the collector's redaction.
	stem := strings.TrimSuffix(strings.Join(at, "/"), ".yaml")
	asJSON := root.File(troubleshootDir + "/custom-resources/" + stem + ".json")
	switch {
	case !layout.IsDataName(f.Name):
	case asJSON != nil:
		p.Skip(f, ingest.Redundant(ingest.ReasonCopy))
	case at.Is("*" + errorsSuffix):
		p.Document(f, func(r *ingest.Reading, doc gjson.Result) { root.addCustomErrors(r, f.Name, doc) })
	case len(at) == 1:
		p.Objects(f, ingest.ListOf(apitypes.Builtin().Named(at.Stem()), ""))
	case len(at) == 2:
		p.Objects(f, ingest.ListOf(apitypes.Builtin().Named(at[0]), at.Stem()))
	}
}

func (root *troubleshootRoot) addCustomErrors(r *ingest.Reading, file string, doc gjson.Result) {
	root.customFailed = root.customFailed || !doc.Exists()
	for key, message := range doc.ForEach {
		if strings.Contains(key.Str, ".") {
			r.ListFailed(file, 0, r.Types.Named(key.Str), "", message.String())
		} else if message.Type != gjson.Null {
			root.customFailed = true
			r.CollectorFailed(file, 0, message.String())
		}
	}
}

// planListErrors reads an array of messages, or a map of them by namespace.
func planListErrors(p *ingest.Plan, f *archive.File, t catalog.Type) {
	if t.Kind == "" {
		planCollectorErrors(p, f)
		return
	}
	p.Document(f, func(r *ingest.Reading, doc gjson.Result) {
		for key, message := range doc.ForEach {
			namespace := key.Str
			if !t.Namespaced {
				namespace = ""
			}
			if message.Type != gjson.Null {
				r.ListFailed(f.Name, 0, t, namespace, message.String())
			}
		}
	})
}

func planCollectorErrors(p *ingest.Plan, f *archive.File) {
	p.Text(f, func(r *ingest.Reading, text string) {
		if text = strings.TrimSpace(text); !slices.Contains([]string{"", "null", "[]", "{}"}, text) {
			r.CollectorFailed(f.Name, 0, text)
		}
	})
}

func planTroubleshootLog(p *ingest.Plan, f *archive.File, log snapshot.Log) {
	if container, failed := strings.CutSuffix(log.Container, "-logs-errors"); failed {
		log.Container = container
		p.Text(f, func(r *ingest.Reading, text string) { r.LogFailed(f.Name, 0, log, text) })
		return
	}
	container, mayBePrevious := strings.CutSuffix(log.Container, "-previous")
	if !mayBePrevious {
		p.Log(f, log)
		return
	}
	// Only the pod can tell whether the suffix is part of a container's name.
	p.Add(ingest.AfterObjects, f, func(r *ingest.Reading) error {
		if r.Facts.Pods.HasContainer(log) {
			return r.ReadLog(f, log)
		}
		return r.ReadLog(f, snapshot.Log{Namespace: log.Namespace, Pod: log.Pod, Container: container, Previous: true})
	})
}

func (root *troubleshootRoot) conclude(r *ingest.Reading) {
	// Custom resources get no file where there are none.
	if root.hasCustom && !root.customFailed {
		for _, t := range r.Facts.Defined {
			r.ImplyIn(t, slices.Sorted(maps.Keys(root.namespaces)), coverage.Complete)
		}
	}
	r.Clock.RecordPacked(root.Members, false)
}
