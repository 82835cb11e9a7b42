package words

import (
	"strings"
	"unicode"
)

// Command joins words into a line that a shell reads as just those words.
func Command(words ...string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@%+=:,./_-", r)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		// zsh expands a word that begins with "=".
		if quoted[i] = word; word == "" || word[0] == '=' || strings.ContainsFunc(word, special) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
