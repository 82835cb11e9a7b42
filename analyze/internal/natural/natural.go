// Package natural orders text as people do.
package natural

import (
	"cmp"
	"strings"
)

// Compare compares runs of digits by value: "worker-2" < "worker-10".
func Compare(a, b string) int {
	for a != "" && b != "" {
		m, n := leadingDigits(a), leadingDigits(b)
		if m == 0 || n == 0 {
			if a[0] != b[0] {
				return cmp.Compare(a[0], b[0])
			}
			m, n = 1, 1
		} else {
			x, y := strings.TrimLeft(a[:m], "0"), strings.TrimLeft(b[:n], "0")
			if c := cmp.Or(len(x)-len(y), strings.Compare(x, y), m-n); c != 0 {
				return c
			}
		}
		a, b = a[m:], b[n:]
	}
	return len(a) - len(b)
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return n
}
