package redact

import (
	"strings"
	"time"

	"cmt/snapshot/redact/internal/ascii"
)

// maxHarmlessLen is the length beyond which no value passes for a setting, a
// reference or a name.
const maxHarmlessLen = 512

var (
	// switchWords are settings under any name: PASSWORD=none.
	switchWords = ascii.Words(`true false yes no on off 0 1 -1 null nil none ~ ... {} [] undefined unset empty
		enabled disabled auto required optional string`)
	// methodWords are settings under names such as "auth" and "token".
	methodWords = ascii.Words(`basic bearer digest negotiate oauth oauth2 oidc ldap saml jwt tls mtls x509 iam
		rbac webhook anonymous default kubernetes token`)

	identifierChars = ascii.SetOf(ascii.AlnumChars + "_-.:/@")
	variableChars   = ascii.SetOf(ascii.UpperChars + ascii.DigitChars + "_")
	dnsChars        = ascii.SetOf(ascii.LowerChars + ascii.DigitChars + "-./_")
	pathChars       = ascii.SetOf(ascii.AlnumChars + "_-./${}()*%@:~")
)

// secretIn reports whether a value goes, given that its name has this level,
// and from where on: a "Bearer " or a user's name is worth keeping.
func (l level) secretIn(value string) (offset int, ok bool) {
	if l == innocent {
		return 0, false
	}
	if offset = l.schemeLen(value); l.removes(value[offset:]) {
		return offset, true
	}
	if user, secret, _ := strings.Cut(value, ":"); l != suspect && l < token && isLogin(user, secret) {
		return len(user) + len(":"), true
	}
	return 0, false
}

// qualifiers come before a colon in the names of users and other things.
var qualifiers = ascii.Words(`system kube arn urn oidc ldap saml github gitlab google okta azure aad sso iam
	group role serviceaccount mailto eks aks gke htpasswd keycloak`)

// isLogin tells "app:secret" from "system:admin", "db:5432" and "user:me@example.com".
func isLogin(user, secret string) bool {
	first, _, _ := strings.Cut(secret, ":")
	return user != "" && userChars.All(user) && !qualifiers[strings.ToLower(user)] && first != "" &&
		!ascii.Spaces[first[0]] &&
		first[0] != '/' && !Hidden(first) && !strings.Contains(secret, "\n") && !isAmount(first) &&
		(!strings.Contains(first, "@") || !isHostOrFile(first)) && password.removes(first)
}

var userChars = ascii.SetOf(ascii.AlnumChars + "_-.@")

// removes reports whether a whole value goes.
func (l level) removes(value string) bool {
	if l <= login {
		return false
	}
	value = strings.TrimSpace(value)
	if len(value) > maxHarmlessLen {
		return !isPublic(value) && (l >= token || !ascii.Spaces.Some(value) && !isJSONDocument(value))
	}
	if isGoneEncoded(value) || switchWords[strings.ToLower(value)] || isReference(value) || isLocation(value) ||
		isPublic(value) {
		return false
	}
	if l == password {
		return true
	}
	if isAmount(value) || !ascii.Alnums.Some(value) || namesStore(value) || methodWords[strings.ToLower(value)] {
		return false
	}
	switch l {
	case suspect:
		return !ascii.Spaces.Some(value) && looksSecret(value) && !isJSONDocument(value)
	case nameOrValue:
		return !ascii.Spaces.Some(value) && (!isName(value) || isPassphrase(value)) && !isJSONDocument(value)
	}
	return true
}

// isLocation reports whether a value is a file's path, or a URL with nothing
// in it that could be the credential itself.
func isLocation(v string) bool {
	if scheme, _, ok := strings.Cut(v, "://"); ok && dnsChars.All(scheme) {
		return !ascii.Spaces.Some(v) && !isGenerated(v)
	}
	if ascii.Uppers[v[0]] && strings.HasPrefix(v[1:], `:\`) {
		return pathChars.All(strings.ReplaceAll(v, `\`, "/"))
	}
	rest := strings.TrimLeft(v, ".~")
	if !strings.HasPrefix(rest, "/") || !pathChars.All(rest) {
		return false
	}
	// One in 64 random keys in base64 begins with a slash, too.
	first, _, nested := strings.Cut(rest[1:], "/")
	if isGenerated(first) || isMixed(rest) && !rootFolders[first] {
		return false
	}
	return len(first) > 1 && dnsChars.All(first) && (nested || !ascii.Digits.Some(first))
}

var rootFolders = ascii.Words("tmp var etc opt usr home root srv run mnt app data work workspace")

// isPublic reports whether a value is a certificate, a public key or an image's digest.
func isPublic(v string) bool {
	return isOnlyCertificates(v) || isIdentifier(v) &&
		(strings.HasPrefix(v, "sha256:") || strings.Contains(v, "@sha256:")) ||
		ascii.HasPrefix(v, "ssh-rsa AAAA", "ssh-ed25519 AAAA", "ecdsa-sha2-",
			beginArmor+"PUBLIC KEY", beginArmor+"PGP PUBLIC KEY")
}

// namesStore reports whether a value is the name of a file or Secret that holds credentials.
func namesStore(v string) bool {
	return ascii.HasSuffix(v, ".key", ".pem", ".crt", ".json", ".yaml", ".jks", ".p12",
		"-tls", "-cert", "-certs", "-creds", "-credentials") && isName(v)
}

// isAmount reports whether a value is a small number or a duration.
func isAmount(v string) bool {
	if !ascii.Digits[v[0]] {
		return false
	}
	if number := strings.TrimSuffix(v, "d"); ascii.Digits.All(number) {
		return len(number) <= len("86400")
	}
	_, err := time.ParseDuration(v)
	return err == nil
}

// isName reports whether a value reads as the name of an object or a constant:
// "db-credentials", "shop/tls-2", "AlwaysAllow", but not "hunter2".
func isName(v string) bool {
	if ascii.Letters.All(v) {
		decoded, _ := decodeBase64(v)
		return ascii.Lowers.All(v) || ascii.Uppers[v[0]] && !isGenerated(v) && !isUserAndPassword(decoded)
	}
	return (dnsChars.All(v) || variableChars.All(v)) && (!ascii.Alnums.All(v) || len(v) <= len("tls1")) &&
		!isGenerated(v)
}

// isIdentifier reports whether a value could be a name, a label or an image.
func isIdentifier(v string) bool {
	return identifierChars.All(v) && !strings.Contains(v, "://")
}

func isIdentifierWithPath(v string) bool { return isIdentifier(v) && strings.ContainsAny(v, "/.:") }

// isWord reports whether a value in a sentence is just one of its words.
func isWord(v string) bool {
	return !isGenerated(v) && wordChars.All(v)
}

var wordChars = ascii.SetOf(ascii.LowerChars + ascii.UpperChars + "-_'.,:;?()/")

func isUserAndPassword(s string) bool {
	user, secret, _ := strings.Cut(s, ":")
	return user != "" && secret != "" && isText(s) && identifierChars.All(user)
}

// schemeLen returns the length of the "Bearer " or the like that a value
// begins with. The scheme is worth keeping.
func (l level) schemeLen(v string) int {
	scheme, _, ok := strings.Cut(ascii.Window(v, 0, len("Negotiate ")), " ")
	if ok && l < password && authSchemes[strings.ToLower(scheme)] {
		return ascii.Blanks.Skip(v, len(scheme))
	}
	return 0
}

var authSchemes = ascii.Words("bearer basic token digest negotiate ntlm apikey api-key oauth splunk ssws")
