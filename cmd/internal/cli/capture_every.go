package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"cmt/snapshot"
	"cmt/snapshot/capture"
	"cmt/snapshot/words"
)

// repeat captures until ctx ends, which is how it is meant to end. A capture
// that takes longer than the period is followed by the next at once.
func (o *captureOptions) repeat(ctx context.Context, dest string, src snapshot.Source) error {
	ticker := time.NewTicker(o.every)
	defer ticker.Stop()
	saved := false
	for {
		m, err := o.once(ctx, dest, src)
		if m != nil {
			// "kubectl config use-context" in another window must not change the cluster.
			saved, o.kubeconfig.Overrides.CurrentContext = true, cmp.Or(m.Cluster.Context, o.kubeconfig.Context())
		}
		switch {
		case err == nil, errors.Is(err, errIncomplete), ctx.Err() != nil:
		case wouldMix(err), !saved && !errors.Is(err, capture.ErrUnreachable):
			return err // Waiting would not mend it.
		default:
			o.warn("%s: %v; will try again", words.Time(time.Now()), err)
		}
		select {
		case <-ctx.Done():
			o.note("Stopped.")
			return nil
		case <-ticker.C:
		}
	}
}
