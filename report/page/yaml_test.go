package page

import (
	"fmt"
	"strings"
	"testing"

	"cmt/snapshot"
)

func TestLargeObjectsAreCutBeforeTheyAreConverted(t *testing.T) {
	const megabyte = 1 << 20
	var keys []string
	for i := range megabyte / 16 {
		keys = append(keys, fmt.Sprintf(`"key-%06d":"v"`, i))
	}
	for name, data := range map[string]string{
		"text": `"` + strings.Repeat(`ä line of text\n`, megabyte/16) + `"`,
		"line": `"` + strings.Repeat("ä", megabyte/2) + `"`,
		"list": "[" + strings.Repeat(`{"name":"item"},`, megabyte/16) + "{}]",
		"keys": "{" + strings.Join(keys, ",") + "}",
	} {
		const rest = `,"metadata":{"name":"big"},"status":{"phase":"Fine"}}`
		body := snapshot.Object{JSON: []byte(`{"data":` + data + rest)}
		if size := len(must(encode(abridge(body.Value(), 1<<16)))); size > 1<<17 {
			t.Errorf("%s: 64 KiB of it take %d bytes", name, size)
		}
		e := must(excerptOf(body))
		text := strings.Join(e.Lines, "\n")
		if !e.Cut || len(text) > mostYAMLBytes || !strings.HasSuffix(text, "  name: big\nstatus:\n  phase: Fine") {
			t.Errorf("%s: cut is %t, and %d bytes end in %q", name, e.Cut, len(text), text[max(0, len(text)-80):])
		}
	}
	small := snapshot.Object{JSON: []byte(`{"b":[1,true],"a":null}`)}
	if e := must(excerptOf(small)); fmt.Sprint(e) != "{[a: null b: - 1 - true] false}" {
		t.Errorf("a small object gives %v", e)
	}
}
