package apiserver

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/analyze/listing"
)

// serveWatch sends the objects, unless the client has listed them, and then nothing.
func (s *Server) serveWatch(out *reply, req request, f form, l *listing.List, opts metav1.ListOptions, version string) error {
	initial := opts.ResourceVersion == "" || opts.ResourceVersion == "0"
	if opts.SendInitialEvents != nil {
		initial = *opts.SendInitialEvents
	}
	if initial {
		if err := s.writeEach(out, req, f, l, `{"type":"ADDED","object":`, "}\n"); err != nil {
			return err
		}
	}
	if initial && opts.SendInitialEvents != nil {
		if err := out.json(f.bookmark(version)); err != nil {
			return err
		}
	}
	ctx := req.Context()
	if seconds := opts.TimeoutSeconds; seconds != nil && *seconds > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(*seconds)*time.Second)
		defer cancel()
	}
	return stayOpen(ctx, out)
}

// bookmark returns the event that ends the initial ones.
func (f form) bookmark(version string) any {
	return map[string]any{"type": "BOOKMARK", "object": metav1.PartialObjectMetadata{
		TypeMeta: f.typeMeta(""),
		ObjectMeta: metav1.ObjectMeta{
			ResourceVersion: version,
			Annotations:     map[string]string{metav1.InitialEventsAnnotationKey: "true"},
		},
	}}
}

// stayOpen is the rest of a stream in which nothing more will happen. Clients
// would answer its end by starting over.
func stayOpen(ctx context.Context, out *reply) error {
	if err := out.flush(); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
