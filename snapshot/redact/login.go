package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// findLogins reads the addresses that have no scheme: "user:password@host:5432",
// Go's "user:password@tcp(host)/db" and Oracle's "user/password@host:1521".
func (f *finder) findLogins() {
	for at := range ascii.Occurrences(f.text, "@") {
		address := ascii.Window(f.text, at+1, maxNameLen)
		if !ascii.Name[ascii.At(address, 0)] && !ascii.HasPrefix(address, "(", "//", ":") ||
			strings.HasPrefix(address, "sha256") {
			continue
		}
		login := loginBefore(f.text, at)
		sign := strings.IndexAny(login, ":/")
		if sign > 0 && sign < len(login)-1 && f.isLoginAt(login, sign, address) {
			f.addIf(password, at-len(login)+sign+1, at)
		}
	}
}

// isLoginAt judges what comes before an address, given where its user's name would end.
func (f *finder) isLoginAt(login string, sign int, address string) bool {
	user, secret := login[:sign], login[sign+1:]
	host := address[:ascii.Name.Skip(address, 0)]
	after := address[len(host):]
	switch {
	case strings.Contains(login, "://"), user == "jdbc":
		return false
	case strings.Contains(user, "@") && ascii.Digits[secret[0]]: // a list: 0@a:9093,1@b:9093
		return false
	case strings.HasPrefix(after, ":1521"):
		return true
	case login[sign] == ':' && (hasPort(after) || ascii.HasPrefix(address, "tcp(", "unix(", "(", "//")):
		return true
	case qualifiers[strings.ToLower(user)]:
		return false
	case login[sign] == ':' && f.configuration && ascii.Lowers.All(host) && strings.HasPrefix(after, "/"):
		return true
	case login[sign] == ':' && f.configuration && ascii.Alnums.All(secret) && isHostOrFile(host) && userChars.All(user):
		return !mailLabels[strings.ToLower(user)]
	}
	return (f.configuration || !isHostOrFile(host)) &&
		looksSecret(secret) && !isIdentifierWithPath(secret) && !strings.ContainsAny(secret, `=\`)
}

// mailLabels come before a colon and a mail address.
var mailLabels = ascii.Words(`user email mail to from cc owner contact author maintainer member sip sips xmpp
	smtp acct`)

func hasPort(s string) bool {
	return ascii.At(s, 0) == ':' && ascii.Digits[ascii.At(s, 1)] && !ascii.Alnums[ascii.At(s, ascii.Digits.Skip(s, 1))]
}

// loginBefore returns the word that ends at the "@" at text[at].
func loginBefore(text string, at int) string {
	word := ascii.Before(text, at, maxNameLen)
	word = word[strings.LastIndexAny(word, " \t\r\n")+1:]
	if user := userChars.Skip(word, 0); user > 0 && ascii.At(word, user) == ':' && quoteAt(word, user+1) == "" {
		return word
	}
	// A quote opens a string if no colon came before it, or a quoted key did. Any other may be the password's.
	const anyQuote = "\"'`"
	for i := strings.LastIndexAny(word, anyQuote); i >= 0; i = strings.LastIndexAny(word[:i], anyQuote) {
		lead := word[:i]
		followsKey := ascii.HasSuffix(lead, ":", ",", "[", "(", "=", `\`) && strings.IndexByte(lead, word[i]) >= 0
		if followsKey || !strings.Contains(lead, ":") {
			return word[i+1:]
		}
	}
	return word
}

// findOracleDSN reads "jdbc:oracle:thin:user/password@host".
func (f *finder) findOracleDSN(at int) int {
	dsn := ascii.Window(f.text, at, maxNameLen)
	dsn = dsn[:ascii.Spaces.Find(dsn, 0)]
	login := dsn[:max(0, strings.LastIndexByte(dsn, '@'))]
	if user, secret, _ := strings.Cut(login, "/"); secret != "" && !strings.Contains(user, "@") {
		return f.addIf(password, at+len(login)-len(secret), at+len(login))
	}
	return 0
}
