package redact

import (
	"net/url"
	"strings"
)

var (
	urlEnds       = charsOf(" \t\r\n\"'<>`\\")
	pathStarts    = charsOf("/")
	authorityEnds = charsOf("/?,")
	hostEnds      = charsOf(" \t\r\n\"'<>`\\/?#,;)")
)

// webhookPaths are the hosts, and the paths on them, after which the rest of a
// URL is a credential.
var webhookPaths = []string{
	"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
	"discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "api.telegram.org/bot",
	"webhook.office.com/webhookb2/", "outlook.office.com/webhook/",
}

// findURL looks for a credential in the URL whose "://" is at text[at].
func (f *finder) findURL(at int) int {
	start := at + len("://")
	rest := window(f.text, start, maxHarmlessLen)
	rest = rest[:urlEnds.find(rest, 0)]
	if next := strings.Index(rest, "://"); next >= 0 {
		rest = rest[:next]
	}
	for _, path := range webhookPaths {
		if i := strings.Index(window(rest, 0, maxNameLen), path); i >= 0 {
			return f.addIf(token, start+i+len(path), start+wordEnd(rest, i+len(path), false))
		}
	}
	if strings.Contains(rest, "@sha256:") {
		return 0 // an image, as in "docker-pullable://app:v1@sha256:..."
	}
	user, secret, hasPassword := strings.Cut(rest[:userInfoLen(rest)], ":")
	if hasPassword && secret != "" && secret != "x-oauth-basic" {
		start += len(user) + len(":")
		if !isGone(secret) && !isReference(secret) {
			return f.add(start, start+len(secret))
		}
		return start + len(secret)
	}
	// A token in place of the user, as for Git hosts and Sentry.
	if suspect.removes(user) || secret == "x-oauth-basic" && token.removes(user) {
		return f.add(start, start+len(user))
	}
	return 0
}

// userInfoLen returns the length of the "user:password" that a URL has after
// its scheme. People leave "@", "/" and "#" in passwords unescaped, so it ends
// at the last "@" before the host, and may hold a slash if what precedes that
// is no port.
func userInfoLen(rest string) int {
	authority := rest[:pathStarts.find(rest, 0)]
	host, port, hasPort := strings.Cut(authority, ":")
	first := strings.IndexByte(rest, '@')
	if first < 0 || strings.ContainsAny(host, "?[,") {
		return 0
	}
	port = port[:hostEnds.find(port, 0)]
	isPort := port != "" && digits.all(port) || strings.HasPrefix(port, "$")
	if first > len(authority) && (!hasPort || isPort) || isPort && strings.Contains(rest[:first], "?") {
		return 0
	}
	end := authorityEnds.find(rest, first)
	return strings.LastIndexByte(rest[:end], '@')
}

// findSignature removes the signature that makes a URL a bearer token.
func (f *finder) findSignature(at int) int {
	name := at - len(trailingRun(before(f.text, at, maxNameLen), nameChars))
	if !f.inQuery(skipEscape(f.text, name, at)) && !hasSuffixFold(f.text[name:at], "SharedAccess") {
		return 0
	}
	start := at + strings.IndexByte(f.text[at:], '=') + 1
	return f.addIf(token, start, wordEnd(f.text, start, false))
}

// findLogins reads the addresses that have no scheme: "user:password@host:5432"
// and Go's "user:password@tcp(host)/db".
func (f *finder) findLogins() {
	for at := range occurrences(f.text, "@") {
		address := window(f.text, at+1, maxNameLen)
		host := address[:nameChars.skip(address, 0)]
		port := address[min(len(host)+1, len(address)):]
		hasPort := byteAt(address, len(host)) == ':' && digits[byteAt(port, 0)] && !alnums[byteAt(port, digits.skip(port, 0))]
		if (!hasPort || host == "sha256") && !hasAnyPrefix(address, "tcp(", "unix(") {
			continue
		}
		login := before(f.text, at, maxNameLen)
		login = login[strings.LastIndexAny(login, " \t\r\n\"'`")+1:]
		if user, secret, _ := strings.Cut(login, ":"); !strings.Contains(login, "://") && user != "jdbc" && secret != "" {
			f.addIf(password, at-len(secret), at)
		}
	}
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

var (
	mediaTypeChars = charsOf(alnumChars + "/;=+.-")
	dataURLEnds    = charsOf(" \t\r\n\"\\")
)

// findDataURL looks inside a percent-encoded "data:" URL, which is how Ignition
// holds a node's files.
func (f *finder) findDataURL(at int) int {
	header := window(f.text, at+len("data:"), maxNameLen)
	header = header[:mediaTypeChars.skip(header, 0)]
	start := at + len("data:") + len(header) + len(",")
	if byteAt(f.text, start-1) != ',' || strings.HasSuffix(header, "base64") || f.layers >= maxLayers {
		return 0
	}
	end := dataURLEnds.find(f.text, start)
	content, err := url.PathUnescape(f.text[start:end])
	if err != nil {
		content = f.text[start:end]
	}
	// The markers in it are not encoded, and so were counted with the outer text.
	counted := f.markers
	if clean := f.decoded(content, scope{}); clean != content {
		f.edits = append(f.edits, edit{start, end, url.PathEscape(clean)})
	}
	f.markers = counted
	return end
}
