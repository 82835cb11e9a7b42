package format

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/clock"
	"cmt/snapshot/bundle/internal/coverage"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/bundle/internal/ingest"
	"cmt/snapshot/bundle/internal/layout"
	"cmt/snapshot/catalog"
)

// crustGather is what crust-gather collects or records.
type crustGather struct{}

const crustAnnotation = `metadata.annotations.crust-gather\.io/`

func (crustGather) name() string { return "crust-gather" }

func (crustGather) marks(dir *layout.Folder, p layout.Path) bool {
	return p.Is("collected.timestamp") ||
		p.Is("version.yaml") && (dir.HasFolder("cluster") || dir.HasFolder("namespaces")) &&
			strings.Contains("\n"+dir.Head(p.Base()), "\ngitVersion:")
}

func (crustGather) plan(p *ingest.Plan, root *layout.Folder) error {
	namespaces := map[string]bool{}
	for at, f := range root.All() {
		switch {
		case at.Is("version.yaml"):
			p.Document(f, (*ingest.Reading).SetVersion)
		case at.Is("collected.timestamp"):
			p.Text(f, func(r *ingest.Reading, text string) { r.Clock.Record(clock.ParseTime(text)) })
		case at.Is("api.json"), at.Is("apis.json"):
			p.Settings(f, ingest.AddAggregatedDiscovery)
		case at.Is("cluster", "*", "*", "*.yaml"):
			planCrustObject(p, f, root.File(patchPath(at)), at[1:], "")
		case at.Is("namespaces", "*", "*", "*", "*.yaml"):
			namespaces[at[1]] = true
			planCrustObject(p, f, root.File(patchPath(at)), at[2:], at[1])
		case at.Is("namespaces", "*", "v1", "pod", "*", "*", "current.log"),
			at.Is("namespaces", "*", "v1", "pod", "*", "*", "previous.log"):
			p.Log(f, snapshot.Log{Namespace: at[1], Pod: at[4], Container: at[5], Previous: at.Stem() == "previous"})
		}
	}
	p.Then(func(r *ingest.Reading) {
		coverCrust(r, slices.Sorted(maps.Keys(namespaces)))
		ingest.TimestampedLogs(r)
	})
	return nil
}

func patchPath(object layout.Path) string {
	return strings.TrimSuffix(strings.Join(object, "/"), ".yaml") + ".patch"
}

// planCrustObject takes a path such as "apps-v1/deployment/web.yaml".
func planCrustObject(p *ingest.Plan, f, patchFile *archive.File, at layout.Path, namespace string) {
	var patches []byte
	p.Add(ingest.BeforeObjects, patchFile, func(r *ingest.Reading) (err error) {
		patches, err = r.ReadText(patchFile)
		return err
	})
	p.Add(ingest.WithObjects, f, func(r *ingest.Reading) error {
		deleted := false
		as := ingest.ObjectFile{Single: true, Options: decode.Options{YAML12: true}}
		as.Repair = func(data []byte) ([]byte, error) {
			data, err := replay(data, patches)
			if deleted = gjson.GetBytes(data, crustAnnotation+"deleted").Exists(); deleted {
				return nil, nil
			}
			return data, err
		}
		as.Cover = func(r *ingest.Reading, c *ingest.Contents) {
			if !deleted {
				ingest.ObjectOf(crustType(r.Types, at[0], at[1]), namespace).Cover(r, c)
			}
		}
		if patches != nil {
			r.InOrder(func() { recordPatchTimes(r, patches) })
		}
		return r.ReadObjects(f, as)
	})
}

func crustType(types *apitypes.Index, groupVersion, kind string) catalog.Type {
	group := groupVersion[:max(0, strings.LastIndexByte(groupVersion, '-'))]
	for _, t := range types.All {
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
func recordPatchTimes(r *ingest.Reading, patches []byte) {
	for line := range bytes.Lines(patches) {
		for _, op := range gjson.ParseBytes(line).Array() {
			if strings.HasPrefix(op.Get("path").Str, "/metadata/annotations/crust-gather.io~1") {
				r.Clock.Record(clock.ParseTime(op.Get("value").Str))
			}
		}
	}
}

// coverCrust trusts the kinds that are there. The collector records neither its
// filters nor its errors, so nothing is known of one that is not.
func coverCrust(r *ingest.Reading, namespaces []string) {
	for _, t := range r.Types.All {
		switch {
		case r.Facts.Kinds[t.GroupKind()] == nil:
		case t.GroupKind() == snapshot.NamespaceKind &&
			(!r.Facts.Namespaces["default"] || !r.Facts.Namespaces["kube-system"]):
			r.Imply(t, "", coverage.Filtered("the collector was given its namespaces"))
		default:
			r.ImplyIn(t, namespaces, coverage.Complete)
		}
	}
}
