package term

import (
	"math/rand/v2"
	"slices"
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

func printed(table *Table, columns int) string {
	var out strings.Builder
	table.Print(Screen{Writer: &out, Width: columns})
	return "\n" + out.String()
}

func TestOneLongNameMovesOnlyItsOwnRow(t *testing.T) {
	const name = "a-name-that-is-so-much-longer-than-all-of-the-others"
	table := &Table{Wrap: true}
	table.Add(name, "down", "it has no room")
	for range 4 {
		table.Add("web", "up", "nothing is wrong with it at all")
	}
	others := strings.Repeat("web   up     nothing is wrong with it at all\n", 4)
	if got, want := printed(table, 60), "\n"+name+"\n      down   it has no room\n"+others; got != want {
		t.Errorf("on a terminal, got%swant%s", got, want)
	}
	if got := printed(table, 0); !strings.Contains(got, "\nweb"+strings.Repeat(" ", len(name))+"up     nothing") {
		t.Errorf("a pipe has lost its columns:%s", got)
	}
	table.Loose = true
	if got, want := printed(table, 0), "\n"+name+"   down   it has no room\n"+others; got != want {
		t.Errorf("in a pipe for people, got%swant%s", got, want)
	}
}

func TestProseGoesUnderColumnsThatLeaveNoRoom(t *testing.T) {
	table := &Table{Header: []string{"OBJECT", "HEALTH", "MESSAGE"}, Wrap: true}
	table.Add("deployment/checkout", "Degraded", "the image of its only container can't be pulled")
	table.Add("deployment/payments", "Degraded", "it crashes")
	want := `
OBJECT                HEALTH
    MESSAGE
deployment/checkout   Degraded
    the image of its only container
    can't be pulled
deployment/payments   Degraded
    it crashes
`
	if got := printed(table, 40); got != want {
		t.Errorf("got%swant%s", got, want)
	}
}

func TestAnyTableFitsAndLosesNothing(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	letters := []rune("abcdefghij-/ 日")
	for range 200 {
		table := &Table{Wrap: dice.IntN(2) == 0}
		var all strings.Builder
		for range dice.IntN(8) {
			row := make([]string, dice.IntN(7))
			for i := range row {
				for range dice.IntN(1 + dice.IntN(150)) {
					row[i] += string(letters[dice.IntN(len(letters))])
				}
				all.WriteString(row[i])
			}
			table.Add(row...)
		}
		columns := 20 + dice.IntN(180)
		got := printed(table, columns)
		if strings.Join(strings.Fields(got), "") != strings.ReplaceAll(all.String(), " ", "") {
			t.Fatalf("at %d columns, text is lost from%s", columns, got)
		}
		for line := range strings.SplitSeq(got, "\n") {
			if width(line) > columns {
				t.Fatalf("%q is wider than %d columns", line, columns)
			}
		}
	}
}

func TestWrapKeepsLinksWhole(t *testing.T) {
	const link = "https://kb.example.com/articles/12"
	if got, want := wrap("see "+link+" now", 20, 20), []string{"see", link, "now"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
