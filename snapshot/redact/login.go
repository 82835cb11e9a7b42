package redact

import "strings"

// findLogins reads the addresses that have no scheme: "user:password@host:5432",
// Go's "user:password@tcp(host)/db" and Oracle's "user/password@host:1521".
func (f *finder) findLogins() {
	for at := range occurrences(f.text, "@") {
		address := window(f.text, at+1, maxNameLen)
		if !nameChars[byteAt(address, 0)] && !hasAnyPrefix(address, "(", "//") || strings.HasPrefix(address, "sha256") {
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
	host := address[:nameChars.skip(address, 0)]
	after := address[len(host):]
	switch {
	case strings.Contains(login, "://"), user == "jdbc":
		return false
	case strings.Contains(user, "@") && digits[secret[0]]: // a list: 0@a:9093,1@b:9093
		return false
	case strings.HasPrefix(after, ":1521"):
		return true
	case login[sign] == ':' && (hasPort(after) || hasAnyPrefix(address, "tcp(", "unix(", "(", "//")):
		return true
	case qualifiers[strings.ToLower(user)]:
		return false
	case login[sign] == ':' && f.configuration && lowers.all(host) && strings.HasPrefix(after, "/"):
		return true
	}
	return (f.configuration || !isHostOrFile(host)) &&
		looksSecret(secret) && !isIdentifierWithPath(secret) && !strings.ContainsAny(secret, `=\`)
}

func hasPort(s string) bool {
	return byteAt(s, 0) == ':' && digits[byteAt(s, 1)] && !alnums[byteAt(s, digits.skip(s, 1))]
}

// loginBefore returns the word that ends at the "@" at text[at].
func loginBefore(text string, at int) string {
	word := before(text, at, maxNameLen)
	word = word[strings.LastIndexAny(word, " \t\r\n")+1:]
	if user := userChars.skip(word, 0); user > 0 && byteAt(word, user) == ':' && quoteAt(word, user+1) == "" {
		return word
	}
	// A quote opens a string if no colon came before it, or a quoted key did. Any other may be the password's.
	const anyQuote = "\"'`"
	for i := strings.LastIndexAny(word, anyQuote); i >= 0; i = strings.LastIndexAny(word[:i], anyQuote) {
		lead := word[:i]
		followsKey := hasAnySuffix(lead, ":", ",", "[", "(", "=", `\`) && strings.IndexByte(lead, word[i]) >= 0
		if followsKey || !strings.Contains(lead, ":") {
			return word[i+1:]
		}
	}
	return word
}

// findOracleDSN reads "jdbc:oracle:thin:user/password@host".
func (f *finder) findOracleDSN(at int) int {
	dsn := window(f.text, at, maxNameLen)
	login, _, hasHost := strings.Cut(dsn[:urlEnds.find(dsn, 0)], "@")
	if _, secret, _ := strings.Cut(login, "/"); hasHost && secret != "" {
		return f.addIf(password, at+len(login)-len(secret), at+len(login))
	}
	return 0
}
