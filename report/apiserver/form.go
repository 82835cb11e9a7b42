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

// A batch is some objects of a list, each as JSON or as a table's row.
type batch struct {
	// table is nil unless a table was asked for.
	table *listing.Table
	items [][]byte
	// versions holds the resourceVersion of each row.
	versions []string
}

func (f form) encodeAll(ctx context.Context, l *listing.List) (b batch, err error) {
	if b.table, err = f.table(ctx, l); err != nil {
		return b, err
	}
	if b.table != nil {
		err = f.eachRow(ctx, b.table, func(o snapshot.Object, row []byte) {
			b.items = append(b.items, row)
			b.versions = append(b.versions, o.Get("metadata.resourceVersion").Str)
		})
		return b, err
	}
	for o, err := range l.Objects(ctx, snapshot.Whole) {
		if err != nil {
			return b, err
		}
		b.items = append(b.items, f.encode(o, f.as == asMetadata))
	}
	return b, nil
}

// alone returns an item of b as a whole document.
func (f form) alone(b batch, i int) ([]byte, error) {
	if b.table == nil {
		return b.items[i], nil
	}
	opening, err := f.opening(metav1.ListMeta{ResourceVersion: b.versions[i]}, b.table)
	return slices.Concat(opening, b.items[i], []byte("]}")), err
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

func (f form) eachRow(ctx context.Context, table *listing.Table, visit func(snapshot.Object, []byte)) error {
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
		visit(o, fmt.Appendf(nil, `{"cells":%s,"object":%s}`, encoded, object))
		return nil
	})
}

func (f form) encode(o snapshot.Object, onlyMetadata bool) []byte {
	if onlyMetadata {
		return fmt.Appendf(nil, `{"kind":%q,"apiVersion":%q,"metadata":%s}`, asMetadata, f.metaVersion, o.Get("metadata").Raw)
	}
	return convert(o, f.typ)
}
