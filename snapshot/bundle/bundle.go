// Package bundle reads what people and other tools have saved of a cluster:
// support bundles, backups, and kubectl's output, in a folder, an archive, a
// file or a pipe. The format is recognised by content.
//
// Each format is one file here that implements [format]. It says which files
// hold what, and what they prove about coverage; the rest is shared. Open finds
// the formats (detect.go) and has them make a plan (plan.go). Read runs that
// (reading.go), and sums up what the files proved (coverage.go). Nothing is
// written to disk, since nothing has been redacted yet.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/limit"
)

// Limits bound what a source may cost to read. Zero fields mean the defaults.
type Limits struct {
	// UnpackedBytes bounds the size of all files together; 16 GiB by default.
	UnpackedBytes int64
	// Entries bounds the number of files and folders; a million by default.
	Entries int
	// ObjectBytes bounds the text of one object, and how much of the end of a
	// log is kept; 64 MiB by default.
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
	limits   limit.Set
	progress func(done, total int64)
	tree     *archive.Tree
	plan     *plan
}

const stdinName = "standard input"

// Open recognises the folder, archive, file or pipe at path. Like those of
// [Bundle.Read], its errors begin with the path.
func Open(ctx context.Context, path string, opts Options) (*Bundle, error) {
	b := &Bundle{name: path, limits: limit.Set(opts.Limits).OrDefaults(), progress: opts.Progress}
	var err error
	switch {
	case path != "-":
		b.tree, err = archive.Open(ctx, path, b.limits)
	case opts.Stdin == nil:
		b.name, err = stdinName, errors.New("not available here")
	default:
		b.name = stdinName
		b.tree, err = archive.OpenStream(ctx, stdinName, opts.Stdin, b.limits)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.name, err)
	}
	b.plan, err = makePlan(ctx, b.tree, b.baseName(), b.limits)
	if err == nil && b.Size() > b.limits.UnpackedBytes {
		err = b.limits.TooLarge()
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

// Format names the layout: "cmt-tarball", "kubectl", "troubleshoot",
// "must-gather", "cluster-info", "velero", "velero-debug",
// "support-bundle-kit", "sonobuoy" or "crust-gather".
func (b *Bundle) Format() string { return b.plan.format }

// Size returns about how many bytes Read will parse, or 0 for a long pipe.
func (b *Bundle) Size() int64 { return b.plan.size }

// Read is a [snapshot.Source], to be called once. Damage to the input becomes
// the manifest's Problems; it is an error only if nothing at all can be read.
func (b *Bundle) Read(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
	m, err := newReading(ctx, b, w).run()
	if failed, ok := errors.AsType[*writeError](err); ok {
		return nil, failed.err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.name, err)
	}
	return m, nil
}

// Close releases the source.
func (b *Bundle) Close() error { return b.tree.Close() }
