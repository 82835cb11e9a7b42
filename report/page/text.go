package page

import (
	"net/url"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// longestText is the most letters of a message or a log line.
const longestText = 1500

func clip(text string) string { return words.Shorten(text, longestText) }

// cut returns the first items, and counts the rest.
func cut[T any](items []T, most int) (kept []T, more int) {
	kept = items[:min(len(items), most)]
	return kept, len(items) - len(kept)
}

// address gives the fragment under which the page shows an object.
func address(ref snapshot.Ref) string {
	parts := []string{"#object", url.PathEscape(ref.GroupKind().String())}
	if ref.Namespace != "" {
		parts = append(parts, url.PathEscape(ref.Namespace))
	}
	return strings.Join(append(parts, url.PathEscape(ref.Name)), "/")
}

// age is empty if either time is unknown.
func age(since, now time.Time) string {
	if since.IsZero() || now.IsZero() {
		return ""
	}
	return duration.HumanDuration(max(0, now.Sub(since)))
}
