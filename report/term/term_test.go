package term

import (
	"strings"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	for _, test := range [][2]string{
		{Safe("grüß ✓"), "grüß ✓"},
		{Safe("a\x1b[2J\u009b\r\n\u202e\xff"), `a\x1b[2J\u009b\r\n\u202e\xff`},
		{SafeLines("a\tb\r\nc\rd\a"), "a\tb\nc" + `\rd\a`},
		{string(SafeJSON([]byte("\"é\u009b\x7f\""))), `"é\u009b\u007f"`},
		{CSVCell("=1+1"), "'=1+1"},
		{CSVCell(" @cmd"), "' @cmd"},
		{CSVCell("-2+3"), "'-2+3"},
		{CSVCell("-2.5"), "-2.5"},
		{CSVCell("-inf"), "'-inf"},
		{CSVCell("＝1+1"), "'＝1+1"},
		{CSVCell(""), ""},
		{Safe("a\ufffe\uffff"), `a\ufffe\uffff`},
		{Command("a=b", "=ls", "", "it's $(x)"), `a=b '=ls' '' 'it'\''s $(x)'`},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestTable(t *testing.T) {
	table := Table{Header: []string{"NAME", "N", "MESSAGE"}, Right: []int{1}, Wrap: true}
	table.Add("日本語", "1200", "short")
	table.Add("a", "7", "this message is too long for one line of the screen")
	var out strings.Builder
	table.Print(Screen{Writer: &out, Width: 50})
	want := `
NAME        N   MESSAGE
日本語   1200   short
a           7   this message is too long for one
                line of the screen
`
	if got := "\n" + out.String(); got != want {
		t.Errorf("got%swant%s", got, want)
	}
}

func TestTableOnANarrowTerminal(t *testing.T) {
	table := Table{Wrap: true}
	table.Add("a", "runs", "ok")
	table.Add("b", "mounts", "no room for this message beside the rest")
	table.Add("a-name-that-is-longer-than-most", "owns", "")
	var out strings.Builder
	table.Print(Screen{Writer: &out, Width: 38})
	want := `
a                               runs
      ok
b                               mounts
      no room for this message beside
      the rest
a-name-that-is-longer-than-most   owns
`
	if got := "\n" + out.String(); got != want {
		t.Errorf("got%swant%s", got, want)
	}
}

func TestSplitTable(t *testing.T) {
	table := Table{Header: []string{"NAME", "ONE", "TWO", "THREE"}, Right: []int{1, 3}}
	table.Add("a", "1", "2", "3")
	var out strings.Builder
	for _, part := range table.Split(16) {
		part.Print(Screen{Writer: &out})
	}
	want := `
NAME   ONE   TWO
a        1   2
NAME   THREE
a          3
`
	if got := "\n" + out.String(); got != want {
		t.Errorf("got%swant%s", got, want)
	}
}
