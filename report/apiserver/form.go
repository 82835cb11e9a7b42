package apiserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"mime"
	"net/http"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// The kinds that a client may ask for in place of the objects' own.
const (
	asTable    = "Table"
	asMetadata = "PartialObjectMetadata"
)

// A form is the shape in which a client wants objects.
type form struct {
	typ catalog.Type
	// as is asTable, asMetadata or empty, and metaVersion is that kind's apiVersion.
	as, metaVersion string
	// include says what a table's rows hold of their objects.
	include metav1.IncludeObjectPolicy
}

// negotiate takes the first acceptable form that is JSON.
func negotiate(req request) (form, error) {
	f := form{typ: req.typ, include: metav1.IncludeObjectPolicy(req.URL.Query().Get("includeObject"))}
	for accepted := range strings.SplitSeq(cmp.Or(req.Header.Get("Accept"), "*/*"), ",") {
		media, parameters, _ := mime.ParseMediaType(accepted)
		f.as, f.metaVersion = strings.TrimSuffix(parameters["as"], "List"), metav1.GroupName+"/"+cmp.Or(parameters["v"], "v1")
		if slices.Contains([]string{"application/json", "application/*", "*/*"}, media) && slices.Contains([]string{"", asTable, asMetadata}, f.as) {
			return f, nil
		}
	}
	return f, statusError(http.StatusNotAcceptable, metav1.StatusReasonNotAcceptable, "a snapshot answers only in application/json")
}

// typeMeta returns the type of one object in this form, or with the suffix "List", of many.
func (f form) typeMeta(suffix string) metav1.TypeMeta {
	switch f.as {
	case asTable:
		return metav1.TypeMeta{APIVersion: f.metaVersion, Kind: asTable}
	case asMetadata:
		return metav1.TypeMeta{APIVersion: f.metaVersion, Kind: asMetadata + suffix}
	}
	return metav1.TypeMeta{APIVersion: f.typ.GroupVersionKind().GroupVersion().String(), Kind: f.typ.Kind + suffix}
}

// opening returns a list or a table up to the bracket that its items follow.
func (f form) opening(meta metav1.ListMeta, table *listing.Table) ([]byte, error) {
	head := struct {
		metav1.TypeMeta
		Metadata metav1.ListMeta                `json:"metadata"`
		Columns  []metav1.TableColumnDefinition `json:"columnDefinitions,omitempty"`
	}{TypeMeta: f.typeMeta("List"), Metadata: meta}
	items := "items"
	if table != nil {
		head.Columns, items = table.Columns, "rows"
	}
	data, err := json.Marshal(head)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(data[:len(data)-1], ",%q:[", items), nil
}

// writeList streams l, so that no more than one object is encoded at a time.
func (f form) writeList(ctx context.Context, out *reply, l *listing.List, meta metav1.ListMeta) error {
	table, err := f.table(ctx, l)
	if err != nil {
		return err
	}
	opening, err := f.opening(meta, table)
	if err != nil {
		return err
	}
	out.text(string(opening))
	separator := ""
	err = f.eachItem(ctx, l, table, func(_ snapshot.Object, item []byte) error {
		out.text(separator)
		separator = ","
		_, err := out.Write(item)
		return err
	})
	out.text("]}\n")
	return err
}

// eachAlone calls visit with each object of l as a whole document.
func (f form) eachAlone(ctx context.Context, l *listing.List, visit func([]byte) error) error {
	table, err := f.table(ctx, l)
	if err != nil {
		return err
	}
	return f.eachItem(ctx, l, table, func(o snapshot.Object, item []byte) error {
		if table == nil {
			return visit(item)
		}
		opening, err := f.opening(metav1.ListMeta{ResourceVersion: o.Get("metadata.resourceVersion").Str}, table)
		if err != nil {
			return err
		}
		return visit(slices.Concat(opening, item, []byte("]}")))
	})
}

// table returns nil unless a table was asked for.
func (f form) table(ctx context.Context, l *listing.List) (*listing.Table, error) {
	if f.as != asTable {
		return nil, nil
	}
	tables, err := l.Tables(ctx, true)
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}

// eachItem calls visit with each object of l and its JSON, or that of its row.
func (f form) eachItem(ctx context.Context, l *listing.List, table *listing.Table, visit func(snapshot.Object, []byte) error) error {
	if table != nil {
		return f.eachRow(ctx, table, visit)
	}
	for o, err := range l.Objects(ctx, snapshot.Whole) {
		if err != nil {
			return err
		}
		if err := visit(o, f.encode(o, f.as == asMetadata)); err != nil {
			return err
		}
	}
	return nil
}

func (f form) eachRow(ctx context.Context, table *listing.Table, visit func(snapshot.Object, []byte) error) error {
	detail := snapshot.Lean
	if f.include == metav1.IncludeObject {
		detail = snapshot.Whole
	}
	next, stop := iter.Pull2(table.Objects(ctx, detail))
	defer stop()
	return table.EachRow(ctx, func(_ listing.Item, cells []any) error {
		o, err, _ := next()
		if err != nil {
			return err
		}
		encoded, err := json.Marshal(cells)
		if err != nil {
			return err
		}
		object := []byte("null")
		if f.include != metav1.IncludeNone {
			object = f.encode(o, f.include != metav1.IncludeObject)
		}
		return visit(o, fmt.Appendf(nil, `{"cells":%s,"object":%s}`, encoded, object))
	})
}

func (f form) encode(o snapshot.Object, onlyMetadata bool) []byte {
	if onlyMetadata {
		return fmt.Appendf(nil, `{"kind":%q,"apiVersion":%q,"metadata":%s}`, asMetadata, f.metaVersion, o.Get("metadata").Raw)
	}
	return convert(o, f.typ)
}
