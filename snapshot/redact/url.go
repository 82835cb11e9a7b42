package redact

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	urlEnds    = charsOf(" \t\r\n\"'<>`\\")
	pathStarts = charsOf("/")
	// plainURLChars are those that a URL has outside a password.
	plainURLChars = charsOf(alnumChars + "-._~/?=&%+,:;#@")
)

// webhookPaths are the hosts, and the paths on them, after which the rest of a
// URL is a credential.
var webhookPaths = []string{
	"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
	"discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "api.telegram.org/bot",
	"webhook.office.com/webhookb2/", "outlook.office.com/webhook/", "hooks.zapier.com/hooks/catch/",
	"hc-ping.com/", "nosnch.in/", "/api/push/",
}

// findURL looks for credentials in the URL whose "://" is at text[at].
func (f *finder) findURL(at int) int {
	start := at + len("://")
	rest := window(f.text, start, maxHarmlessLen)
	rest = rest[:spaces.find(rest, 0)]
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
	f.findPathTokens(start, rest[:urlEnds.find(rest, 0)])
	return next
}

// quotedURLLen cuts what follows the "://" at text[at] at the end of its string, if any.
func (f *finder) quotedURLLen(at int, rest string) int {
	scheme := at - len(trailingRun(before(f.text, at, maxNameLen), schemeChars))
	if byteAt(f.text, scheme-2) != '\\' && scheme > 0 {
		if _, end, ok := readQuoted(f.text, scheme-1); ok {
			return min(len(rest), max(0, end-at-len("://")))
		}
	}
	return surroundOf(f.text, at).quotedEnd(rest)
}

var schemeChars = charsOf(alnumChars + "+-.:")

func (f *finder) findUserInfo(start, end int) int {
	user, secret, _ := strings.Cut(f.text[start:end], ":")
	if secret != "" && secret != "x-oauth-basic" {
		if !isReference(secret) {
			f.edits = append(f.edits, f.passwordEdits(end-len(secret), end)...)
		}
		return end
	}
	// A token in place of the user, as for Git hosts, Sentry and NATS.
	if suspect.removes(user) || secret == "x-oauth-basic" && token.removes(user) {
		return f.add(start, start+len(user))
	}
	return 0
}

// passwordEdits removes a URL's password, whose copies need not be encoded.
func (f *finder) passwordEdits(start, end int) []edit {
	if isGone(f.text[start:end]) {
		return nil
	}
	f.learn(f.text[start:end], true)
	if plain, err := url.PathUnescape(f.text[start:end]); err == nil {
		f.learn(plain, true)
	}
	return []edit{{start: start, end: end}}
}

var (
	// hostAndMore is what may follow the "@" of a URL.
	hostAndMore = regexp.MustCompile(`^(?:[a-z\d][a-z\d\-_]+|[\w\-]+(?:\.[\w\-]+)+|\[[\da-f:]+\])(?::\d+)?(?:(?:/(?:$|[a-z\d?])|[?;]\w+=|,[a-z][\w\-.]+:\d)[\w\-.~/?=&%+,:;@]*)?$`)
	port        = regexp.MustCompile(`^(?:\d{2,5}|[$({.]+[\w.]*(?i:port)\w*[)}]*)(?:$|[/?#,;)"'<>\\\]])`)
)

// userInfoLen returns the length of the "user:password" that a URL has after
// its scheme. People leave any sign in a password unescaped, so it ends at the
// "@" that a host follows.
func userInfoLen(rest string) int {
	end := strings.IndexByte(rest, '@')
	if end < 0 {
		return 0
	}
	user, secret, hasPassword := strings.Cut(rest[:end], ":")
	if strings.ContainsAny(user, "/?[,\"'<>\\") ||
		hasPassword && user != "" && port.MatchString(secret) && !digits.all(secret) && !isReference(secret) &&
			(strings.Contains(user, ".") || plainURLChars.all(secret[len(port.FindString(secret)):])) {
		return 0 // the "@" is in a path or a query
	}
	for !hostAndMore.MatchString(rest[end+1:]) {
		next := strings.IndexByte(rest[end+1:], '@')
		if next < 0 {
			break
		}
		end += 1 + next
	}
	return end
}

var (
	// idSegments come before the ids and hashes that URLs have in their paths.
	idSegments = setOf("id ids uid commit commits blob blobs raw tree archive sha256 manifests subscriptions tenants " +
		"tenant projects project clusters cluster accounts account zones workspaces organizations orgs d folders " +
		"pods containers instances volumes servers images download releases realms providers applications apps trace traces")
	// idHosts have only ids in their paths.
	idHosts = strings.Fields("microsoftonline. windows.net b2clogin. github gitlab. oidc. cognito-idp. docs.google. okta.com vault.azure.")
	// storageSchemes are those of URLs whose paths are the names of files.
	storageSchemes = strings.Fields("s3:// s3a:// gs:// file:// unix:// docker:// oci:// abfs:// abfss:// wasbs:// hdfs:// " +
		"azure:// gce:// aws:// openstack:// vsphere:// spiffe://")
	// hookStems mark the URLs whose tokens go from logs and messages too.
	hookStems = strings.Fields("hook ping push import token notif alert trigger ingest integration heartbeat receiver")
)

// findPathTokens removes the tokens in the path of the host and path at text[start].
func (f *finder) findPathTokens(start int, address string) {
	for _, path := range webhookPaths {
		if i := strings.Index(window(address, 0, maxNameLen), path); i >= 0 {
			f.addIf(token, start+i+len(path), min(start+len(address), wordEnd(f.text, start+i+len(path))))
			return
		}
	}
	address, _, _ = strings.Cut(address, "?")
	host, path, _ := strings.Cut(address, "/")
	if len(path) < shortestSegment || hasAnySuffix(f.text[:start], storageSchemes...) || containsAny(host, idHosts) || !f.configuration && !containsAny(address, hookStems) {
		return
	}
	f.findSegmentTokens(start+len(host)+len("/"), path)
}

// findSegmentTokens removes the tokens in the path at text[start].
func (f *finder) findSegmentTokens(start int, path string) {
	previous := ""
	for segment := range strings.SplitSeq(path, "/") {
		if n := tokenLen(segment); n > 0 && !idSegments[previous] && !Hidden(segment) {
			f.add(start, start+n)
		}
		previous, start = strings.ToLower(segment), start+len(segment)+len("/")
	}
}

// tokenLen returns the length of the token that a path's segment begins with.
func tokenLen(segment string) int {
	name := segment[:segmentChars.skip(segment, 0)]
	if first, _, _ := strings.Cut(name, "_"); isRandom(first) && !uppers.some(name) {
		return len(first)
	}
	if isRandom(name) || isUUID(name) || len(name) >= shortestSegment && alnums.all(name) && isMixed(name) {
		return len(name)
	}
	return 0
}

const shortestSegment = 12

var segmentChars = charsOf(alnumChars + "_-=+%")

// findSignature removes the signature that makes a URL a bearer token.
func (f *finder) findSignature(at int) int {
	name := at - len(trailingRun(before(f.text, at, maxNameLen), nameChars))
	if !f.inQuery(skipEscape(f.text, name, at)) && !hasSuffixFold(f.text[name:at], "SharedAccess") {
		return 0
	}
	start := at + strings.IndexByte(f.text[at:], '=') + 1
	return f.addIf(token, start, wordEnd(f.text, start))
}

// findLogins reads the addresses that have no scheme: "user:password@host:5432",
// Go's "user:password@tcp(host)/db" and Oracle's "user/password@host:1521".
func (f *finder) findLogins() {
	for at := range occurrences(f.text, "@") {
		address := window(f.text, at+1, maxNameLen)
		host := address[:nameChars.skip(address, 0)]
		after := address[len(host):]
		certain := hasAnyPrefix(address, "tcp(", "unix(", "(", "//") || host != "" && hasPort(after)
		if !certain && host == "" || host == "sha256" {
			continue
		}
		start := f.loginStart(at)
		i := strings.IndexAny(f.text[start:at], ":/")
		if i <= 0 || start+i+1 == at || strings.Contains(f.text[start:at], "://") || strings.HasPrefix(f.text[start:], "jdbc:") {
			continue
		}
		user, secret := f.text[start:start+i], f.text[start+i+1:at]
		byLook := looksSecret(secret) && !isIdentifierWithPath(secret) && !strings.ContainsAny(secret, `=\`)
		if strings.Contains(user, "@") && digits[byteAt(secret, 0)] {
			continue // a list: 0@a:9093,1@b:9093
		}
		if f.text[start+i] == '/' {
			certain = certain && strings.HasPrefix(after, ":1521")
		} else if f.configuration && !qualifiers[strings.ToLower(user)] {
			certain = certain || lowers.all(host) && strings.HasPrefix(after, "/")
		}
		if certain || byLook && !qualifiers[strings.ToLower(user)] && (f.configuration || !isHostOrFile(host)) {
			f.addIf(password, at-len(secret), at)
		}
	}
}

func hasPort(s string) bool {
	return byteAt(s, 0) == ':' && digits[byteAt(s, 1)] && !alnums[byteAt(s, digits.skip(s, 1))]
}

// loginStart finds the start of the user's name before the "@" at text[at].
func (f *finder) loginStart(at int) int {
	word := before(f.text, at, maxNameLen)
	word = word[strings.LastIndexAny(word, " \t\r\n")+1:]
	if user := userChars.skip(word, 0); user > 0 && byteAt(word, user) == ':' && quoteAt(word, user+1) == "" {
		return at - len(word)
	}
	// A quote before the first colon opens a string; a later one may be the password's.
	for i := strings.LastIndexAny(word, "\"'`"); i >= 0; i = strings.LastIndexAny(word[:i], "\"'`") {
		if !strings.Contains(word[:i], ":") || strings.ContainsAny(word[max(0, i-1):i], ":,[(=\\") && strings.Contains(word[:i], word[i:i+1]) {
			return at - len(word) + i + 1
		}
	}
	return at - len(word)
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
	if clean := f.decoded(content, f.scope()); clean != content {
		f.edits = append(f.edits, edit{start, end, url.PathEscape(clean)})
	}
	f.markers = counted
	return end
}
