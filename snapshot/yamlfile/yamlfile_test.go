package yamlfile_test

import (
	"regexp"
	"strings"
	"testing"

	"cmt/snapshot/yamlfile"
)

func TestASlipHasItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\na: 1\n```\n":            "^line 1: .*Markdown fence",
		"a:\n- b:\u00a01\n  c: 2\n":       "^line 3: .*no-break space",
		"a: 1\nb: 2\nc: *d\n":             "^line 3: unknown anchor",
		"a:\n  b: 1\n  c: {name} fails\n": "^line 3: .*put quotes",
	} {
		_, err := yamlfile.Read(strings.NewReader(text))
		if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
