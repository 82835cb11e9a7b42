package listing

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/analyze/internal/natural"
	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
)

// A sortKey is a value, parsed once. Its zero value is that of an absent one.
type sortKey struct {
	class  class
	text   string
	number *resource.Quantity
	time   time.Time
}

// A class orders values that can't be compared with one another.
type class int

const (
	classAbsent class = iota
	classNumber
	classTime
	classText
)

func textKey(text string) sortKey { return sortKey{class: classText, text: text} }

func numberKey(n int64) sortKey {
	return sortKey{class: classNumber, number: resource.NewQuantity(n, resource.DecimalSI)}
}

func keyOf(value any) sortKey {
	switch v := value.(type) {
	case nil:
		return sortKey{}
	case int64:
		return numberKey(v)
	case float64:
		value = strconv.FormatFloat(v, 'g', -1, 64)
	}
	text := jsonpath.Text(value)
	if text == "" || text[0] == '<' && text[len(text)-1] == '>' { // "<none>" and its like
		return sortKey{}
	}
	if q, ok := snapshot.ParseQuantity(text); ok {
		return sortKey{class: classNumber, text: text, number: &q}
	}
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return sortKey{class: classTime, time: t}
	}
	return textKey(text)
}

// order returns the positions of keys, sorted stably.
func order(keys []sortKey) []int {
	keys = asDurations(keys)
	positions := make([]int, len(keys))
	for i := range positions {
		positions[i] = i
	}
	slices.SortFunc(positions, func(i, j int) int { return cmp.Or(keys[i].compare(&keys[j]), i-j) })
	return positions
}

// asDurations reads keys as durations if they all are. "5m" alone could as well
// be a quantity, but not beside "1h".
func asDurations(keys []sortKey) []sortKey {
	var durations []sortKey
	for _, key := range keys {
		if key.class != classAbsent {
			d, err := time.ParseDuration(key.text)
			if err != nil {
				return keys
			}
			key = numberKey(int64(d))
		}
		durations = append(durations, key)
	}
	return durations
}

func (k *sortKey) compare(other *sortKey) int {
	switch {
	case k.class != other.class:
		return cmp.Compare(k.class, other.class)
	case k.class == classNumber:
		return k.number.Cmp(*other.number)
	case k.class == classTime:
		return k.time.Compare(other.time)
	}
	return natural.Compare(k.text, other.text)
}
