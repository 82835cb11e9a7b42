package cluster

import (
	"context"

	"cmt/snapshot"
)

// Series returns the snapshot as one of its source's, or nil if its Reader knows no others.
func (c *Cluster) Series() snapshot.Series {
	series, _ := c.Reader.(snapshot.Series)
	return series
}

// Past lists the snapshots of the source up to this one, which comes last.
func (c *Cluster) Past(ctx context.Context) ([]snapshot.Meta, error) {
	if c.Series() == nil {
		return []snapshot.Meta{{Name: c.Manifest().Name, CapturedAt: c.Clock.Now, Selected: true}}, nil
	}
	return snapshot.Past(ctx, c.Series())
}

// At returns the model, with the same options, of a snapshot that Past listed.
func (c *Cluster) At(ctx context.Context, other snapshot.Meta) (*Cluster, error) {
	if other.Selected {
		return c, nil
	}
	r, err := c.Series().At(ctx, other.Number)
	if err != nil {
		return nil, err
	}
	return New(r, c.opts), nil
}
