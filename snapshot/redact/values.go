package redact

import (
	"strings"
	"time"
)

// maxHarmlessLen is the length beyond which no value passes for a setting, a
// reference or a name.
const maxHarmlessLen = 512

var (
	// switchWords are settings under any name: PASSWORD=none.
	switchWords = setOf("true false yes no on off 0 1 -1 null nil none ~ ... {} [] undefined unset empty " +
		"enabled disabled auto required optional string")
	// methodWords are settings under names such as "auth" and "token".
	methodWords = setOf("basic bearer digest negotiate oauth oauth2 oidc ldap saml jwt tls mtls x509 iam rbac " +
		"webhook anonymous default kubernetes token")

	identifierChars = charsOf(alnumChars + "_-.:/@")
	variableChars   = charsOf(upperChars + digitChars + "_")
	dnsChars        = charsOf(lowerChars + digitChars + "-./_")
	pathChars       = charsOf(alnumChars + "_-./${}()*%@:~")
)

// removes reports whether a value goes, given that its name has this level.
func (l level) removes(value string) bool {
	if l == innocent {
		return false
	}
	value = strings.TrimSpace(value)
	if len(value) > maxHarmlessLen {
		return !isPublic(value) && (l >= token || !spaces.some(value) && !isJSONDocument(value))
	}
	if isGoneEncoded(value) || switchWords[strings.ToLower(value)] || isReference(value) || isLocation(value) ||
		isPublic(value) {
		return false
	}
	if l == password {
		return true
	}
	if isAmount(value) || !alnums.some(value) || namesStore(value) || methodWords[strings.ToLower(value)] {
		return false
	}
	switch l {
	case suspect:
		return !spaces.some(value) && isGenerated(value) && !isJSONDocument(value)
	case nameOrValue:
		return !spaces.some(value) && !isName(value) && !isJSONDocument(value)
	}
	return true
}

// isReference reports whether a value says where the credential comes from, or
// is a blank to be filled in.
func isReference(v string) bool {
	switch v[0] {
	case '$':
		if len(v) > 1 && variableChars.all(v[1:]) {
			return true
		}
		return hasAnyPrefix(v, "$(", "${", "$__") && hasAnySuffix(v, ")", "}") ||
			isVariable(v[1:])
	case '{', '#':
		return hasAnyPrefix(v, "{{", "#{") && strings.HasSuffix(v, "}")
	case '<':
		return strings.HasSuffix(v, ">") && !isGenerated(v)
	case '_':
		return variableChars.all(v) && strings.HasPrefix(v, "__") && strings.HasSuffix(v, "__")
	case '%':
		return len(v) == len("%s") || hasAnySuffix(v, "%", ")s", "}") && !digits.some(v)
	}
	return hasAnyPrefix(v, "vault:", "arn:", "env:", "file:", "ref+", "os.environ", "process.env.", "projects/")
}

// isVariable tells the name after the "$" of "$key_file" or "$oidc.clientSecret"
// from the rest of the password "$uper".
func isVariable(name string) bool {
	return nameChars.all(name) && !digits.some(name) && !isGenerated(name) &&
		(strings.ContainsAny(name, "_.") || !uppers.some(name) && levelOf(name) != innocent)
}

// isLocation reports whether a value is a file's path, or a URL with nothing
// in it that could be the credential itself.
func isLocation(v string) bool {
	if scheme, _, ok := strings.Cut(v, "://"); ok && dnsChars.all(scheme) {
		return !spaces.some(v) && !isGenerated(v)
	}
	rest := strings.TrimLeft(v, ".~")
	if !strings.HasPrefix(rest, "/") || !pathChars.all(rest) {
		return false
	}
	// One in 64 random keys in base64 begins with a slash, too.
	first, _, nested := strings.Cut(rest[1:], "/")
	return len(first) > 1 && dnsChars.all(first) && (nested || !digits.some(first)) && !isGenerated(first)
}

// isPublic reports whether a value is a certificate, a public key or an image's digest.
func isPublic(v string) bool {
	return isOnlyCertificates(v) || isIdentifier(v) && (strings.HasPrefix(v, "sha256:") || strings.Contains(v, "@sha256:")) ||
		hasAnyPrefix(v, "ssh-rsa AAAA", "ssh-ed25519 AAAA", "ecdsa-sha2-", beginArmor+"PUBLIC KEY", beginArmor+"PGP PUBLIC KEY")
}

// namesStore reports whether a value is the name of a file or Secret that holds credentials.
func namesStore(v string) bool {
	return hasAnySuffix(v, ".key", ".pem", ".crt", ".json", ".yaml", ".jks", ".p12",
		"-tls", "-cert", "-certs", "-creds", "-credentials") && isName(v)
}

// isAmount reports whether a value is a small number or a duration.
func isAmount(v string) bool {
	if !digits[v[0]] {
		return false
	}
	if number := strings.TrimSuffix(v, "d"); digits.all(number) {
		return len(number) <= len("86400")
	}
	_, err := time.ParseDuration(v)
	return err == nil
}

// isName reports whether a value reads as the name of an object or a constant:
// "db-credentials", "shop/tls-2", "AlwaysAllow", but not "hunter2".
func isName(v string) bool {
	if letters.all(v) {
		decoded, _ := decodeBase64(v)
		return lowers.all(v) || uppers[v[0]] && !isGenerated(v) && !isUserAndPassword(decoded)
	}
	return (dnsChars.all(v) || variableChars.all(v)) && (!alnums.all(v) || len(v) <= len("tls1")) && !isGenerated(v)
}

// isIdentifier reports whether a value could be a name, a label or an image.
func isIdentifier(v string) bool {
	return identifierChars.all(v) && !strings.Contains(v, "://")
}

// isGenerated reports whether a value has a stretch that no one would type: one
// that keeps changing between letters and digits, or between cases. It must be
// longer than the hashes in Kubernetes' own names.
func isGenerated(v string) bool {
	const longestNameHash = 10
	for i := alnums.find(v, 0); i < len(v); i = alnums.find(v, i) {
		start := i
		i = alnums.skip(v, i)
		if i-start <= longestNameHash {
			continue
		}
		digitChanges, humps := 0, 0
		for j := start + 1; j < i; j++ {
			if digits[v[j]] != digits[v[j-1]] {
				digitChanges++
			} else if uppers[v[j]] && lowers[v[j-1]] {
				humps++
			}
		}
		if digitChanges >= 3 || 4*(humps+digitChanges) >= i-start {
			return true
		}
	}
	return false
}

// isWord reports whether a value in a sentence is just one of its words.
func isWord(v string) bool {
	return !isGenerated(v) && wordChars.all(v)
}

var wordChars = charsOf(lowerChars + upperChars + "-_'.,:;?()/")

func isUserAndPassword(s string) bool {
	user, secret, _ := strings.Cut(s, ":")
	return user != "" && secret != "" && isText(s) && identifierChars.all(user)
}

// schemeLen returns the length of the "Bearer " or the like that a value
// begins with. The scheme is worth keeping.
func (l level) schemeLen(v string) int {
	scheme, _, ok := strings.Cut(window(v, 0, len("Negotiate ")), " ")
	if ok && l < password && authSchemes[strings.ToLower(scheme)] {
		return blanks.skip(v, len(scheme))
	}
	return 0
}

var authSchemes = setOf("bearer basic token digest negotiate ntlm apikey api-key oauth splunk ssws")
