package spelling_test

import (
	"fmt"
	"testing"

	"cmt/snapshot/spelling"
)

func TestAnIndexKeepsTheNearestAmongFew(t *testing.T) {
	words := []string{"checkout"}
	for i := range 1000 {
		words = append(words, fmt.Sprint("cart-", i), fmt.Sprint(i, "-layout"))
	}
	index := spelling.NewIndex(words)
	for _, slip := range []string{"xheckout", "chekout", "checkotu", "checkouts"} {
		around := index.Around(slip)
		if got := spelling.Nearest(slip, around); got != "checkout" || len(around) > 16 {
			t.Errorf("%s: got %q among %d words", slip, got, len(around))
		}
	}
}
