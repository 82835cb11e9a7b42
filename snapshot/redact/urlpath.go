package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// webhookPaths are the hosts, and the paths on them, after which the rest of a
// URL is a credential.
var webhookPaths = []string{
	"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
	"discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "api.telegram.org/bot",
	"webhook.office.com/webhookb2/", "outlook.office.com/webhook/", "hooks.zapier.com/hooks/catch/",
	"hc-ping.com/", "nosnch.in/", "/api/push/",
}

var (
	// idSegments come before the ids and hashes that URLs have in their paths.
	idSegments = ascii.Words(`id ids uid commit commits blob blobs raw tree archive sha256 manifests
		subscriptions tenants tenant projects project clusters cluster accounts account zones workspaces
		organizations orgs d folders builds pods containers instances volumes servers images download releases
		realms providers applications apps trace traces`)
	// idHosts have only ids in their paths.
	idHosts = strings.Fields(`microsoftonline. windows.net b2clogin. github gitlab. oidc. cognito-idp.
		docs.google. okta.com vault.azure.`)
	// storageSchemes are those of URLs whose paths are the names of files.
	storageSchemes = strings.Fields(`s3:// s3a:// gs:// file:// unix:// docker:// oci:// abfs:// abfss://
		wasbs:// hdfs:// azure:// gce:// aws:// openstack:// vsphere:// spiffe://`)
	// hookStems mark the URLs whose tokens go from logs and messages too.
	hookStems = strings.Fields(`hook ping push import token notif alert trigger ingest integration heartbeat
		receiver`)
)

// findPathTokens removes the tokens in the path of the host and path at text[start].
func (f *finder) findPathTokens(start int, address string) {
	for _, path := range webhookPaths {
		if i := strings.Index(ascii.Window(address, 0, maxNameLen), path); i >= 0 {
			f.addIf(token, start+i+len(path), min(start+len(address), wordEnd(f.text, start+i+len(path))))
			return
		}
	}
	address, _, _ = strings.Cut(address, "?")
	host, path, _ := strings.Cut(address, "/")
	if len(path) < shortestSegment || ascii.HasSuffix(f.text[:start], storageSchemes...) ||
		ascii.Contains(host, idHosts) {
		return
	}
	if !f.configuration && !ascii.Contains(address, hookStems) {
		return
	}
	f.findSegmentTokens(start+len(host)+len("/"), path)
}

// findSegmentTokens removes the tokens in the path at text[start].
func (f *finder) findSegmentTokens(start int, path string) {
	previous := ""
	for segment := range strings.SplitSeq(path, "/") {
		if n := tokenLen(segment); n > 0 && !idSegments[previous] && !Hidden(segment) {
			f.addGuess(start, start+n)
		}
		previous, start = strings.ToLower(segment), start+len(segment)+len("/")
	}
}

// tokenLen returns the length of the token that a path's segment begins with.
func tokenLen(segment string) int {
	name := segment[:segmentChars.Skip(segment, 0)]
	if first, _, _ := strings.Cut(name, "_"); isRandom(first) && !ascii.Uppers.Some(name) {
		return len(first)
	}
	if isRandom(name) || isUUID(name) || len(name) >= shortestSegment && ascii.Alnums.All(name) && isMixed(name) {
		return len(name)
	}
	return 0
}

const shortestSegment = 12

var segmentChars = ascii.SetOf(ascii.AlnumChars + "_-=+%")
