// Package words writes numbers, amounts, times and lists for people to read.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Count gives "1 pod" or "1,200 pods", for a noun whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number groups the digits of a count in threes.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Some joins the first few items with commas, and counts the rest.
func Some(items []string, few int) string {
	if len(items) <= few+1 {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(items[:few], ", "), Number(len(items)-few))
}

// Shorten cuts the middle out of a text of more than most letters. Names differ
// at the end, images at both, and errors end in their cause.
func Shorten(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	letters := []rune(text)
	return string(letters[:most/2-1]) + "…" + string(letters[len(letters)-most/2:])
}

// Bytes gives a size in the binary unit that suits it: "512Mi", "1.20Gi".
func Bytes(n float64) string {
	units := []string{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}
	for math.Abs(n) >= 1024 && len(units) > 1 {
		n, units = n/1024, units[1:]
	}
	decimals := 0
	switch size := math.Abs(n); {
	case n == math.Trunc(n) || size >= 100:
	case size >= 10:
		decimals = 1
	default:
		decimals = 2
	}
	return strconv.FormatFloat(n, 'f', decimals, 64) + units[0]
}

// Quantity gives an amount of a resource for reading: bytes rounded as by
// [Bytes], anything else up to thousandths, as in "250m" or "7.91".
func Quantity(name corev1.ResourceName, q resource.Quantity) string {
	if inBytes(name) {
		return Bytes(math.Ceil(q.AsApproximateFloat64()))
	}
	q = q.DeepCopy()
	q.RoundUp(resource.Milli)
	if milli := q.MilliValue(); math.Abs(q.AsApproximateFloat64()) < 1 && milli != 0 {
		return strconv.FormatInt(milli, 10) + "m"
	}
	text := q.AsDec().String()
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

func inBytes(name corev1.ResourceName) bool {
	return name == corev1.ResourceMemory || name == corev1.ResourceStorage || name == corev1.ResourceEphemeralStorage ||
		strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// Time gives a moment in UTC, or "unknown".
func Time(t time.Time) string {
	if t.IsZero() {
		return "unknown"
	}
	return t.UTC().Format("2006-01-02 15:04:05 UTC")
}

// Joined puts ": " between the parts that are not empty.
func Joined(parts ...string) string {
	var text string
	for _, part := range parts {
		part = strings.TrimSpace(part)
		switch {
		case part == "" || part == text:
		case text == "":
			text = part
		default:
			text += ": " + part
		}
	}
	return text
}
