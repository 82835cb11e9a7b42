package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// A setting is what the way to a text says of it.
type setting struct {
	// configuration is set for env, arguments, ConfigMaps, annotations and the
	// specs of custom resources, as opposed to logs, messages and status.
	configuration bool
	// hinted is set if a file's name, a parent key or an earlier argument has
	// to do with logging in.
	hinted bool
	// described is set if the text's own name says that it is no credential.
	described bool
}

var (
	loginStems = strings.Fields(`user login logon admin root account community bind sasl identified member
		connect basic smtp ldap ftp mysql postgres`)
	// shortFlags are those that programs tend to take a password in.
	shortFlags = ascii.Words("-u -U -p -P -a -A -w -W -k -K -s -t -pw -X")
	// publicWords, at the end of a name, make its value no credential, as descriptiveWords do.
	publicWords = ascii.Words(`hash hashes digest commit sha sha1 sha512 sum etag nonce thumbprint thumbprints
		serial tag rev build release branch identifier number integrity spki pin kid myid uuid guid fsid tenant
		subscription project org organization account cluster zone region bucket workspace public pubkey cert
		certificate ca image sku class database db schema table queue topic group groups realm domain hostname
		handle snapshot instance node identity trace cn ou dc role roles`)
	digestStems = strings.Fields("git commit checkout sha sum digest hash revision version")
)

func hintsAtLogin(text string) bool {
	text = strings.ToLower(text)
	return mentionsCredential(text) || ascii.Contains(text, loginStems)
}

// describes reports whether a name says that its value is no credential.
func describes(name string) bool {
	if name == "h1" || strings.HasPrefix(name, "checksum") { // Go's and Helm's
		return true
	}
	words := ascii.SplitName(make([]string, 0, 8), ascii.Before(name, len(name), maxNameLen))
	if len(words) == 0 || levelOf(name) >= nameOrValue {
		return false
	}
	last := words[len(words)-1]
	if strings.HasSuffix(last, "key") || last == "keys" {
		return len(words) > 1 && plainKeys[words[len(words)-2]] || last == "publickey" || last == "sitekey"
	}
	return descriptiveWords[last] || publicWords[last] || ascii.HasSuffix(last, "name", "hash", "uuid")
}
