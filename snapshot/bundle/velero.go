package bundle

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/catalog"
)

// velero is the tarball of a Velero backup, alone or in its folder in the bucket.
type velero struct{}

const veleroBackupFile = "velero-backup.json"

func (velero) name() string { return "velero" }

func (velero) marks(_ *folder, p parts) bool {
	_, ok := parseVeleroPath(p)
	return ok
}

type veleroObject struct{ resource, namespace, name string }

type veleroCopy struct {
	veleroObject
	// rank is highest for the copy in the version that the server prefers.
	rank int
}

func parseVeleroPath(p parts) (c veleroCopy, ok bool) {
	if !p.under("resources", "*", "*", "*") || !strings.HasSuffix(p.base(), ".json") {
		return c, false
	}
	c.resource, c.name, c.rank, p = p[1], p.base(), 1, p[2:]
	if strings.HasSuffix(p[0], "-preferredversion") {
		c.rank, p = 2, p[1:]
	} else if isVersion(p[0]) {
		c.rank, p = 0, p[1:]
	}
	if p.is("namespaces", "*", "*") {
		c.namespace = p[1]
	}
	return c, c.namespace != "" || p.is("cluster", "*")
}

func (velero) plan(p *plan, root *folder) error {
	type choice struct {
		file *archive.File
		rank int
	}
	best := map[veleroObject]choice{}
	for at, f := range root.all() {
		if c, ok := parseVeleroPath(at); ok && (best[c.veleroObject].file == nil || c.rank > best[c.veleroObject].rank) {
			best[c.veleroObject] = choice{f, c.rank}
		}
	}
	var folders resourceFolders
	for at, f := range root.all() {
		if c, ok := parseVeleroPath(at); ok && best[c.veleroObject].file == f {
			plural, group, _ := strings.Cut(c.resource, ".")
			t := typeAt(group, "", plural)
			folders.add(t, c.namespace)
			p.objects(f, objectOf(t, c.namespace))
		}
	}
	var backup veleroBackup
	backup.plan(p, root)
	p.then(func(r *reading) {
		backup.cover(r, folders.all)
		r.clock.recordPacked(root.members, true)
	})
	return nil
}

// A veleroBackup is the Backup object, which alone tells what was asked for.
type veleroBackup struct{ gjson.Result }

// plan looks beside the tarball, and within in case it was unpacked in place.
func (b *veleroBackup) plan(p *plan, root *folder) {
	f := root.file(veleroBackupFile)
	if f == nil {
		f = root.file("../" + veleroBackupFile)
	}
	if f == nil {
		return
	}
	for _, side := range root.files {
		if path.Dir(side.Name) == path.Dir(f.Name) {
			p.skip(side)
		}
	}
	p.document(f, func(r *reading, doc gjson.Result) {
		b.Result = doc
		r.assumeVersion(doc.Get(`metadata.annotations.velero\.io/source-cluster-k8s-gitversion`).Str)
		r.clock.record(parseTime(doc.Get("status.startTimestamp").Str))
		r.clock.record(parseTime(doc.Get("status.completionTimestamp").Str))
		if count := doc.Get("status.errors").Int(); count > 0 {
			r.remark(f.Name, 0, fmt.Sprintf("the backup met %d errors; its results file lists them", count))
		}
	})
}

// restricts reports whether any of the fields of the spec leaves something out.
func (b *veleroBackup) restricts(fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool {
		value := b.Get("spec." + field)
		if value.IsObject() {
			return len(value.Map()) > 0
		}
		names := value.Array()
		return len(names) > 0 && (strings.HasPrefix(field, "excluded") || names[0].Str != "*")
	})
}

func (b *veleroBackup) verdict() verdict {
	switch {
	case !b.Exists():
		return filtered("a Velero backup can be narrowed by labels, and " + veleroBackupFile + " is not here to tell")
	case b.restricts("labelSelector", "orLabelSelectors"):
		return filtered("the backup was narrowed by labels")
	case b.Get("status.phase").Str != "Completed":
		return verdict{state: snapshot.Failed, reason: "the backup did not complete"}
	}
	return complete
}

func (b *veleroBackup) cover(r *reading, folders []resourceFolder) {
	v := b.verdict()
	someNamespaces := b.restricts("includedNamespaces", "excludedNamespaces")
	someResources := b.restricts("includedResources", "includedNamespaceScopedResources", "includedClusterScopedResources")
	// With namespaces or resources picked, others come along only as they are needed.
	wanted := func(t catalog.Type) bool {
		clusterToo := b.Get("spec.includeClusterResources")
		return (t.Namespaced || clusterToo.Bool() || !clusterToo.Exists() && !someNamespaces) &&
			(t.Kind != "Namespace" || !someNamespaces) && !b.names(r, t, "excluded") && (!someResources || b.names(r, t, "included"))
	}
	for _, f := range folders {
		if t := f.typ(r); v == complete && !wanted(t) {
			r.imply(t, f.namespace, filtered("the backup holds only those that other objects need"))
		} else {
			r.imply(t, f.namespace, v)
		}
	}
	if v != complete {
		return
	}
	// No folder is made for a resource that has no objects.
	for _, t := range r.types.all {
		if wanted(t) && t.Group != "metrics.k8s.io" && t.Kind != "ComponentStatus" {
			r.implyIn(t, b.namespaces(r), complete)
		}
	}
}

// namespaces leaves out those that are seen only because of such needs.
func (b *veleroBackup) namespaces(r *reading) []string {
	matches := func(field, namespace string) bool {
		return slices.ContainsFunc(b.Get("spec."+field).Array(), func(pattern gjson.Result) bool {
			matched, _ := path.Match(pattern.Str, namespace)
			return matched
		})
	}
	return slices.DeleteFunc(r.facts.seenNamespaces(), func(namespace string) bool {
		return b.restricts("includedNamespaces") && !matches("includedNamespaces", namespace) || matches("excludedNamespaces", namespace)
	})
}

// names reports whether the included or the excluded resources have t.
func (b *veleroBackup) names(r *reading, t catalog.Type, which string) bool {
	scope := "ClusterScoped"
	if t.Namespaced {
		scope = "NamespaceScoped"
	}
	for _, name := range slices.Concat(b.Get("spec."+which+"Resources").Array(), b.Get("spec."+which+scope+"Resources").Array()) {
		if types, _ := r.types.all.Resolve(name.Str); name.Str == "*" || types.Has(t) {
			return true
		}
	}
	return false
}
