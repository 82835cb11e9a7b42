package bundle

import (
	"context"
	"iter"
	"path"
	"strings"

	"cmt/snapshot/bundle/internal/archive"
)

// A format is the layout in which one collector writes its files.
type format interface {
	name() string
	// marks reports whether the file at p, seen from dir, shows that dir is the
	// root of a bundle in this format.
	marks(dir *folder, p parts) bool
	// plan says what to do with the files of one root. Those that it does not
	// mention are not read.
	plan(p *plan, root *folder) error
}

// formats is in the order in which a folder is tested. Files under no root are
// read as a plain dump.
var formats = []format{
	tarball{}, troubleshoot{}, bundleKit{}, crustGather{}, mustGather{}, sonobuoy{}, velero{}, veleroDebug{}, clusterInfo{},
}

// parts is a path, split at its slashes.
type parts []string

// is matches p against a pattern for each part: a name, "*", or "*.json".
func (p parts) is(pattern ...string) bool {
	return len(p) == len(pattern) && p.under(pattern...)
}

// under is like is, but more parts may follow.
func (p parts) under(pattern ...string) bool {
	if len(p) < len(pattern) {
		return false
	}
	for i, want := range pattern {
		if suffix, wild := strings.CutPrefix(want, "*"); p[i] != want && (!wild || !strings.HasSuffix(p[i], suffix)) {
			return false
		}
	}
	return true
}

func (p parts) base() string { return p[len(p)-1] }

// stem is the last part without its extension.
func (p parts) stem() string { return strings.TrimSuffix(p.base(), path.Ext(p.base())) }

// An index finds the files of a source by their paths. These begin with the
// source's own name, since the user may have named a folder below the root.
type index struct {
	ctx     context.Context
	top     string
	files   map[string]*archive.File
	folders map[string]bool
}

func newIndex(ctx context.Context, top string, files []*archive.File) *index {
	x := &index{ctx: ctx, top: top, files: make(map[string]*archive.File, len(files)), folders: map[string]bool{}}
	for _, f := range files {
		full := x.pathOf(f)
		x.files[full] = f
		for dir := path.Dir(full); dir != "." && dir != "/" && !x.folders[dir]; dir = path.Dir(dir) {
			x.folders[dir] = true
		}
	}
	return x
}

func (x *index) pathOf(f *archive.File) string { return x.top + "/" + f.Name }

// A folder is a place in a source.
type folder struct {
	*index
	// prefix ends in a slash, unless it is empty.
	prefix string
	// members is set for a root.
	members []*archive.File
}

// file returns nil if there is none at the relative path.
func (d *folder) file(name string) *archive.File { return d.files[path.Clean(d.prefix+name)] }

func (d *folder) hasFolder(name string) bool { return d.folders[d.prefix+name] }

// head returns the start of a file, or nothing if there is no such file.
func (d *folder) head(name string) string {
	const enough = 1024
	if f := d.file(name); f != nil {
		return string(f.Head(d.ctx, enough))
	}
	return ""
}

// all yields the files of a root, with their paths from it.
func (d *folder) all() iter.Seq2[parts, *archive.File] {
	return func(yield func(parts, *archive.File) bool) {
		for _, f := range d.members {
			if !yield(strings.Split(d.pathOf(f)[len(d.prefix):], "/"), f) {
				return
			}
		}
	}
}

// String gives the folder's path within the source.
func (d *folder) String() string {
	return path.Clean("./" + strings.TrimPrefix(d.prefix, d.top+"/"))
}
