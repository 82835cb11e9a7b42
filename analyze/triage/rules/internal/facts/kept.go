package facts

import (
	"fmt"
	"strings"

	"cmt/analyze/logs"
	"cmt/analyze/triage/internal/phrase"
)

// Quote gives a line of a kept file as evidence. The end of the path is enough for 'cmt files' to print it.
func Quote(f logs.File, line int, text string) string {
	const shown = 3
	parts := strings.Split(f.Path, "/")
	return fmt.Sprintf("%s:%d: %s", strings.Join(parts[max(0, len(parts)-shown):], "/"), line, phrase.Brief(text))
}
