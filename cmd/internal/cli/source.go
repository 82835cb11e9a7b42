package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cmt/analyze/ask"
	"cmt/analyze/cluster"
	"cmt/snapshot"
	"cmt/snapshot/bundle"
	"cmt/snapshot/redact"
	"cmt/snapshot/words"
	"cmt/store"
)

// sourceFlags say how data enters cmt, and are the same for every command.
type sourceFlags struct {
	noRedact     bool
	redactConfig string
	noCache      bool
	complete     bool
	limits       bundle.Limits
	// readOnly, which is no flag, keeps both the cache and the key from being written.
	readOnly bool
}

func (f *sourceFlags) bind(flags *pflag.FlagSet) {
	flags.BoolVar(&f.noRedact, "no-redact", false, "keep secrets and credentials as they are")
	flags.StringVar(&f.redactConfig, "redact-config", "", "`file` of further paths and patterns to redact")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither use nor fill the cache of imported bundles")
	flags.BoolVar(&f.complete, "complete", false, "vouch that kubectl's lists were taken with no selector or names")
	flags.Var((*byteSize)(&f.limits.UnpackedBytes), "max-unpacked-size", "raise the limit on a bundle's unpacked size")
	flags.Var((*byteSize)(&f.limits.ObjectBytes), "max-object-size", "raise the limit on one object's size")
	flags.IntVar(&f.limits.Entries, "max-entries", 0, "raise the limit on a bundle's number of files")
	flags.IntVar(&f.limits.Nesting, "max-nesting", 0, "raise the limit on nesting")
}

// redactor returns nil with --no-redact.
func (a *app) redactor() (*redact.Redactor, error) {
	if a.source.noRedact {
		return nil, nil
	}
	var config redact.Config
	if path := configPath(a.source.redactConfig, "redact.yaml"); path != "" {
		var err error
		if config, err = redact.LoadConfig(path); err != nil {
			return nil, err
		}
	}
	return redact.New(a.redactionKey, config)
}

func (a *app) redactionKey() redact.Key {
	if a.source.readOnly {
		return redact.ReadKey()
	}
	return redact.LoadKey(func(message string) { a.warn("%s", message) })
}

func (a *app) storeOptions(source string) (store.Options, error) {
	opts := store.Options{Complete: a.source.complete, Bundle: bundle.Options{
		Limits: a.source.limits,
		Stdin:  a.stdin,
		Progress: func(done, total int64) {
			a.status.progress(done, total, fmt.Sprintf("reading %s: %s", filepath.Base(source), words.Bytes(float64(done))))
		},
	}}
	if !a.source.noCache {
		opts.Cache, _ = store.UserCache() // With no home folder there is no cache.
	}
	if opts.Cache != nil {
		opts.Cache.ReadOnly = a.source.readOnly
	}
	var err error
	opts.Redactor, err = a.redactor()
	return opts, err
}

// open opens a SOURCE for as long as the command runs.
func (a *app) open(ctx context.Context, source string) (*store.Snapshot, error) {
	opts, err := a.storeOptions(source)
	if err != nil {
		return nil, err
	}
	s, err := store.Open(ctx, source, opts)
	a.status.clear()
	if errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(source, "@") {
		return nil, fmt.Errorf("%w; put the database in front, as in %s%s", err, defaultDatabase, source)
	}
	if err == nil {
		a.opened = append(a.opened, s)
	}
	return s, err
}

func (a *app) closeSources() {
	for _, s := range a.opened {
		_ = s.Close() // It was only read.
	}
}

// openCluster is open for a source that questions are put to.
func (a *app) openCluster(ctx context.Context, source string) (*cluster.Cluster, error) {
	s, err := a.open(ctx, source)
	if err != nil {
		return nil, err
	}
	return a.clusterOf(s)
}

// openFirst opens the SOURCE that a command's arguments begin with.
func (a *app) openFirst(ctx context.Context, args []string) (*store.Snapshot, error) {
	s, err := a.open(ctx, args[0])
	if err != nil && a.impliedSource != "" {
		return nil, fmt.Errorf("%s: %w", sourceVariable, err)
	}
	if errors.Is(err, fs.ErrNotExist) && (filepath.Ext(args[0]) == "" || slices.ContainsFunc(args[1:], exists)) {
		return nil, usageError{err} // It is more likely a type or a name than a misspelt file.
	}
	return s, err
}

// reading is [app.asking] for a command that works on the stored snapshot itself.
func (a *app) reading(run func(context.Context, *store.Snapshot, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := a.openFirst(cmd.Context(), args)
		if err != nil {
			return err
		}
		caveats, err := ask.SourceCaveats(cmd.Context(), s, namespacesOf(cmd))
		if err != nil {
			return err
		}
		a.tellCaveats(caveats)
		return run(cmd.Context(), s, args[1:])
	}
}

// redacted returns src behind redaction, unless that is switched off.
func (a *app) redacted(src snapshot.Source, leftOut ...snapshot.Source) (snapshot.Source, error) {
	redactor, err := a.redactor()
	if redactor == nil {
		return src, err
	}
	return redactor.Source(src, leftOut...), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// pathOf returns a SOURCE without its "@SNAPSHOT", unless that is part of a file's name.
func pathOf(source string) string {
	if at := strings.LastIndexByte(source, '@'); at > 0 && !exists(source) {
		return source[:at]
	}
	return source
}

// isSource reports whether an argument names something that could be read.
func isSource(arg string) bool { return arg == "-" || exists(pathOf(arg)) }

// openFile opens a file that a flag names, and fails in the words that a SOURCE would.
func openFile(path string) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	return file, nil
}

// openInput is openFile, with "-" for standard input.
func (a *app) openInput(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(a.stdin), nil
	}
	return openFile(path)
}

// configPath returns the file that a flag gave, or else the user's own of that
// name, if there is one.
func configPath(given, name string) string {
	dir, err := os.UserConfigDir()
	if path := filepath.Join(dir, "cmt", name); given == "" && err == nil && exists(path) {
		return path
	}
	return given
}
