package printer

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cmt/snapshot/jsonpath"
)

type customColumns struct {
	headings []string
	paths    []*jsonpath.Path
}

// parseCustomColumns reads "HEADING:PATH,HEADING:PATH". A path may hold commas.
func parseCustomColumns(text string) (printFunc, error) {
	var c customColumns
	for offset := 0; offset < len(text); {
		heading, _, found := strings.Cut(text[offset:], ":")
		if !found || strings.Contains(heading, ",") {
			column, _, _ := strings.Cut(heading, ",")
			return nil, fmt.Errorf("column %q is not HEADING:PATH", column)
		}
		path, end, err := jsonpath.ParseAt(text, offset+len(heading)+1)
		if err != nil {
			return nil, err
		}
		if end < len(text) && text[end] != ',' {
			return nil, &jsonpath.SyntaxError{Text: text, Offset: end, Message: "expected a comma"}
		}
		c.headings, c.paths = append(c.headings, heading), append(c.paths, path)
		offset = end + 1
	}
	return c.print, nil
}

// parseCustomColumnsFile reads a line of headings and a line of paths.
func parseCustomColumnsFile(text string) (printFunc, error) {
	first, second, _ := strings.Cut(text, "\n")
	c := customColumns{headings: strings.Fields(first)}
	for field := range strings.FieldsSeq(second) {
		path, err := jsonpath.Parse(field)
		if err != nil {
			return nil, err
		}
		c.paths = append(c.paths, path)
	}
	if len(c.paths) == 0 || len(c.paths) != len(c.headings) {
		return nil, errors.New("want a line of headings, and a line with a path for each")
	}
	return c.print, nil
}

func (c customColumns) print(ctx context.Context, p printer) error {
	table := p.newTable(c.headings)
	row := make([]string, len(c.paths))
	for o, err := range p.list.Objects(ctx, p.detail()) {
		if err != nil {
			return err
		}
		for i, path := range c.paths {
			row[i] = customCell(path.Find(o.JSON))
		}
		table.Add(row...)
	}
	table.Print(p.out)
	return nil
}

// customCell shows maps and lists in Go's notation, as kubectl does.
func customCell(values []any) string {
	if len(values) == 0 {
		return "<none>"
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = fmt.Sprint(v)
	}
	return strings.Join(texts, ",")
}
