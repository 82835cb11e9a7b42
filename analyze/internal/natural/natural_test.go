package natural

import "testing"

func TestCompare(t *testing.T) {
	ascending := []string{"", "1", "a", "a-1", "a-2", "a-02", "a-10", "a-10-b", "a-99999999999999999999", "a-b", "a1", "b"}
	for i, a := range ascending {
		for j, b := range ascending {
			if got := Compare(a, b); got < 0 != (i < j) || got > 0 != (i > j) {
				t.Errorf("%q against %q: %d", a, b, got)
			}
		}
	}
}
