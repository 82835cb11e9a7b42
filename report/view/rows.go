package view

import (
	"encoding/csv"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"cmt/report/term"
	"cmt/snapshot"
)

// Rows prints the result of an SQL query: its Columns, each Row, then Close.
type Rows interface {
	Columns(names []string)
	Row(values []any) error
	Close() error
}

// sqlText gives NULL as nothing, and a blob in hexadecimal.
func sqlText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []byte:
		return hex.EncodeToString(v)
	}
	return fmt.Sprint(value)
}

// TableRows aligns its columns, and so prints only when it is closed.
func TableRows(s term.Screen) Rows { return &tableRows{screen: s} }

type tableRows struct {
	screen term.Screen
	table  term.Table
}

func (t *tableRows) Columns(names []string) {
	t.table.Header = names
	for i := range names {
		t.table.Right = append(t.table.Right, i)
	}
}

func (t *tableRows) Row(values []any) error {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = sqlText(value)
		switch value.(type) {
		case string, []byte:
			t.table.Right = slices.DeleteFunc(t.table.Right, func(column int) bool { return column == i })
		}
	}
	t.table.Add(texts...)
	return nil
}

func (t *tableRows) Close() error {
	t.table.Print(t.screen)
	return nil
}

// TabRows prints a header line and a line per row as they come, with tabs between the cells.
func TabRows(w io.Writer) Rows { return tabRows{w} }

type tabRows struct{ w io.Writer }

func (t tabRows) Columns(names []string) { _ = t.line(names) } // Row meets the error again.

func (t tabRows) Row(values []any) error {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = sqlText(value)
	}
	return t.line(cells)
}

func (t tabRows) line(cells []string) error {
	safe := make([]string, len(cells))
	for i, cell := range cells {
		safe[i] = term.Safe(cell)
	}
	_, err := fmt.Fprintln(t.w, strings.Join(safe, "\t"))
	return err
}

func (tabRows) Close() error { return nil }

// CSVRows prints a header line and a line per row.
func CSVRows(w io.Writer) Rows { return csvRows{csv.NewWriter(w)} }

type csvRows struct{ *csv.Writer }

func (c csvRows) Columns(names []string) {
	cells := make([]string, len(names))
	for i, name := range names {
		cells[i] = term.CSVCell(name)
	}
	_ = c.Write(cells) // Close reports it.
}

func (c csvRows) Row(values []any) error {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = term.CSVCell(sqlText(value))
	}
	return c.Write(cells)
}

func (c csvRows) Close() error {
	c.Flush()
	return c.Error()
}

// JSONRows prints an array with an object per row, as the sqlite3 shell does.
func JSONRows(w io.Writer) Rows { return &jsonRows{w: w} }

type jsonRows struct {
	w    io.Writer
	keys []string
	rows int
}

// Columns numbers repeated names, so that no value hides another.
func (j *jsonRows) Columns(names []string) {
	for _, name := range names {
		key := name
		for n := 2; slices.Contains(j.keys, key); n++ {
			key = fmt.Sprintf("%s:%d", name, n)
		}
		j.keys = append(j.keys, key)
	}
}

func (j *jsonRows) Row(values []any) error {
	line := []byte(",\n  {")
	if j.rows++; j.rows == 1 {
		line[0] = '['
	}
	for i, value := range values {
		if number, ok := value.(float64); ok && math.IsInf(number, 0) {
			value = nil
		} else if blob, ok := value.([]byte); ok {
			value = sqlText(blob)
		}
		encoded, err := json.Marshal(value, snapshot.Tolerant)
		if err != nil {
			return err
		}
		if i > 0 {
			line = append(line, ", "...)
		}
		line, _ = jsontext.AppendQuote(line, j.keys[i]) // Stray bytes are replaced.
		line = append(append(line, ": "...), encoded...)
	}
	_, err := j.w.Write(term.SafeJSON(append(line, '}')))
	return err
}

func (j *jsonRows) Close() error {
	end := "\n]\n"
	if j.rows == 0 {
		end = "[]\n"
	}
	_, err := io.WriteString(j.w, end)
	return err
}
