package bundle

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/catalog"
)

// crustGather is what crust-gather collects or records.
type crustGather struct{}

const crustAnnotation = `metadata.annotations.crust-gather\.io/`

func (crustGather) name() string { return "crust-gather" }

func (crustGather) marks(dir *folder, p parts) bool {
	return p.is("collected.timestamp") ||
		p.is("version.yaml") && (dir.hasFolder("cluster") || dir.hasFolder("namespaces")) && strings.Contains("\n"+dir.head(p.base()), "\ngitVersion:")
}

func (crustGather) plan(p *plan, root *folder) error {
	namespaces := map[string]bool{}
	for at, f := range root.all() {
		switch {
		case at.is("version.yaml"):
			p.document(f, (*reading).setVersion)
		case at.is("collected.timestamp"):
			p.text(f, func(r *reading, text string) { r.clock.record(parseTime(text)) })
		case at.is("api.json"), at.is("apis.json"):
			p.settings(f, addAggregatedDiscovery)
		case at.is("cluster", "*", "*", "*.yaml"):
			planCrustObject(p, f, root.file(patchPath(at)), at[1:], "")
		case at.is("namespaces", "*", "*", "*", "*.yaml"):
			namespaces[at[1]] = true
			planCrustObject(p, f, root.file(patchPath(at)), at[2:], at[1])
		case at.is("namespaces", "*", "v1", "pod", "*", "*", "current.log"), at.is("namespaces", "*", "v1", "pod", "*", "*", "previous.log"):
			p.log(f, snapshot.Log{Namespace: at[1], Pod: at[4], Container: at[5], Previous: at.stem() == "previous"})
		}
	}
	p.then(func(r *reading) {
		coverCrust(r, slices.Sorted(maps.Keys(namespaces)))
		timestampedLogs(r)
	})
	return nil
}

func patchPath(object parts) string {
	return strings.TrimSuffix(strings.Join(object, "/"), ".yaml") + ".patch"
}

// planCrustObject takes a path such as "apps-v1/deployment/web.yaml".
func planCrustObject(p *plan, f, patchFile *archive.File, at parts, namespace string) {
	var patches []byte
	p.add(beforeObjects, patchFile, func(r *reading) (err error) {
		patches, err = r.readText(patchFile)
		return err
	})
	p.add(withObjects, f, func(r *reading) error {
		deleted := false
		as := objectFile{single: true, options: decode.Options{YAML12: true}}
		as.repair = func(data []byte) ([]byte, error) {
			data, err := replay(data, patches)
			if deleted = gjson.GetBytes(data, crustAnnotation+"deleted").Exists(); deleted {
				return nil, nil
			}
			return data, err
		}
		as.cover = func(r *reading, c *contents) {
			if !deleted {
				objectOf(crustType(r.types, at[0], at[1]), namespace).cover(r, c)
			}
		}
		if patches != nil {
			r.inOrder(func() { recordPatchTimes(r, patches) })
		}
		return r.readObjects(f, as)
	})
}

func crustType(types *typeIndex, groupVersion, kind string) catalog.Type {
	group := groupVersion[:max(0, strings.LastIndexByte(groupVersion, '-'))]
	for _, t := range types.all {
		if t.Group == group && strings.EqualFold(t.Kind, kind) {
			return t
		}
	}
	return catalog.Type{}
}

var errBadPatch = errors.New("a recorded change could not be applied; the object is as it was before that")

// replay brings a recorded object from its first state to its last.
func replay(data, patches []byte) ([]byte, error) {
	// The recorder notes its times in annotations, which the object may lack.
	if len(patches) > 0 && !gjson.GetBytes(data, "metadata.annotations").IsObject() {
		patches = slices.Concat([]byte(`[{"op":"add","path":"/metadata/annotations","value":{}}]`+"\n"), patches)
	}
	for line := range bytes.Lines(patches) {
		if line = bytes.Trim(line, " \r\n\x00"); len(line) == 0 {
			continue
		}
		patch, err := jsonpatch.DecodePatch(line)
		// Copies can double an object again and again, and the recorder makes none.
		if err != nil || slices.ContainsFunc(patch, func(op jsonpatch.Operation) bool { return op.Kind() == "copy" }) {
			return data, errBadPatch
		}
		patched, err := patch.Apply(data)
		if err != nil {
			return data, errBadPatch
		}
		data = patched
	}
	return data, nil
}

// recordPatchTimes moves the capture time on to the end of a recording.
func recordPatchTimes(r *reading, patches []byte) {
	for line := range bytes.Lines(patches) {
		for _, op := range gjson.ParseBytes(line).Array() {
			if strings.HasPrefix(op.Get("path").Str, "/metadata/annotations/crust-gather.io~1") {
				r.clock.record(parseTime(op.Get("value").Str))
			}
		}
	}
}

// coverCrust trusts the kinds that are there. The collector records neither its
// filters nor its errors, so nothing is known of one that is not.
func coverCrust(r *reading, namespaces []string) {
	for _, t := range r.types.all {
		switch {
		case r.facts.kinds[t.GroupKind()] == nil:
		case t.GroupKind() == snapshot.NamespaceKind && (!r.facts.namespaces["default"] || !r.facts.namespaces["kube-system"]):
			r.imply(t, "", filtered("the collector was given its namespaces"))
		default:
			r.implyIn(t, namespaces, complete)
		}
	}
}
