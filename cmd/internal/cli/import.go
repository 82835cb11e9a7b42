package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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
It holds one cluster: a source known to be of another needs --force.`,
		Example: `  cmt import must-gather.tar.gz ticket.db
  cmt import monday/ tuesday/ history.db
  kubectl get all -A -o json | cmt import - history.db --name before-upgrade`,
		Args: arguments(unlimited, "SOURCE", "DEST.db"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.run(cmd.Context(), args[:len(args)-1], args[len(args)-1])
		},
	}
	cmd.Flags().StringVar(&o.name, "name", "", "name the snapshot, for DEST.db@NAME")
	bindForce(cmd.Flags(), &o.force)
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
	for _, source := range sources {
		opts, err := o.storeOptions(source)
		if err != nil {
			return err
		}
		saved, err := saveSnapshot(ctx, dest, named(o.name, store.Read(source, opts)), o.force)
		if err != nil {
			return err
		}
		o.warnOfDamage(saved.Manifest)
		o.note("Imported %s from %s into %s.", contents(saved.Manifest), source, location(dest, saved))
	}
	return nil
}

func bindForce(flags *pflag.FlagSet, force *bool) {
	flags.BoolVar(force, "force", false, "add the snapshot even if the database holds another cluster")
}

// saveSnapshot saves src to dest, which only with force may hold another cluster.
func saveSnapshot(ctx context.Context, dest string, src snapshot.Source, force bool) (store.Saved, error) {
	if force {
		return store.SaveAnyCluster(ctx, dest, src)
	}
	saved, err := store.Save(ctx, dest, src)
	if errors.Is(err, store.ErrOtherCluster) {
		err = fmt.Errorf("%w; choose another file, or add it anyway with --force", err)
	}
	return saved, err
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
