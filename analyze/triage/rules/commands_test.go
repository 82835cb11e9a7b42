package rules_test

import (
	"regexp"
	"strings"
	"testing"

	"cmt/analyze/triage"
)

// planted is plain in YAML, and a variable in a shell.
const planted = "x$evil-"

var (
	declaredName = regexp.MustCompile(`\bname(?:space)?: ([a-z][\w.-]*)`)
	nameOrKey    = regexp.MustCompile(`[\w.-]+(: )?`)
	// suggested finds a command, up to the end of its clause.
	suggested = regexp.MustCompile(`\b(kubectl|helm|crictl|journalctl|systemctl|etcdctl|lsblk|cmt) (?:[^.,;)]|[.,][^ ])*`)
	inQuotes  = regexp.MustCompile(`'[^' ]*'`)
)

// hostile renames all that a case names, but for what the rules know the platform by.
func (c testCase) hostile() testCase {
	names := map[string]bool{}
	for _, match := range declaredName.FindAllStringSubmatch(c.text, -1) {
		names[match[1]] = !strings.HasPrefix(match[1], "kube-")
	}
	c.text = nameOrKey.ReplaceAllStringFunc(c.text, func(word string) string {
		if names[word] {
			return planted + word
		}
		return word
	})
	return c
}

func TestCommandsQuoteNames(t *testing.T) {
	t.Parallel()
	reached := map[string]bool{}
	for _, c := range readCases(t) {
		for _, f := range analyze(t, c.hostile().open(t), triage.Options{}).Findings {
			for _, text := range append([]string{f.Fix}, f.Evidence...) {
				for _, command := range suggested.FindAllString(text, -1) {
					if strings.Contains(inQuotes.ReplaceAllString(command, ""), planted) {
						t.Errorf("%s: %s suggests %s", c.path, f.Rule, command)
					} else if strings.Contains(command, planted) {
						reached[f.Rule] = true
					}
				}
			}
		}
	}
	if len(reached) < 40 {
		t.Errorf("a planted name reached the commands of only %d rules", len(reached))
	}
}
