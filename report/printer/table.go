package printer

import (
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/listing"
	"cmt/report/term"
)

// A sheet is a server's table with the columns that kubectl adds to it.
type sheet struct {
	*listing.Table
	printer
	withNamespace bool
	// qualifiedColumn is where names get their kind in front, or -1.
	qualifiedColumn int
}

func (p printer) sheets(ctx context.Context, wide bool) ([]sheet, error) {
	tables, err := p.list.Tables(ctx, wide)
	sheets := make([]sheet, len(tables))
	for i, t := range tables {
		sheets[i] = sheet{Table: t, printer: p, withNamespace: t.Type.Namespaced && !p.OneNamespace, qualifiedColumn: -1}
		if p.ShowKind || len(tables) > 1 {
			sheets[i].qualifiedColumn = slices.IndexFunc(t.Columns, func(c metav1.TableColumnDefinition) bool { return c.Format == "name" })
		}
	}
	return sheets, err
}

func (s sheet) headings() []string {
	var headings []string
	if s.withNamespace {
		headings = append(headings, "NAMESPACE")
	}
	for _, c := range s.Columns {
		headings = append(headings, strings.ToUpper(c.Name))
	}
	for _, key := range s.LabelColumns {
		headings = append(headings, strings.ToUpper(key[strings.LastIndexByte(key, '/')+1:]))
	}
	if s.ShowLabels {
		headings = append(headings, "LABELS")
	}
	return headings
}

// eachRow calls visit with the text of each row, which it must not keep.
func (s sheet) eachRow(ctx context.Context, visit func(item listing.Item, row []string) error) error {
	var row []string
	return s.EachRow(ctx, func(item listing.Item, cells []any) error {
		if row = row[:0]; s.withNamespace {
			row = append(row, item.Namespace)
		}
		for i, cell := range cells {
			text, isText := cell.(string)
			if !isText && cell != nil {
				text = fmt.Sprint(cell)
			}
			if i == s.qualifiedColumn {
				text = qualified(item, text)
			}
			row = append(row, text)
		}
		for _, key := range s.LabelColumns {
			row = append(row, item.Labels.Get(key))
		}
		if s.ShowLabels {
			row = append(row, labels.FormatLabels(item.Labels.Set()))
		}
		return visit(item, row)
	})
}

func printTables(ctx context.Context, p printer) error {
	sheets, err := p.sheets(ctx, p.Format.name == "wide")
	if err != nil {
		return err
	}
	for i, s := range slices.DeleteFunc(sheets, func(s sheet) bool { return s.Len() == 0 }) {
		if i > 0 && !p.NoHeaders {
			fmt.Fprintln(p.out)
		}
		if err := s.print(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s sheet) print(ctx context.Context) error {
	table := s.newTable(s.headings())
	status := slices.Index(s.headings(), "STATUS")
	err := s.eachRow(ctx, func(item listing.Item, row []string) error {
		cells := make([]term.Cell, len(row))
		for i, text := range row {
			cells[i].Text = firstLine(text)
		}
		if item.Pod != nil && item.Pod.Failing {
			cells[status].Color = term.Red
		}
		table.AddCells(cells...)
		return nil
	})
	if err == nil {
		table.Print(s.out)
	}
	return err
}

func (p printer) newTable(headings []string) *term.Table {
	if p.NoHeaders {
		return &term.Table{}
	}
	return &term.Table{Header: headings}
}

func firstLine(text string) string {
	if end := strings.IndexAny(text, "\n\r\f"); end >= 0 {
		return text[:end] + "..."
	}
	return text
}

// printCSV writes the wide columns. Several types share one header, so that
// the output is still one table.
func printCSV(ctx context.Context, p printer) error {
	sheets, err := p.sheets(ctx, true)
	if err != nil {
		return err
	}
	if len(p.list.Items) > 0 {
		sheets = slices.DeleteFunc(sheets, func(s sheet) bool { return s.Len() == 0 })
	}
	var header []string
	places := make([][]int, len(sheets))
	for i, s := range sheets {
		header, places[i] = merge(header, s.headings())
	}
	out := csv.NewWriter(p.out)
	if !p.NoHeaders {
		if err := out.Write(header); err != nil {
			return err
		}
	}
	for i, s := range sheets {
		record := make([]string, len(header))
		err := s.eachRow(ctx, func(_ listing.Item, row []string) error {
			for column, text := range row {
				record[places[i][column]] = term.CSVCell(text)
			}
			return out.Write(record)
		})
		if err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// merge adds to header the headings that it lacks, and says where each one is.
// A heading that is repeated, such as the label column STATUS, gets two places.
func merge(header, headings []string) (merged []string, places []int) {
	for _, heading := range headings {
		heading = term.CSVCell(heading)
		place := 0
		for place < len(header) && (header[place] != heading || slices.Contains(places, place)) {
			place++
		}
		if place == len(header) {
			header = append(header, heading)
		}
		places = append(places, place)
	}
	return header, places
}
