package apiserver

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// batchSize is how many objects a client has in memory at a time.
const batchSize = 250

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
	if err := s.checkCoverage(out, req); err != nil {
		return err
	}
	s.api.warnOfVersion(out, req.typ)
	selected, err := s.selection(req, opts)
	if err != nil {
		return err
	}
	// Nothing changes, so every list and bookmark of a type has the same version.
	meta := metav1.ListMeta{ResourceVersion: cmp.Or(s.coverage(req.typ, req.namespace).ResourceVersion, "1")}
	if opts.Watch {
		return s.serveWatch(out, req, form, selected, opts, meta.ResourceVersion)
	}
	page, err := pageOf(selected, opts, &meta)
	if err != nil {
		return err
	}
	return s.writeList(out, req, form, page, meta)
}

// index returns the objects of a type in one namespace, or in all. Each such
// list is read once and shared by all clients.
func (s *Server) index(ctx context.Context, t catalog.Type, namespace string) (*listing.List, error) {
	type scope struct {
		kind      schema.GroupKind
		namespace string
	}
	type load = func() (*listing.List, error)
	key := scope{t.GroupKind(), namespace}
	t, _ = s.api.types.ByKind(key.kind)
	// Others may be waiting for the list when the client that began it gives up.
	ctx = context.WithoutCancel(ctx)
	shared, _ := s.indexes.LoadOrStore(key, sync.OnceValues(func() (*listing.List, error) {
		return inTurn(ctx, s.workers, func() (*listing.List, error) {
			return listing.Select(ctx, s.reader, t, listing.Query{Namespaces: namespaces(namespace)})
		})
	}))
	l, err := shared.(load)()
	if err != nil || len(l.Items) == 0 {
		// Clients can name any number of namespaces that hold nothing.
		s.indexes.Delete(key)
	}
	return l, err
}

// selection remembers its result, so that a later page costs only its own objects.
func (s *Server) selection(req request, opts metav1.ListOptions) (*listing.List, error) {
	key := [...]string{req.URL.Path, opts.LabelSelector, opts.FieldSelector}
	if kept, ok := s.selections.Get(key); ok {
		return kept.(*listing.List), nil
	}
	byLabel, err := labels.Parse(opts.LabelSelector)
	if err != nil {
		return nil, badRequest("%v", err)
	}
	byField, err := listing.ParseFieldSelector(opts.FieldSelector)
	if err != nil {
		return nil, badRequest("field selector: %v", err)
	}
	all, err := s.index(req.Context(), req.typ, req.namespace)
	if err != nil {
		return nil, err
	}
	selected, err := inTurn(req.Context(), s.workers, func() (*listing.List, error) {
		return all.Where(req.Context(), byLabel, byField)
	})
	if err != nil {
		return nil, badRequest("%v", err)
	}
	if opts.Limit > 0 && int64(len(selected.Items)) > opts.Limit {
		s.selections.Add(key, selected)
	}
	return selected, nil
}

// pageOf returns the part of l that opts ask for, and notes in meta how to go
// on. A token names the last object sent, and so never expires.
func pageOf(l *listing.List, opts metav1.ListOptions, meta *metav1.ListMeta) (*listing.List, error) {
	page := *l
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
		page.Items = page.Items[:opts.Limit]
		last := page.Items[opts.Limit-1]
		meta.Continue = base64.RawURLEncoding.EncodeToString([]byte(last.Namespace + "/" + last.Name))
		if opts.LabelSelector == "" && opts.FieldSelector == "" {
			meta.RemainingItemCount = &remaining
		}
	}
	return &page, nil
}

// inBatches calls send at least once, even for an empty list.
func (s *Server) inBatches(ctx context.Context, f form, l *listing.List, send func(batch) error) error {
	for part, rest := *l, l.Items; ; {
		size := min(len(rest), batchSize)
		part.Items, rest = rest[:size], rest[size:]
		encoded, err := inTurn(ctx, s.workers, func() (batch, error) { return f.encodeAll(ctx, &part) })
		if err != nil {
			return err
		}
		if err := send(encoded); err != nil || len(rest) == 0 {
			return err
		}
	}
}

func (s *Server) writeList(out *reply, req request, f form, l *listing.List, meta metav1.ListMeta) error {
	separator := ""
	err := s.inBatches(req.Context(), f, l, func(b batch) error {
		if separator == "" {
			opening, err := f.opening(meta, b.table)
			if err != nil {
				return err
			}
			out.text(string(opening))
		}
		for _, item := range b.items {
			out.text(separator)
			separator = ","
			if _, err := out.Write(item); err != nil {
				return err
			}
		}
		return nil
	})
	out.text("]}\n")
	return err
}

// writeEach sends each object of l as a whole document, between two texts.
func (s *Server) writeEach(out *reply, req request, f form, l *listing.List, before, after string) error {
	return s.inBatches(req.Context(), f, l, func(b batch) error {
		for i := range b.items {
			document, err := f.alone(b, i)
			if err != nil {
				return err
			}
			out.text(before)
			if _, err := out.Write(document); err != nil {
				return err
			}
			out.text(after)
		}
		return nil
	})
}
