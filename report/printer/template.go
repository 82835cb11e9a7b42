package printer

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/printers"

	"cmt/report/term"
	"cmt/snapshot/jsonpath"
)

func jsonPathParser(asJSON bool) func(string) (printFunc, error) {
	return func(text string) (printFunc, error) {
		template, err := jsonpath.ParseTemplate(text)
		if err != nil {
			return nil, err
		}
		template.AsJSON = asJSON
		return func(ctx context.Context, p printer) error { return p.printJSONPath(ctx, template) }, nil
	}
}

func (p printer) printJSONPath(ctx context.Context, template *jsonpath.Template) error {
	out := &safeWriter{out: p.out, safe: term.SafeLines}
	if template.AsJSON {
		out.safe = func(text string) string { return string(term.SafeJSON([]byte(text))) }
	}
	defer out.flush()
	items := func(yield func([]byte, error) bool) {
		for o, err := range p.list.Objects(ctx, p.detail()) {
			if !yield(o.JSON, err) {
				return
			}
		}
	}
	if p.Single {
		for doc, err := range items {
			if err != nil {
				return err
			}
			return template.Execute(out, doc)
		}
	}
	return template.ExecuteList(out, jsonpath.List{Envelope: []byte(emptyList), Len: len(p.list.Items), Items: items})
}

func parseGoTemplate(text string) (printFunc, error) {
	template, err := printers.NewGoTemplatePrinter([]byte(text))
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, p printer) error { return p.printWhole(ctx, template) }, nil
}

func printKYAML(ctx context.Context, p printer) error {
	return p.printWhole(ctx, &printers.KYAMLPrinter{})
}

// printWhole uses one of kubectl's printers, which need all objects in memory.
func (p printer) printWhole(ctx context.Context, with printers.ResourcePrinter) error {
	root, err := p.decoded(ctx)
	if err != nil {
		return err
	}
	// On an error a template writes out all of its input, which helps nobody.
	var result bytes.Buffer
	if err := with.PrintObj(&unstructured.Unstructured{Object: root}, &result); err != nil {
		return err
	}
	_, err = io.WriteString(p.out, term.SafeLines(result.String()))
	return err
}

// decoded returns the List, or the single object, in full.
func (p printer) decoded(ctx context.Context) (map[string]any, error) {
	items := []any{}
	for o, err := range p.list.Objects(ctx, p.detail()) {
		if err != nil {
			return nil, err
		}
		items = append(items, jsonpath.Decode(o.JSON))
	}
	if p.Single {
		return items[0].(map[string]any), nil
	}
	list := jsonpath.Decode([]byte(emptyList)).(map[string]any)
	list["items"] = items
	return list, nil
}

// A safeWriter passes text through safe. It holds back the last
// word, which may end in half a character.
type safeWriter struct {
	out     io.Writer
	safe    func(string) string
	pending []byte
}

func (w *safeWriter) Write(data []byte) (int, error) {
	end := bytes.LastIndexAny(data, " \n") + 1
	var err error
	if end > 0 {
		_, err = io.WriteString(w.out, w.safe(string(w.pending)+string(data[:end])))
		w.pending = w.pending[:0]
	}
	w.pending = append(w.pending, data[end:]...)
	return len(data), err
}

// flush leaves a failed write for the screen's buffer to report.
func (w *safeWriter) flush() { fmt.Fprint(w.out, w.safe(string(w.pending))) }
