package bundle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/catalog"
	"cmt/snapshot/textfile"
)

// tarball is cmt's own format. All of it is passed on as it is; the manifest
// changes only to say what has been lost since.
type tarball struct{}

func (tarball) name() string { return snapshot.TarballFormat }

func (tarball) marks(dir *folder, p parts) bool {
	if !p.is(snapshot.TarballManifestFile) {
		return false
	}
	// Sorting the keys puts the format after the coverage.
	return strings.Contains(dir.head(p.base()), `"`+snapshot.TarballFormat+`"`) ||
		dir.hasFolder("resources") && strings.Contains(string(dir.file(p.base()).Head(dir.ctx, snapshot.MaxManifestBytes)), `"`+snapshot.TarballFormat+`"`)
}

func (tarball) plan(p *plan, root *folder) error {
	manifestFile := root.file(snapshot.TarballManifestFile)
	manifest, err := readTarballManifest(root, manifestFile)
	if err != nil {
		return err
	}
	check := &tarballCheck{manifestName: manifestFile.Name, damaged: map[schema.GroupKind]string{}}
	for at, f := range root.all() {
		name := strings.Join(at, "/")
		_, isLog := snapshot.ParseLog(name)
		switch {
		case at.is(strings.TrimSuffix(snapshot.TarballResourceDir, "/"), "*.json"):
			p.objects(f, objectFile{options: decode.Options{Verbatim: true}, cover: check.addFile})
		case isLog, name == snapshot.DiscoveryFile, strings.HasPrefix(name, snapshot.OpenAPIDir):
			p.add(withObjects, f, func(r *reading) error { return r.copyFile(f, name, isLog) })
		}
	}
	p.then(func(r *reading) { check.conclude(r, manifest) })
	return nil
}

func readTarballManifest(root *folder, f *archive.File) (snapshot.Manifest, error) {
	data := textfile.Decode(f.Head(root.ctx, snapshot.MaxManifestBytes))
	// The version comes first, since a newer manifest may not fit our types.
	var version struct {
		FormatVersion int `json:"formatVersion"`
	}
	var manifest snapshot.TarballManifest
	switch {
	case json.Unmarshal(data, &version, snapshot.Tolerant) == nil && version.FormatVersion > snapshot.TarballVersion:
		return snapshot.Manifest{}, fmt.Errorf("written by a newer cmt (format version %d; this one reads up to %d); upgrade cmt to read it",
			version.FormatVersion, snapshot.TarballVersion)
	case json.Unmarshal(data, &manifest, snapshot.Tolerant) != nil:
		return snapshot.Manifest{}, fmt.Errorf("%s is cut off or damaged; unpack the snapshot and name its folder %s to read the objects alone",
			f.Name, snapshot.TarballResourceDir)
	}
	return manifest.Manifest, nil
}

// copyFile passes a file on unchanged. Part of a log is still of use, unlike
// part of a document.
func (r *reading) copyFile(f *archive.File, name string, isLog bool) error {
	data, whole, err := r.readAll(f)
	if whole || isLog && len(data) > 0 {
		r.addFile(snapshot.File{Name: name, Data: data})
	}
	return err
}

// A tarballCheck compares the objects with what the manifest says of them.
type tarballCheck struct {
	manifestName string
	// damaged gives the reason for each kind that can no longer be trusted.
	damaged map[schema.GroupKind]string
}

func (t *tarballCheck) addFile(_ *reading, c *contents) {
	for _, list := range c.lists {
		for _, kind := range list.kinds {
			if c.damaged() {
				t.damaged[snapshot.Canonical(kind.GroupKind())] = damagedVerdict(c).reason
			}
		}
	}
}

func (t *tarballCheck) conclude(r *reading, manifest snapshot.Manifest) {
	kinds := slices.Collect(maps.Keys(r.facts.kinds))
	for _, k := range manifest.Kinds {
		kinds = append(kinds, k.GroupKind())
	}
	slices.SortFunc(kinds, func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) })
	for _, kind := range slices.Compact(kinds) {
		found := 0
		if count := r.facts.kinds[kind]; count != nil {
			found = count.Count
		}
		typ := r.types.kind(kind.WithVersion("v1"))
		if want := manifest.Count(kind); found != want {
			t.damaged[kind] = fmt.Sprintf("the tarball holds %d of them and was written with %d", found, want)
			// After a cut, one warning says it for all the kinds that follow.
			if len(r.tree.Gaps) == 0 {
				r.damage(t.manifestName, 0, fmt.Sprintf("counts %d %s, but the tarball holds %d; it was edited or damaged", want, typ, found))
			}
		}
		if reason := t.damaged[kind]; reason != "" {
			manifest.Coverage = markFailed(manifest.Coverage, typ, reason)
		}
	}
	manifest.Problems = append(manifest.Problems, r.manifest.Problems...)
	r.manifest, r.final = manifest, true
}

func markFailed(coverage snapshot.Coverage, t catalog.Type, reason string) snapshot.Coverage {
	listed := false
	for i := range coverage {
		if l := &coverage[i]; l.Group == t.Group && l.Kind == t.Kind {
			if listed = true; l.State == snapshot.Complete || l.State == snapshot.Filtered {
				l.State, l.Reason = snapshot.Failed, reason
			}
		}
	}
	if !listed {
		coverage = append(coverage, t.Listing("", snapshot.Failed, reason))
		coverage.Sort()
	}
	return coverage
}
