package printer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"cmt/snapshot/textfile"
)

// A Format is a value of kubectl's -o flag. Its zero value is the table.
type Format struct {
	name, template string
	print          printFunc
}

type printFunc func(context.Context, printer) error

// Formats lists what [ParseFormat] takes.
const Formats = "wide, name, json, yaml, kyaml, csv, jsonpath=TEMPLATE, custom-columns=SPEC or go-template=TEMPLATE"

// ParseFormat reads a format and its template. The formats that have one also
// take it from a file, as in "jsonpath-file=FILE".
func ParseFormat(text string) (Format, error) {
	name, template, hasTemplate := strings.Cut(text, "=")
	f := Format{name: strings.ToLower(name), template: template}
	var plain bool
	if f.print, plain = plainFormat(f.name); plain && !hasTemplate {
		return f, nil
	}
	base, fromFile := strings.CutSuffix(f.name, "-file")
	var parse func(string) (printFunc, error)
	switch base {
	case "jsonpath":
		parse = jsonPathParser(false)
	case "jsonpath-as-json":
		parse = jsonPathParser(true)
	case "go-template", "template":
		parse = parseGoTemplate
	case "custom-columns":
		if parse = parseCustomColumns; fromFile {
			parse = parseCustomColumnsFile
		}
	default:
		return Format{}, errors.New("choose from " + Formats)
	}
	if template == "" {
		return Format{}, fmt.Errorf("nothing follows %s=", f.name)
	}
	if fromFile {
		data, err := os.ReadFile(template)
		if err != nil {
			return Format{}, err
		}
		if data, err = textfile.DecodeStrict(data); err != nil {
			return Format{}, fmt.Errorf("%s: %w", template, err)
		}
		f.template = string(data)
	}
	var err error
	f.print, err = parse(f.template)
	return f, err
}

func plainFormat(name string) (printFunc, bool) {
	switch name {
	case "", "text", "wide":
		return printTables, true
	case "name":
		return printNames, true
	case "json":
		return printJSON, true
	case "yaml":
		return printYAML, true
	case "kyaml":
		return printKYAML, true
	case "csv":
		return printCSV, true
	}
	return nil, false
}

// String returns the format's name.
func (f Format) String() string { return f.name }

// IsInert reports whether text names a format that neither reads a file nor, as a
// Go template is, is a program.
func IsInert(text string) bool {
	name, _, _ := strings.Cut(strings.ToLower(text), "=")
	_, plain := plainFormat(name)
	return plain || slices.Contains([]string{"jsonpath", "jsonpath-as-json", "custom-columns"}, name)
}

// IsTable reports whether f prints the API server's columns.
func (f Format) IsTable() bool { return slices.Contains([]string{"", "text", "wide", "csv"}, f.name) }

// ShowsEmptiness reports whether f prints a document, which itself shows that a
// list is empty.
func (f Format) ShowsEmptiness() bool {
	return slices.Contains([]string{"json", "yaml", "kyaml"}, f.name)
}
