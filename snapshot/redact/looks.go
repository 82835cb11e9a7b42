package redact

import "strings"

// What follows judges a value by its look alone.

// looksSecret reports whether a value is more like a password or a token than
// like a name or a setting. It needs a hint from the value's surroundings.
func looksSecret(v string) bool { return isGenerated(v) || isTyped(v) || isPassphrase(v) }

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
		if t := textureOf(v[start:i]); t.digitChanges >= 3 || 4*(t.humps+t.digitChanges) >= i-start {
			return true
		}
	}
	return false
}

// A texture counts what tells random letters and digits from words.
type texture struct {
	// digitChanges go to or from a digit, and humps from lower to upper case.
	digitChanges, humps int
	// wordy is the number of letters in runs that could be syllables.
	wordy int
}

func textureOf(s string) texture {
	var t texture
	for i := 1; i < len(s); i++ {
		if digits[s[i]] != digits[s[i-1]] {
			t.digitChanges++
		} else if uppers[s[i]] && lowers[s[i-1]] {
			t.humps++
		}
	}
	for i := lowers.find(s, 0); i < len(s); i = lowers.find(s, i) {
		start := i
		if i = lowers.skip(s, i); i-start >= 2 && isSayable(s[start:i]) {
			t.wordy += i - start
		}
	}
	return t
}

var vowels = charsOf("aeiouy")

// isSayable reports whether lower-case letters have a vowel, and no five in a row lack one.
func isSayable(s string) bool {
	for i := 0; i < len(s); i++ {
		start := i
		if i = vowels.find(s, i); i-start >= 5 || i-start == len(s) {
			return false
		}
	}
	return true
}

const shortestToken = 16

// isRandom is a stricter isGenerated, for a value that has no name: one stretch
// of it is random in both cases, or all of it is in one, but for a short prefix.
// Names made of hashes, such as "pvc-<UUID>", are not.
func isRandom(v string) bool {
	if len(v) < shortestToken {
		return false
	}
	if !lowers.some(v) || !uppers.some(v) {
		const shortest = 20
		body := v[strings.IndexByte(window(v, 0, len("abcdef_")), '_')+1:]
		return len(body) >= shortest && alnums.all(body) && textureOf(body).digitChanges >= 4
	}
	for i := alnums.find(v, 0); i < len(v); i = alnums.find(v, i) {
		start := i
		i = alnums.skip(v, i)
		if run := v[start:i]; len(run) >= shortestToken && isMixed(run) || len(run) >= 10 && isMixed(run) && isMixed(v) {
			return true
		}
	}
	return false
}

func isMixed(s string) bool {
	if !uppers.some(s) || !lowers.some(s) || strings.HasPrefix(s, "0x") {
		return false
	}
	t := textureOf(s)
	return 2*t.wordy < len(s) && 6*(t.humps+t.digitChanges) >= len(s)
}

var (
	// typedChars are those of a password that can be told from a path, an address or code.
	typedChars = charsOf(alnumChars + "!@#$%^&*?+")
	// numbered are the words that a number follows in technical names: SHA256, IPv6.
	numbered = setOf("sha md aes rsa hs rs es base x utf ip ipv v oauth auth http ec k log alpha beta rfc iso pkcs " +
		"ed p tls ssl int uint float amd arm route pbkdf argon saml socks neo")
)

// isTyped reports whether a value is what people make up to meet a password
// policy: "Spruce2018z", "s3cret!pw", but not "X509Certificate".
func isTyped(v string) bool {
	const shortest, longest = 8, 64
	if len(v) < shortest || len(v) > longest || !typedChars.all(v) || !lowers.some(v) || isReference(v) || isNumeric(v) {
		return false
	}
	if hasSymbol := strings.ContainsAny(v[1:], "!@#"); hasSymbol || !uppers.some(v) {
		return hasSymbol && (uppers.some(v) || digits.some(v)) && !strings.Contains(v, "%")
	}
	for i := digits.find(v, 0); i < len(v); i = digits.find(v, digits.skip(v, i)) {
		words := splitWords(nil, v[letters.skipBack(v, i):i])
		isS3 := strings.HasPrefix(v[max(0, i-1):], "S3") && !lowers[byteAt(v, i+1)]
		if !isS3 && (len(words) == 0 || !numbered[words[len(words)-1]]) {
			return true
		}
	}
	return false
}

// isNumeric recognises "1024000Ki", "0xFFFF8A90" and Java's "Object@6c8bca63".
func isNumeric(v string) bool {
	id := v[strings.LastIndexAny(v, "@#")+1:]
	isQuantity := len(v)-digits.skip(v, 0) <= len("Ki")
	isAddress := strings.HasPrefix(v, "0x") && hexDigits.all(strings.ToLower(v[2:]))
	return isQuantity || isAddress || len(id) < len(v) && len(id) >= 7 && hexDigits.all(id) && !digits.all(id)
}

// isPolicyPassword recognises the commonest typed password, which needs no hint:
// a word, a number and something after it, as in "Summer2024!".
func isPolicyPassword(v string) bool {
	number := lowers.skip(v, 1)
	end := digits.skip(v, number)
	return uppers[v[0]] && number >= len("Word") && end-number >= len("00") && end < len(v) && len(v)-end <= len("x!") &&
		!uppers[v[end]]
}

const shortestPassphrase = 14

// jargon are the stems of the long lower-case words that configuration has.
var jargon = strings.Fields("tion sion ment account admin auth bootstrap cert claim class cluster config control " +
	"cred data domain endpoint export gateway group hook kube manage manifest metric monitor name network node " +
	"object openid operator pass person polic process proxy regist request resource review role search secret " +
	"serv status storage struct system tele template token user volume write")

// isPassphrase reports whether a value is several plain words run together.
func isPassphrase(v string) bool {
	if len(v) < shortestPassphrase || len(v) > maxNameLen || !lowers.all(v) {
		return false
	}
	return !hasAnySuffix(v, "ing", "ings") && !containsAny(v, jargon)
}

// isUUID reports whether s has the form of an id that is also used for tokens.
func isUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && s[8] == '-' && s[23] == '-'
}

var tokenWordChars = charsOf(alnumChars + "+/_-.~")

// isToken reports whether a word is random, and is no path, public key or encoded text.
func isToken(word string) bool {
	if !tokenWordChars.all(word) || !isRandom(word) || isLocation(word) || isHostOrFile(word) ||
		hasAnyPrefix(word, "AAAA", "MII", "age1", "sha256", "sha384", "sha512", jsonInBase64, gzipInBase64) {
		return false
	}
	decoded, ok := decodeBase64(word)
	if !ok || !isText(decoded) {
		return true
	}
	return isUserAndPassword(decoded) && !spaces.some(decoded) || looksSecret(decoded) && alnums.all(decoded)
}

// isHostOrFile reports whether a word ends as "x.example.com" or "x.tar.gz" do.
func isHostOrFile(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	ending := word[dot+1:]
	ending = ending[:pathStarts.find(ending, 0)]
	return dot >= 0 && len(ending) <= len("internal") && lowers.all(ending)
}
