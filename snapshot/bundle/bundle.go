// Package bundle reads what people and other tools have saved of a cluster:
// support bundles, backups, and kubectl's output, in a folder, an archive, a
// file or a pipe. The format is recognised by content.
//
// The packages below it do one job each. [archive] lists a source's files.
// [format] recognises their layout, and makes a plan that says which files hold
// what. [ingest] runs the plan, and sums up what the files proved. Nothing is
// written to disk, since nothing has been redacted yet.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/format"
	"cmt/snapshot/bundle/internal/ingest"
	"cmt/snapshot/bundle/internal/limit"
	"cmt/snapshot/bundle/internal/parts"
	"cmt/snapshot/bundle/internal/pipeline"
)

// Limits bound what a source may cost to read. Zero fields mean the defaults.
type Limits struct {
	// UnpackedBytes bounds the size of all files together; 16 GiB by default.
	UnpackedBytes int64
	// Entries bounds the number of files and folders; a million by default.
	Entries int
	// ObjectBytes bounds the text of one object, and how much of the end of a
	// log is kept; 64 MiB by default. Above that, the bounds on an object's
	// values and aliases rise in proportion.
	ObjectBytes int64
	// Nesting bounds the depth of maps and lists in an object; 1000 by default.
	Nesting int
}

// Options adjust [Open].
type Options struct {
	Limits Limits
	// Stdin is what the path "-" stands for.
	Stdin io.Reader
	// Progress, if set, is called during [Bundle.Read], on its goroutine, with
	// the bytes read so far and [Bundle.Size].
	Progress func(done, total int64)
}

// A Bundle is an open source whose format is known.
type Bundle struct {
	// name is how messages refer to the source.
	name     string
	progress func(done, total int64)
	tree     *archive.Tree
	plan     *ingest.Plan
}

const stdinName = "standard input"

// Open recognises the folder, archive, file or pipe at path. Like those of
// [Bundle.Read], its errors begin with the path.
func Open(ctx context.Context, path string, opts Options) (*Bundle, error) {
	b := &Bundle{name: path, progress: opts.Progress}
	limits := limit.Set(opts.Limits).OrDefaults()
	var err error
	switch {
	case path != "-":
		b.tree, err = archive.Open(ctx, path, limits)
	case opts.Stdin == nil:
		b.name, err = stdinName, errors.New("not available here")
	default:
		b.name = stdinName
		b.tree, err = archive.OpenStream(ctx, stdinName, opts.Stdin, limits)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.name, err)
	}
	b.plan, err = format.Plan(ctx, b.tree, b.baseName(), limits)
	if err == nil && b.Size() > limits.UnpackedBytes {
		err = limits.TooLarge()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", b.name, err), b.Close())
	}
	return b, nil
}

func (b *Bundle) baseName() string {
	if abs, err := filepath.Abs(b.name); err == nil {
		return filepath.Base(abs)
	}
	return filepath.Base(b.name)
}

// Format names the layout: "cmt-tarball", "kubectl", or a collector such as "must-gather".
func (b *Bundle) Format() string { return b.plan.Format }

// Size returns about how many bytes Read will parse, or 0 for a long pipe.
func (b *Bundle) Size() int64 { return b.plan.Size }

// Read is a [snapshot.Source], to be called once. Damage to the input becomes
// the manifest's Problems; it is an error only if nothing at all can be read.
func (b *Bundle) Read(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
	m, err := b.plan.Run(ctx, w, b.progress)
	if failed, ok := errors.AsType[*pipeline.WriteError](err); ok {
		return nil, failed.Err
	}
	if mix, ok := errors.AsType[*parts.MixError](err); ok && isFolder(b.name) {
		mix.Folder = filepath.ToSlash(b.name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.name, err)
	}
	return m, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Close releases the source.
func (b *Bundle) Close() error { return b.tree.Close() }
