package apiserver

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

func namespaces(namespace string) []string {
	if namespace == "" {
		return nil
	}
	return []string{namespace}
}

func (s *Server) coverage(t catalog.Type, namespace string) snapshot.Listing {
	return s.reader.Manifest().Coverage.Of(t.GroupKind(), namespaces(namespace)...)
}

// knowsNothing reports whether the snapshot has neither a list of a type nor
// any object of it.
func (s *Server) knowsNothing(ctx context.Context, t catalog.Type, namespace string) (bool, error) {
	if coverage := s.coverage(t, namespace); !coverage.Missed() && coverage.State != snapshot.NotTaken {
		return false, nil
	}
	if count := s.reader.Manifest().Count(t.GroupKind()); count == 0 || namespace == "" {
		return count == 0, nil
	}
	held, err := s.reader.List(ctx, snapshot.Query{Kind: t.GroupKind(), Namespaces: namespaces(namespace)})
	return len(held) == 0, err
}

// checkCoverage keeps a list that is not complete from passing for one.
func (s *Server) checkCoverage(out *reply, req request) error {
	coverage := s.coverage(req.typ, req.namespace)
	switch nothing, err := s.knowsNothing(req.Context(), req.typ, req.namespace); {
	case err != nil:
		return err
	case nothing && !isAside(req.typ):
		return notCaptured("%s were not captured in this snapshot: %s", req.typ, coverage.Why())
	case nothing:
		out.warn("%s were not captured in this snapshot: %s", req.typ, coverage.Why())
	case coverage.State != snapshot.Complete:
		out.warn("%s may be incomplete in this snapshot: %s", req.typ, coverage.Why())
	}
	return nil
}

// isAside holds for the types that kubectl describe lists beside an object, and
// on whose errors it would show nothing at all.
func isAside(t catalog.Type) bool {
	return t.Group == "" && slices.Contains([]string{"events", "limitranges", "resourcequotas"}, t.Plural)
}

// find returns the object that req names, as a list of one.
func (s *Server) find(req request) (*listing.List, error) {
	found, err := listing.Select(req.Context(), s.reader, req.typ, listing.Query{Namespaces: namespaces(req.namespace), Name: req.name})
	if err != nil || len(found.Items) > 0 {
		return found, err
	}
	if coverage := s.coverage(req.typ, req.namespace); coverage.State != snapshot.Complete {
		return nil, notCaptured("%s %q was not captured in this snapshot, and may have existed: %s", req.typ, req.name, coverage.Why())
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{Group: req.typ.Group, Resource: req.typ.Plural}, req.name)
}

func (s *Server) serveObject(out *reply, req request) error {
	form, err := negotiate(req)
	if err != nil {
		return err
	}
	found, err := s.find(req)
	if err != nil {
		return err
	}
	s.api.warnOfVersion(out, req.typ)
	return form.eachAlone(req.Context(), found, func(object []byte) error {
		_, err := out.Write(object)
		return err
	})
}

// serveCollection answers a list or a watch.
func (s *Server) serveCollection(out *reply, req request) error {
	var opts metav1.ListOptions
	query := req.URL.Query()
	if err := metav1.Convert_url_Values_To_v1_ListOptions(&query, &opts, nil); err != nil {
		return badRequest("%v", err)
	}
	form, err := negotiate(req)
	if err != nil {
		return err
	}
	s.api.warnOfVersion(out, req.typ)
	// Nothing changes, so every list and bookmark of a type has the same version.
	meta := metav1.ListMeta{ResourceVersion: cmp.Or(s.coverage(req.typ, req.namespace).ResourceVersion, "1")}
	err = s.whileHeavy(req.Context(), func() error {
		if err := s.checkCoverage(out, req); err != nil {
			return err
		}
		if opts.Watch {
			return s.sendInitialEvents(out, req, form, opts, meta)
		}
		page, err := s.page(req, opts, &meta)
		if err != nil {
			return err
		}
		return form.writeList(req.Context(), out, page, meta)
	})
	if err != nil || !opts.Watch {
		return err
	}
	ctx := req.Context()
	if seconds := opts.TimeoutSeconds; seconds != nil && *seconds > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(*seconds)*time.Second)
		defer cancel()
	}
	return stayOpen(ctx, out)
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

func (s *Server) selection(req request, opts metav1.ListOptions) (*listing.List, error) {
	q := listing.Query{Namespaces: namespaces(req.namespace)}
	var err error
	if q.Labels, err = labels.Parse(opts.LabelSelector); err != nil {
		return nil, badRequest("%v", err)
	}
	if q.Fields, err = listing.ParseFieldSelector(opts.FieldSelector); err != nil {
		return nil, badRequest("field selector: %v", err)
	}
	selected, err := listing.Select(req.Context(), s.reader, req.typ, q)
	if err != nil && opts.FieldSelector != "" {
		return nil, badRequest("%v", err)
	}
	return selected, err
}

// page returns the part of a selection that opts ask for, and notes in meta how
// to go on. A token names the last object sent, and so never expires.
func (s *Server) page(req request, opts metav1.ListOptions, meta *metav1.ListMeta) (*listing.List, error) {
	key := [...]string{req.URL.Path, opts.LabelSelector, opts.FieldSelector}
	kept, _ := s.paged.Get(key)
	all, ok := kept.(*listing.List)
	if !ok {
		var err error
		if all, err = s.selection(req, opts); err != nil {
			return nil, err
		}
	}
	page := *all
	if opts.Continue != "" {
		token, err := base64.RawURLEncoding.DecodeString(opts.Continue)
		namespace, name, ok := strings.Cut(string(token), "/")
		if err != nil || !ok {
			return nil, badRequest("the continue token is not valid")
		}
		at, found := slices.BinarySearchFunc(page.Items, snapshot.Ref{Namespace: namespace, Name: name},
			func(item listing.Item, last snapshot.Ref) int { return snapshot.CompareRefs(item.Ref, last) })
		if found {
			at++
		}
		page.Items = page.Items[at:]
	}
	if remaining := int64(len(page.Items)) - opts.Limit; opts.Limit > 0 && remaining > 0 {
		s.paged.Add(key, all)
		page.Items = page.Items[:opts.Limit]
		last := page.Items[opts.Limit-1]
		meta.Continue = base64.RawURLEncoding.EncodeToString([]byte(last.Namespace + "/" + last.Name))
		if opts.LabelSelector == "" && opts.FieldSelector == "" {
			meta.RemainingItemCount = &remaining
		}
	}
	return &page, nil
}

// sendInitialEvents begins a watch with the objects, unless the client has listed them.
func (s *Server) sendInitialEvents(out *reply, req request, form form, opts metav1.ListOptions, meta metav1.ListMeta) error {
	wanted := opts.ResourceVersion == "" || opts.ResourceVersion == "0"
	if opts.SendInitialEvents != nil {
		wanted = *opts.SendInitialEvents
	}
	if !wanted {
		return nil
	}
	selected, err := s.selection(req, opts)
	if err != nil {
		return err
	}
	err = form.eachAlone(req.Context(), selected, func(object []byte) error {
		out.text(`{"type":"ADDED","object":`)
		_, err := out.Write(object)
		out.text("}\n")
		return err
	})
	if err != nil || opts.SendInitialEvents == nil {
		return err
	}
	return out.json(map[string]any{"type": "BOOKMARK", "object": metav1.PartialObjectMetadata{
		TypeMeta: form.typeMeta(""),
		ObjectMeta: metav1.ObjectMeta{
			ResourceVersion: meta.ResourceVersion,
			Annotations:     map[string]string{metav1.InitialEventsAnnotationKey: "true"},
		},
	}})
}
