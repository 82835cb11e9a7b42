package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"cmt/analyze/ask"
	"cmt/snapshot"
	"cmt/snapshot/words"
	"cmt/store"
)

type importOptions struct {
	*app
	name  string
	force bool
}

func (a *app) importCommand() *cobra.Command {
	o := importOptions{app: a}
	cmd := &cobra.Command{
		Use:   "import SOURCE... DEST.db",
		Short: "Add sources to a database, each as one more snapshot",
		Long: `Each SOURCE is redacted and becomes one more snapshot of DEST.db, in the order
given. The database is created if need be, and stores only what has changed.
It holds one cluster, and either redacted or unredacted snapshots: to add any
other needs --force.`,
		Example: `  cmt import must-gather.tar.gz ticket.db
  cmt import monday/ tuesday/ history.db
  kubectl get all -A -o json | cmt import - history.db --name before-upgrade`,
		Args: arguments(unlimited, "SOURCE", "DEST.db"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd.Context(), args[:len(args)-1], args[len(args)-1])
		},
	}
	cmd.Flags().StringVar(&o.name, "name", "", "name the snapshot, for DEST.db@NAME")
	cmd.Flags().BoolVar(&o.force, "force", false, "mix clusters, or redacted and unredacted snapshots, in the database")
	return cmd
}

func (o *importOptions) run(ctx context.Context, sources []string, dest string) error {
	if store.IsTarball(dest) {
		return usage("%s: the last argument must be a database; 'cmt export' writes tarballs", dest)
	}
	if o.name != "" && len(sources) > 1 {
		return usage("--name names one snapshot, and there are %d sources", len(sources))
	}
	if err := store.CheckName(o.name); err != nil {
		return err
	}
	// It is said once, and also if a later source fails.
	var unredacted []int64
	defer func() { o.warnOfPlaintext(dest, unredacted) }()
	for _, source := range sources {
		opts, err := o.storeOptions(source)
		if err != nil {
			return err
		}
		saved, err := saveSnapshot(ctx, dest, named(o.name, store.Read(source, opts)), o.force)
		if err != nil {
			return err
		}
		unredacted = saved.Unredacted
		o.tellCaveats(ask.Damage(saved.Manifest))
		o.note("Imported %s from %s into %s.", contents(saved.Manifest), source, location(dest, saved))
	}
	return nil
}

// saveSnapshot saves src to dest. Only with force does it replace a tarball, or
// mix clusters, or redacted and unredacted snapshots.
func saveSnapshot(ctx context.Context, dest string, src snapshot.Source, force bool) (store.Saved, error) {
	if force {
		return store.SaveAnyCluster(ctx, dest, src)
	}
	saved, err := store.SaveStrict(ctx, dest, src)
	return saved, suggestForce(err)
}

func suggestForce(err error) error {
	switch {
	case errors.Is(err, store.ErrTarballExists):
		return fmt.Errorf("%w; choose another name, or replace it with --force", err)
	case wouldMix(err):
		return fmt.Errorf("%w; choose another file, or add it anyway with --force", err)
	}
	return err
}

func wouldMix(err error) bool {
	return errors.Is(err, store.ErrOtherCluster) || errors.Is(err, store.ErrMixedRedaction)
}

// named gives src's snapshot a name, unless that is empty.
func named(name string, src snapshot.Source) snapshot.Source {
	return func(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		m, err := src(ctx, w)
		if err == nil && name != "" {
			m.Name = name
		}
		return m, err
	}
}

func contents(m *snapshot.Manifest) string {
	return words.Count(m.Objects(), "object") + " of " + words.Count(len(m.Kinds), "kind")
}

// location gives the SOURCE that will open a saved snapshot.
func location(dest string, saved store.Saved) string {
	if saved.Number == 1 {
		return dest
	}
	return fmt.Sprintf("%s@%d", dest, saved.Number)
}
