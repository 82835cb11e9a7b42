package printer

import (
	"context"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
)

// emptyList is the List in which kubectl wraps objects.
const emptyList = `{"apiVersion":"v1","items":[],"kind":"List","metadata":{"resourceVersion":""}}`

// An encoding writes objects one at a time, so that memory stays flat.
type encoding struct {
	// document encodes an object by itself, and item as an element of the List.
	document, item func(doc []byte) ([]byte, error)
	// The List's text before, between and after its items.
	opening, separator, closing string
}

func (p printer) encode(ctx context.Context, e encoding) error {
	if len(p.list.Items) == 0 {
		return write(p.out, "", []byte(emptyList), e.document)
	}
	before, encode, after := e.opening, e.item, e.closing
	if p.Single {
		before, encode, after = "", e.document, ""
	}
	for o, err := range p.list.Objects(ctx, p.detail()) {
		if err != nil {
			return err
		}
		if err := write(p.out, before, o.JSON, encode); err != nil {
			return fmt.Errorf("%s: %w", o.Ref, err)
		}
		before = e.separator
	}
	_, err := io.WriteString(p.out, after)
	return err
}

func write(w io.Writer, before string, doc []byte, encode func([]byte) ([]byte, error)) error {
	data, err := encode(doc)
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s", before, data)
	}
	return err
}

func printJSON(ctx context.Context, p printer) error {
	const indent, itemIndent = "    ", "        "
	// kubectl's style is that of encoding/json for a map.
	style := json.JoinOptions(snapshot.Tolerant, jsontext.WithIndent(indent), jsontext.ReorderRawObjects(true),
		jsontext.CanonicalizeRawFloats(true), jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true))
	var buffer []byte
	format := func(doc []byte, prefix string) (_ []byte, err error) {
		buffer, err = jsontext.AppendFormat(buffer[:0], doc, style, jsontext.WithIndentPrefix(prefix))
		return term.SafeJSON(buffer), err
	}
	return p.encode(ctx, encoding{
		document: func(doc []byte) ([]byte, error) {
			data, err := format(doc, "")
			return append(data, '\n'), err
		},
		item:      func(doc []byte) ([]byte, error) { return format(doc, itemIndent) },
		opening:   "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n" + itemIndent,
		separator: ",\n" + itemIndent,
		closing:   "\n    ],\n    \"kind\": \"List\",\n    \"metadata\": {\n        \"resourceVersion\": \"\"\n    }\n}\n",
	})
}

func printYAML(ctx context.Context, p printer) error {
	return p.encode(ctx, encoding{
		document: func(doc []byte) ([]byte, error) { return term.YAML(jsonpath.Decode(doc)) },
		item:     func(doc []byte) ([]byte, error) { return term.YAML([]any{jsonpath.Decode(doc)}) },
		opening:  "apiVersion: v1\nitems:\n",
		closing:  "kind: List\nmetadata:\n  resourceVersion: \"\"\n",
	})
}
