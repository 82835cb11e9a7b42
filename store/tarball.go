package store

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/store/internal/tempfile"
)

// tarballRoot keeps an unpacked tarball in a folder of its own.
const tarballRoot = "snapshot/"

type compressor func(io.Writer) (io.WriteCloser, error)

// compressorFor returns how a tarball of this name is compressed, or nil if it
// is not the name of a tarball.
func compressorFor(name string) compressor {
	switch name = strings.ToLower(name); {
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		return func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }
	case strings.HasSuffix(name, ".tar.zst"):
		return func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) }
	case strings.HasSuffix(name, ".tar"):
		return func(w io.Writer) (io.WriteCloser, error) { return uncompressed{w}, nil }
	}
	return nil
}

type uncompressed struct{ io.Writer }

func (uncompressed) Close() error { return nil }

// IsTarball reports whether [Save] writes a tarball to dest.
func IsTarball(dest string) bool { return compressorFor(dest) != nil }

func saveTarball(ctx context.Context, dest string, r snapshot.Reader, g guards) error {
	temp, err := tempfile.Beside(dest)
	if err != nil {
		return err
	}
	defer temp.Discard()
	buffered := bufio.NewWriterSize(temp, 1<<16)
	compressed, err := compressorFor(dest)(buffered)
	if err != nil {
		return err
	}
	t := tarball{Writer: tar.NewWriter(compressed), r: r}
	if err := errors.Join(t.write(ctx), compressed.Close()); err != nil {
		return fmt.Errorf("%s: %w", dest, err)
	}
	if err := buffered.Flush(); err != nil {
		return fmt.Errorf("%s: %w", dest, err)
	}
	if info, err := os.Stat(dest); !g.replacing || err == nil && info.Size() == 0 {
		return temp.Replace()
	}
	// Another capture may have finished first.
	if err := temp.Create(); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return tarballExists(dest)
}

func tarballExists(dest string) error { return fmt.Errorf("%s %w", dest, ErrTarballExists) }

// A tarball writes one snapshot, always to the same bytes.
type tarball struct {
	*tar.Writer
	r snapshot.Reader
}

func (t tarball) write(ctx context.Context) error {
	m := t.r.Manifest()
	manifest, err := json.Marshal(
		snapshot.TarballManifest{Format: snapshot.TarballFormat, FormatVersion: snapshot.TarballVersion, Manifest: *m},
		snapshot.Tolerant, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	if err := t.writeFile(snapshot.TarballManifestFile, append(manifest, '\n')); err != nil {
		return err
	}
	if err := t.writeLists(ctx); err != nil {
		return err
	}
	names, err := t.r.Files(ctx, "")
	if err != nil {
		return err
	}
	for _, name := range names {
		data, err := t.r.ReadFile(ctx, name)
		if err != nil {
			return err
		}
		if err := t.writeFile(name, data); err != nil {
			return err
		}
	}
	return t.Close()
}

func (t tarball) writeLists(ctx context.Context) error {
	types, err := catalog.Load(ctx, t.r)
	if err != nil {
		return err
	}
	taken := map[string]int{}
	for _, kind := range t.r.Manifest().Kinds {
		typ, _ := types.ByKind(kind.GroupKind())
		// A kind is text from outside: it may hold a slash, or differ from
		// another only in case.
		name := url.PathEscape(typ.String())
		if taken[name]++; taken[name] > 1 {
			name += fmt.Sprintf("~%d", taken[name])
		}
		entries, err := t.r.List(ctx, snapshot.Query{Kind: kind.GroupKind()})
		if err != nil {
			return err
		}
		// A tar header states the size, so each list is measured first.
		size, err := t.printList(ctx, io.Discard, entries)
		if err != nil {
			return err
		}
		if err := t.writeHeader(snapshot.TarballResourceDir+name+".json", size); err != nil {
			return err
		}
		if _, err := t.printList(ctx, t, entries); err != nil {
			return err
		}
	}
	return nil
}

// printList writes a List with one object per line, which suits grep as well as jq.
func (t tarball) printList(ctx context.Context, w io.Writer, entries []snapshot.Entry) (size int64, err error) {
	put := func(data []byte) {
		if size += int64(len(data)); err == nil {
			_, err = w.Write(data)
		}
	}
	put([]byte(`{"apiVersion":"v1","kind":"List","items":[`))
	separator := "\n"
	for o, loadErr := range t.r.Load(ctx, entries, snapshot.Whole) {
		if loadErr != nil || err != nil {
			return 0, errors.Join(loadErr, err)
		}
		put([]byte(separator))
		put(o.JSON)
		separator = ",\n"
	}
	put([]byte("\n]}\n"))
	return size, err
}

func (t tarball) writeFile(name string, data []byte) error {
	if err := t.writeHeader(name, int64(len(data))); err != nil {
		return err
	}
	_, err := t.Write(data)
	return err
}

func (t tarball) writeHeader(name string, size int64) error {
	if !fs.ValidPath(name) {
		return fmt.Errorf("%q is not a valid name for a file in a snapshot", name)
	}
	modified := t.r.Manifest().CapturedAt
	if modified.Unix() < 0 {
		modified = time.Unix(0, 0)
	}
	return t.WriteHeader(&tar.Header{Name: tarballRoot + name, Size: size, Mode: 0o600, ModTime: modified})
}
