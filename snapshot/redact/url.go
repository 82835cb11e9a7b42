package redact

import (
	"net/url"
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

var (
	urlEnds    = ascii.SetOf(" \t\r\n\"'<>`\\")
	pathStarts = ascii.SetOf("/")
	// plainURLChars are those that a URL has outside a password.
	plainURLChars = ascii.SetOf(ascii.AlnumChars + "-._~/?=&%+,:;#@")
)

// findURL looks for credentials in the URL whose "://" is at text[at].
func (f *finder) findURL(at int) int {
	start := at + len("://")
	rest := ascii.Window(f.text, start, maxHarmlessLen)
	rest = rest[:ascii.Spaces.Find(rest, 0)]
	if next := strings.Index(rest, "://"); next >= 0 {
		rest = rest[:next]
	}
	if strings.Contains(rest, "@sha256:") {
		return 0 // an image, as in "docker-pullable://app:v1@sha256:..."
	}
	next := 0
	if strings.Contains(rest, "@") {
		rest = rest[:f.quotedURLLen(at, rest)]
		if n := userInfoLen(rest); n > 0 {
			next = f.findUserInfo(start, start+n)
			start, rest = start+n, rest[n:]
		}
	}
	f.findPathTokens(start, rest[:urlEnds.Find(rest, 0)])
	return next
}

// quotedURLLen cuts what follows the "://" at text[at] at the end of its string, if any.
func (f *finder) quotedURLLen(at int, rest string) int {
	scheme := at - len(schemeChars.Trailing(ascii.Before(f.text, at, maxNameLen)))
	if ascii.At(f.text, scheme-2) != '\\' && scheme > 0 {
		if _, end, ok := readQuoted(f.text, scheme-1); ok {
			return min(len(rest), max(0, end-at-len("://")))
		}
	}
	return surroundOf(f.text, at).quotedEnd(rest)
}

var schemeChars = ascii.SetOf(ascii.AlnumChars + "+-.:")

func (f *finder) findUserInfo(start, end int) int {
	user, secret, _ := strings.Cut(f.text[start:end], ":")
	if secret != "" && secret != "x-oauth-basic" {
		if !isReference(secret) && !isGone(secret) {
			f.add(end-len(secret), end)
			f.learn(secret, named)
			if plain, err := url.PathUnescape(secret); err == nil {
				f.learn(plain, named)
			}
		}
		return end
	}
	// A token in place of the user, as for Git hosts, Sentry and NATS.
	if suspect.removes(user) || secret == "x-oauth-basic" && token.removes(user) {
		return f.add(start, start+len(user))
	}
	return 0
}

var (
	// hostAndMore is what may follow the "@" of a URL.
	hostAndMore = lazyRegexp(`^(?:[a-z\d][a-z\d\-_]+|[\w\-]+(?:\.[\w\-]+)+|\[[\da-f:]+\])(?::\d+)?` +
		`(?:(?:/(?:$|[a-z\d?])|[?;]\w+=|,[a-z][\w\-.]+:\d)[\w\-.~/?=&%+,:;@]*)?$`)
	// portAndSign is a port, or a variable for one, and what ends it.
	portAndSign = lazyRegexp(`^(?:\d{2,5}|[$({.]+[\w.]*(?i:port)\w*[)}]*)[/?#,;)"'<>\\\]]`)
)

// isHostAndPath tells "example.com:8443/users/me" from "user:password".
func isHostAndPath(s string) bool {
	host, rest, _ := strings.Cut(s, ":")
	if strings.ContainsAny(host, "/?[,\"'<>\\") {
		return true
	}
	port := portAndSign().FindString(rest)
	return host != "" && port != "" && (strings.Contains(host, ".") || plainURLChars.All(rest[len(port):]))
}

// userInfoLen returns the length of the "user:password" that a URL has after
// its scheme. People leave any sign in a password unescaped, so it ends at the
// "@" that a host follows.
func userInfoLen(rest string) int {
	end := strings.IndexByte(rest, '@')
	if end < 0 || isHostAndPath(rest[:end]) {
		return 0
	}
	for !hostAndMore().MatchString(rest[end+1:]) {
		next := strings.IndexByte(rest[end+1:], '@')
		if next < 0 {
			break
		}
		end += 1 + next
	}
	return end
}

// findSignature removes the signature that makes a URL a bearer token.
func (f *finder) findSignature(at int) int {
	name := at - len(ascii.Name.Trailing(ascii.Before(f.text, at, maxNameLen)))
	if !f.inQuery(skipEscape(f.text, name, at)) && !ascii.HasSuffixFold(f.text[name:at], "SharedAccess") {
		return 0
	}
	start := at + strings.IndexByte(f.text[at:], '=') + 1
	return f.addIf(token, start, wordEnd(f.text, start))
}
