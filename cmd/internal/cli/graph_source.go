package cli

import (
	"context"
	"fmt"
	"strings"

	"cmt/analyze/graph"
	"cmt/analyze/graph/excerpt"
	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// graphAround builds as much of the graph as the object that args name needs,
// and returns its node. With no args, it builds what opts say.
func (a *app) graphAround(ctx context.Context, r snapshot.Reader, args []string, opts graph.Options) (excerpt.Source, *graph.Node, error) {
	source := excerpt.Source{Reader: r}
	var err error
	if source.Judge, err = a.judge(r.Manifest()); err != nil {
		return source, nil, err
	}
	if len(args) == 0 {
		source.Graph, err = graph.Build(ctx, r, opts)
		return source, nil, err
	}
	target, unfound := a.findTarget(ctx, r, args, opts.Namespaces)
	if unfound == nil {
		opts.Namespaces, opts.Events = namespaceOf(target.Ref), opts.Events || target.GroupKind() == snapshot.EventKind
		if source.Graph, err = graph.Build(ctx, r, opts); err != nil {
			return source, nil, err
		}
		if node := source.Graph.Find(target.Ref); node != nil {
			return source, node, nil
		}
		return source, nil, fmt.Errorf("a %s is no part of the graph", target.Kind)
	}

	if image, ok := strings.CutPrefix(strings.Join(args, "/"), "image/"); ok {
		if source.Graph, err = graph.Build(ctx, r, opts); err != nil {
			return source, nil, err
		}
		if node := source.Graph.Find(snapshot.Ref{APIVersion: graph.ImageKind.Group + "/", Kind: graph.ImageKind.Kind, Name: image}); node != nil {
			return source, node, nil
		}
		return source, nil, fmt.Errorf("nothing names exactly the image %q; 'cmt find' takes a part of a name", image)
	}

	// Others may refer to an object that the snapshot lacks.
	found, _ := listing.Find(ctx, r, args, listing.Query{Namespaces: opts.Namespaces})
	if found == nil || !found.Single || len(found.Misses) == 0 {
		return source, nil, unfound
	}
	if !found.Misses[0].Type.Namespaced {
		opts.Namespaces = nil
	}
	if source.Graph, err = graph.Build(ctx, r, opts); err != nil {
		return source, nil, err
	}
	switch absent := source.Absent(found.Misses[0], opts.Namespaces); len(absent) {
	case 0:
		return source, nil, unfound
	case 1:
		return source, absent[0], nil
	default:
		var namespaces []string
		for _, n := range absent {
			namespaces = append(namespaces, n.Namespace)
		}
		return source, nil, fmt.Errorf("%w; it is referred to in several namespaces, so pick one with -n: %s", unfound, strings.Join(namespaces, ", "))
	}
}

// namespaceOf returns where an object's relations begin, or none for anywhere.
func namespaceOf(ref snapshot.Ref) []string {
	switch {
	case ref.GroupKind() == snapshot.NamespaceKind:
		return []string{ref.Name}
	case ref.Namespace == "":
		return nil
	}
	return []string{ref.Namespace}
}

// noteGraphGaps warns that no edge is no proof. A reference to an object that
// was not captured shows as such, but one from it can't.
func (a *app) noteGraphGaps(m *snapshot.Manifest, namespaces []string) {
	const mostNamed = 4
	if listing := m.Coverage.Of(snapshot.PodKind, namespaces...); listing.State != snapshot.Complete {
		a.note("note: edges to and from pods may be lacking: %s", listing.Why())
	}
	if missed := excerpt.Unlisted(m, namespaces); len(missed) > 0 {
		a.note("note: edges from %s may be lacking: they could not be listed", words.Some(missed, mostNamed))
	}
}
