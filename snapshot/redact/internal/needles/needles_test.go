package needles

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func randomText(source *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(text)
}

// Two letters make many needles share their heads, and many matches overlap.
func TestSetFindsWhatAPlainSearchDoes(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		sought := map[string]bool{}
		for range 200 {
			sought[randomText(source, "ab", MinLen+source.IntN(4))] = true
		}
		text := randomText(source, "ab", source.IntN(60))
		var want []Match
		for start := range len(text) {
			for end := start; end <= len(text); end++ {
				if sought[text[start:end]] {
					want = append(want, Match{start, end})
				}
			}
		}
		if diff := cmp.Diff(want, New(maps.Keys(sought)).In(text)); diff != "" {
			t.Fatalf("in %q:\n%s", text, diff)
		}
	}
}

func TestSieveCutsNoString(t *testing.T) {
	source := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		value := randomText(source, `":{[\a`, 12)
		quoted, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		sieve := New(slices.Values([]string{string(quoted[1 : len(quoted)-1])})).Sieve()
		object := `{"` + strings.Repeat("x", 50) + `":{"a":[{"b":VALUE}]}}`
		if sieve.Catches(strings.Replace(object, "VALUE", "1", 1)) {
			t.Fatalf("%s is caught where it is not", quoted)
		}
		if !sieve.Catches(strings.Replace(object, "VALUE", string(quoted), 1)) {
			t.Fatalf("%s is not caught", quoted)
		}
	}
}
