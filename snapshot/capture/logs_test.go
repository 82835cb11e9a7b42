package capture

import "testing"

func TestTail(t *testing.T) {
	for _, test := range []struct {
		log          string
		lines, bytes int
		want         string
	}{
		{"", 5, 100, ""},
		{"a\nb\nc\n", 5, 100, "a\nb\nc\n"},
		{"a\nb\nc\n", 2, 100, "b\nc\n"},
		{"a\nb\nc", 1, 100, "c"},
		{"first\nsecond\nthird\n", 5, 14, "second\nthird\n"},
		{"short\na very long last line\n", 5, 6, "a very"},
	} {
		if got := string(tail([]byte(test.log), test.lines, test.bytes)); got != test.want {
			t.Errorf("tail(%q, %d, %d) = %q, want %q", test.log, test.lines, test.bytes, got, test.want)
		}
	}
}
