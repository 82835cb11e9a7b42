//go:build e2e

package page

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// TestSizeIsBounded spends every budget, which takes too long under the race detector.
func TestSizeIsBounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var before, after []string
	for i := range 170 {
		// Each is too large for all to fit, in the changes as in the details.
		var data []string
		for key := range 40 {
			data = append(data, fmt.Sprintf(`"key%d":%q`, key, noise(random, 2400)))
		}
		name := fmt.Sprintf("bulk-%03d", i)
		before = append(before, configMap("shop", name, "small"))
		after = append(after, strings.Replace(before[i], `"mode":"small"`, strings.Join(data, ","), 1))
	}
	after = append(after, pod("zebra", "1", false))
	page := written(t, compared(t, snapshotOf(t, before), snapshotOf(t, after)))
	if len(page) >= 15_000_000 || len(page) < 10_000_000 {
		t.Errorf("the page has %d bytes, want it to use most of 15 MB", len(page))
	}
	wantInOrder(t, page, "further changes left out", "Left out to keep this file small", "Every unhealthy object has them", "  name: zebra")
}

// noise is text that hardly compresses.
func noise(random *rand.Rand, size int) string {
	text := make([]byte, size)
	for i := range text {
		text[i] = 'a' + byte(random.IntN(26))
	}
	return string(text)
}
