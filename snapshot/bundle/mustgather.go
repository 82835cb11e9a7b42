package bundle

import (
	"slices"
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
)

// mustGather is what `oc adm must-gather` and `oc adm inspect` write.
type mustGather struct{}

const clusterScopedDir = "cluster-scoped-resources"

// gatheredWhole lists what OpenShift's own gather image collects in full,
// though into one file for each object. Other such files are just the objects
// that an operator names as related to it.
var gatheredWhole = []string{
	"certificatesigningrequests.certificates.k8s.io", "clusteroperators.config.openshift.io", "nodes", "persistentvolumes",
	"csidrivers.storage.k8s.io", "csinodes.storage.k8s.io", "storageclasses.storage.k8s.io", "volumeattachments.storage.k8s.io",
}

func (mustGather) name() string { return "must-gather" }

// marks asks for more than namespaces/NAME/NAME.yaml, which repositories of
// manifests have too.
func (mustGather) marks(dir *folder, p parts) bool {
	switch {
	case p.under(clusterScopedDir, "*", "*"), p.is("namespaces", "*", "pods", "*", "*", "*", "logs", "*.log"):
		return true
	case p.is("namespaces", "*", "*", "*.yaml") && typeAt(p[2], "", p.stem()).Kind != "":
		return true
	case p.is("namespaces", "*", "pods", "*", "*.yaml"):
		return p[3] == p.stem()
	}
	return p.under("namespaces", "*", "*") && dir.file("timestamp") != nil
}

func (mustGather) plan(p *plan, root *folder) error {
	var folders resourceFolders
	for at, f := range root.all() {
		switch {
		case at.is("namespaces", "*", "pods", "*", "*", "*", "logs", "*.log"):
			planGatheredLog(p, root, f, at)
		case at.is("aggregated-discovery-api.yaml"), at.is("aggregated-discovery-apis.yaml"):
			p.settings(f, addAggregatedDiscovery)
		case strings.HasSuffix(f.Name, ".stderr") && f.Size > 0:
			p.text(f, func(r *reading, text string) { r.scanErrorLog(f.Name, text) })
		case !isDataName(f.Name):
		case at.under(clusterScopedDir, "*"):
			planGathered(p, f, at[1:], "", &folders)
		case at.under("namespaces", "*", "*"):
			planGathered(p, f, at[2:], at[1], &folders)
		}
	}
	planGatherNotes(p, root)
	official := strings.Contains(root.head("version"), "openshift/must-gather")
	p.then(func(r *reading) {
		for _, f := range folders.all {
			v := filtered("only objects that were named, or related to those, were gathered")
			if official && f.namespace == "" && slices.Contains(gatheredWhole, f.resource.String()) {
				v = complete
			}
			r.imply(f.typ(r), f.namespace, v)
		}
		versionFromNodes(r)
		timestampedLogs(r)
	})
	return nil
}

// planGathered takes the path from the folder of a namespace or of the cluster.
func planGathered(p *plan, f *archive.File, at parts, namespace string, folders *resourceFolders) {
	switch {
	case len(at) == 1 && at.stem() == namespace:
		folders.add(builtin().named("namespaces"), "")
		p.objects(f, objectOf(builtin().named("namespaces"), ""))
	case at.is("pods", "*", "*") && at[1] == at.stem():
		// A second copy, whose loss matters only if the list is not there.
		p.objects(f, objectFile{typ: builtin().named("pods")})
		folders.add(builtin().named("pods"), namespace)
	case len(at) == 2 && strings.HasSuffix(at[1], ".yaml") && isGroupFolder(at[0]):
		p.objects(f, listOf(typeAt(at[0], "", at.stem()), namespace))
	case len(at) == 3 && isGroupFolder(at[0]):
		t := typeAt(at[0], "", at[1])
		folders.add(t, namespace)
		p.objects(f, objectOf(t, namespace))
	default: // the images of other products add files of their own
		p.objects(f, objectFile{incidental: true})
	}
}

func isGroupFolder(name string) bool {
	return strings.Contains(name, ".") || slices.Contains([]string{"core", "apps", "autoscaling", "batch", "extensions", "policy"}, name)
}

// planGatheredLog knows that the file is made before the log is asked for, and
// that a failure is tried again into a second file.
func planGatheredLog(p *plan, root *folder, f *archive.File, at parts) {
	run, retry := strings.CutSuffix(at.stem(), ".insecure")
	beside := strings.Join(at[:len(at)-1], "/") + "/" + run
	first, second := root.file(beside+".log"), root.file(beside+".insecure.log")
	useRetry := second != nil && second.Size > 0 && (first == nil || first.Size == 0)
	if retry == useRetry && (run == "current" || run == "previous" && f.Size > 0) {
		p.log(f, snapshot.Log{Namespace: at[1], Pod: at[3], Container: at[4], Previous: run == "previous"})
	}
}

// planGatherNotes reads the times and errors of the image, and of the run that
// is one or two folders above it.
func planGatherNotes(p *plan, root *folder) {
	for _, up := range []string{"", "../", "../../"} {
		if f := root.file(up + "timestamp"); !p.mentioned[f] {
			p.text(f, func(r *reading, text string) {
				for line := range strings.Lines(text) {
					r.clock.record(parseTime(line))
				}
			})
		}
		for _, name := range []string{"must-gather.logs", "gather.logs"} {
			if f := root.file(up + name); !p.mentioned[f] {
				p.text(f, func(r *reading, text string) { r.scanErrorLog(f.Name, text) })
			}
		}
	}
}
