package cli

import (
	"context"

	"github.com/spf13/cobra"

	"cmt/report/term"
	"cmt/snapshot/words"
	"cmt/store"
)

func (a *app) cacheCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Show or clear the cache of imported bundles",
		Long: `A large source that is not a cmt database is imported once, redacted, into a
private cache, so that the next question about it is instant. An entry is used
only while the source, cmt and the redaction settings are unchanged. Those used
longest ago go when the cache is full.`,
		Example: "  cmt cache\n  cmt cache clear",
		Args:    arguments(0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.showCache(cmd.Context(), format) },
	}
	bindOutput(cmd.Flags(), &format)
	cmd.AddCommand(&cobra.Command{
		Use:     "clear",
		Short:   "Remove everything from the cache",
		Example: "  cmt cache clear",
		Args:    arguments(0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.clearCache(cmd.Context()) },
	})
	return cmd
}

// cacheContent is what "cmt cache" prints.
type cacheContent struct {
	Dir      string             `json:"dir"`
	Bytes    int64              `json:"bytes"`
	MaxBytes int64              `json:"maxBytes"`
	Entries  []store.CacheEntry `json:"entries"`
}

func readCache(ctx context.Context) (*store.Cache, cacheContent, error) {
	cache, err := store.UserCache()
	if err != nil {
		return nil, cacheContent{}, err
	}
	content := cacheContent{Dir: cache.Dir, MaxBytes: cache.MaxBytes}
	content.Entries, err = cache.Entries(ctx)
	for _, entry := range content.Entries {
		content.Bytes += entry.Bytes
	}
	return cache, content, err
}

func (a *app) showCache(ctx context.Context, format string) error {
	_, content, err := readCache(ctx)
	if err != nil {
		return err
	}
	if format == formatJSON {
		return term.JSON(a.out, content)
	}
	a.out.Paragraph(term.Plain, content.Dir+" holds "+words.Count(len(content.Entries), "source")+": "+
		words.Bytes(float64(content.Bytes))+" of at most "+words.Bytes(float64(content.MaxBytes))+".")
	if len(content.Entries) > 0 {
		table := term.Table{Header: []string{"LAST USED", "SIZE", "FORMAT", "SOURCE"}, Right: []int{1}}
		for _, entry := range content.Entries {
			table.Add(words.Time(entry.LastUsed), words.Bytes(float64(entry.Bytes)), entry.Format, entry.Source)
		}
		table.Print(a.out)
	}
	return nil
}

func (a *app) clearCache(ctx context.Context) error {
	cache, content, err := readCache(ctx)
	if err != nil {
		return err
	}
	if err := cache.Clear(); err != nil {
		return err
	}
	a.note("Removed %s (%s) from the cache.", words.Count(len(content.Entries), "source"), words.Bytes(float64(content.Bytes)))
	return nil
}
