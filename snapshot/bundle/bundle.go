// Package bundle reads what other tools have saved of a cluster.
package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
	k8syaml "k8s.io/apimachinery/pkg/util/yaml"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// Limits bound the work that a source can cause. Zero fields mean the defaults.
type Limits struct {
	UnpackedBytes int64
	Entries       int
	ObjectBytes   int64
	Nesting       int
}

// Options adjust [Open].
type Options struct {
	Limits   Limits
	Stdin    io.Reader
	Progress func(done, total int64)
}

// A Bundle is an open source of a known format.
type Bundle struct {
	path  string
	files []snapshot.File
}

// Open recognises the source at name, or with "-", standard input.
func Open(_ context.Context, name string, opts Options) (*Bundle, error) {
	b := &Bundle{path: name}
	if name == "-" {
		data, err := io.ReadAll(opts.Stdin)
		if err != nil {
			return nil, err
		}
		return b, b.add(name, data)
	}
	return b, filepath.WalkDir(name, func(p string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := os.ReadFile(p)
		if err != nil {
			return err
		}
		return b.add(p, data)
	})
}

func (b *Bundle) add(name string, data []byte) error {
	var r io.Reader
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		r, err = gzip.NewReader(bytes.NewReader(data))
	case bytes.HasPrefix(data, []byte("\x28\xb5\x2f\xfd")):
		r, err = zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1))
	default:
		b.files = append(b.files, snapshot.File{Name: name, Data: data})
		return nil
	}
	if err != nil {
		return err
	}
	for archive := tar.NewReader(r); ; {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if data, err = io.ReadAll(archive); err != nil {
			return err
		}
		if h.Typeflag == tar.TypeReg {
			b.files = append(b.files, snapshot.File{Name: h.Name, Data: data})
		}
	}
}

// Format names the layout.
func (b *Bundle) Format() string {
	for _, f := range b.files {
		if path.Base(f.Name) == snapshot.TarballManifestFile {
			return snapshot.TarballFormat
		}
	}
	return "kubectl"
}

// Size returns about how many bytes Read will parse.
func (b *Bundle) Size() (size int64) {
	for _, f := range b.files {
		size += int64(len(f.Data))
	}
	return size
}

// Close releases the source.
func (b *Bundle) Close() error { return nil }

// Read is a [snapshot.Source].
func (b *Bundle) Read(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
	m := &snapshot.Manifest{Origin: b.Format()}
	own := m.Origin == snapshot.TarballFormat
	for _, f := range b.files {
		var err error
		_, name, _ := strings.Cut(f.Name, "snapshot/")
		switch {
		case own && name == snapshot.TarballManifestFile:
			var t snapshot.TarballManifest
			err = json.Unmarshal(f.Data, &t)
			m = &t.Manifest
		case own && !strings.HasPrefix(name, snapshot.TarballResourceDir):
			err = w.WriteFile(snapshot.File{Name: name, Data: f.Data})
		case own:
			err = readObjects(f, w, &snapshot.Manifest{})
		default:
			err = readObjects(f, w, m)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return m, nil
}

func readObjects(f snapshot.File, w snapshot.Writer, m *snapshot.Manifest) error {
	for decoder := k8syaml.NewYAMLOrJSONDecoder(bytes.NewReader(f.Data), 4096); ; {
		var raw rawJSON
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		doc := gjson.ParseBytes(raw)
		items := []gjson.Result{doc}
		list := doc.Get("items").Exists()
		if list {
			items = doc.Get("items").Array()
		}
		itemType := schema.FromAPIVersionAndKind(doc.Get("apiVersion").Str, strings.TrimSuffix(doc.Get("kind").Str, "List"))
		for _, item := range items {
			o, err := snapshot.NewObject([]byte(item.Raw), itemType)
			if err != nil {
				continue
			}
			if err := w.WriteObject(o); err != nil {
				return err
			}
			if list && m.Coverage.Of(o.GroupKind()).State != snapshot.Complete {
				t := catalog.Guess(o.GroupKind().WithVersion(""), false)
				m.Coverage = append(m.Coverage, t.Listing("", snapshot.Complete, ""))
			}
		}
	}
}

type rawJSON []byte

func (r *rawJSON) UnmarshalJSON(data []byte) error {
	*r = bytes.Clone(data)
	return nil
}
