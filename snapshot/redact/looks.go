package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// What follows judges a value by its look alone.

// looksSecret reports whether a value is more like a password or a token than
// like a name or a setting. It needs a hint from the value's surroundings.
func looksSecret(v string) bool { return isGenerated(v) || isTyped(v) || isPassphrase(v) }

// isGenerated reports whether a value has a stretch that no one would type: one
// that keeps changing between letters and digits, or between cases. It must be
// longer than the hashes in Kubernetes' own names.
func isGenerated(v string) bool {
	const longestNameHash = 10
	for i := ascii.Alnums.Find(v, 0); i < len(v); i = ascii.Alnums.Find(v, i) {
		start := i
		i = ascii.Alnums.Skip(v, i)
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
		if ascii.Digits[s[i]] != ascii.Digits[s[i-1]] {
			t.digitChanges++
		} else if ascii.Uppers[s[i]] && ascii.Lowers[s[i-1]] {
			t.humps++
		}
	}
	for i := ascii.Lowers.Find(s, 0); i < len(s); i = ascii.Lowers.Find(s, i) {
		start := i
		if i = ascii.Lowers.Skip(s, i); i-start >= 2 && isSayable(s[start:i]) {
			t.wordy += i - start
		}
	}
	return t
}

var vowels = ascii.SetOf("aeiouy")

// isSayable reports whether lower-case letters have a vowel, and no five in a row lack one.
func isSayable(s string) bool {
	for i := 0; i < len(s); i++ {
		start := i
		if i = vowels.Find(s, i); i-start >= 5 || i-start == len(s) {
			return false
		}
	}
	return true
}

const shortestToken = 16

// classEndings tell a name that is mostly acronyms from a token: MySQL5InnoDBDialect.
var classEndings = strings.Fields(`Dialect Driver Factory Provider Manager Handler Filter Client Server Config
	Enabled`)

// isRandom is a stricter isGenerated, for a value that has no name: one stretch
// of it is random in both cases, or all of it is in one, but for a short prefix.
// Names made of hashes, such as "pvc-<UUID>", are not.
func isRandom(v string) bool {
	if len(v) < shortestToken {
		return false
	}
	if ascii.HasSuffix(v, classEndings...) {
		return false
	}
	if !ascii.Lowers.Some(v) || !ascii.Uppers.Some(v) {
		const shortest = 20
		body := v[strings.IndexByte(ascii.Window(v, 0, len("abcdef_")), '_')+1:]
		return len(body) >= shortest && ascii.Alnums.All(body) && textureOf(body).digitChanges >= 4
	}
	for i := ascii.Alnums.Find(v, 0); i < len(v); i = ascii.Alnums.Find(v, i) {
		start := i
		i = ascii.Alnums.Skip(v, i)
		if run := v[start:i]; len(run) >= shortestToken && isMixed(run) ||
			len(run) >= 10 && isMixed(run) && isMixed(v) {
			return true
		}
	}
	return false
}

func isMixed(s string) bool {
	if !ascii.Uppers.Some(s) || !ascii.Lowers.Some(s) || strings.HasPrefix(s, "0x") {
		return false
	}
	t := textureOf(s)
	return 2*t.wordy < len(s) && 6*(t.humps+t.digitChanges) >= len(s)
}

var (
	// typedChars are those of a password that can be told from a path, an address or code.
	typedChars = ascii.SetOf(ascii.AlnumChars + "!@#$%^&*?+")
	// numbered are the words that a number follows in technical names: SHA256, IPv6.
	numbered = ascii.Words(`sha md aes rsa hs rs es base x utf ip ipv v oauth auth http ec k log alpha beta rfc
		iso pkcs ed p tls ssl int uint float amd arm route pbkdf argon saml socks neo`)
)

// isTyped reports whether a value is what people make up to meet a password
// policy: "Spruce2018z", "s3cret!pw", but not "X509Certificate".
func isTyped(v string) bool {
	const shortest, longest = 8, 64
	if len(v) < shortest || len(v) > longest || v[0] == '+' || !typedChars.All(v) {
		return false
	}
	if !ascii.Lowers.Some(v) || isReference(v) || isNumeric(v) {
		return false
	}
	if hasSymbol := strings.ContainsAny(v[1:], "!@#"); hasSymbol || !ascii.Uppers.Some(v) {
		return hasSymbol && (ascii.Uppers.Some(v) || ascii.Digits.Some(v)) && !strings.Contains(v, "%")
	}
	for i := ascii.Digits.Find(v, 0); i < len(v); i = ascii.Digits.Find(v, ascii.Digits.Skip(v, i)) {
		words := ascii.SplitName(nil, v[ascii.Letters.SkipBack(v, i):i])
		joinsWords := ascii.Letters[ascii.At(v, i-1)] && !ascii.Digits[ascii.At(v, i+1)] &&
			ascii.Uppers[ascii.At(v, i+1)] // S3Bucket, UseG1GC
		if !joinsWords && (len(words) == 0 || !numbered[words[len(words)-1]]) {
			return true
		}
	}
	return false
}

// isNumeric recognises "1024000Ki", "0xFFFF8A90" and Java's "Object@6c8bca63".
func isNumeric(v string) bool {
	id := v[strings.LastIndexAny(v, "@#")+1:]
	isQuantity := len(v)-ascii.Digits.Skip(v, 0) <= len("Ki")
	isAddress := strings.HasPrefix(v, "0x") && ascii.Hex.All(strings.ToLower(v[2:]))
	return isQuantity || isAddress || len(id) < len(v) && len(id) >= 7 && ascii.Hex.All(id) && !ascii.Digits.All(id)
}

// isPolicyPassword recognises the commonest typed password, which needs no hint:
// a word, a number and something after it, as in "Summer2024!".
func isPolicyPassword(v string) bool {
	number := ascii.Lowers.Skip(v, 1)
	end := ascii.Digits.Skip(v, number)
	return ascii.Uppers[v[0]] && number >= len("Word") && end-number >= len("00") && end < len(v) &&
		len(v)-end <= len("x!") &&
		!ascii.Uppers[v[end]]
}

const shortestPassphrase = 14

// jargon are the stems of the long lower-case words that configuration has.
var jargon = strings.Fields(`tion sion ment account admin auth bootstrap cert claim class cluster config control
	cred data domain endpoint export gateway group hook kube manage manifest metric monitor name network node
	object openid operator pass person polic process proxy regist request resource review role search secret
	serv status storage struct system tele template token user volume write`)

// isPassphrase reports whether a value is several plain words run together.
func isPassphrase(v string) bool {
	if len(v) < shortestPassphrase || len(v) > maxNameLen || !ascii.Lowers.All(v) {
		return false
	}
	return !ascii.HasSuffix(v, "ing", "ings") && !ascii.Contains(v, jargon)
}

// isUUID reports whether s has the form of an id that is also used for tokens.
func isUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && s[8] == '-' && s[23] == '-'
}

var tokenWordChars = ascii.SetOf(ascii.AlnumChars + "+/_-.~")

// isToken reports whether a word is random, and is no path, public key or encoded text.
func isToken(word string) bool {
	if !tokenWordChars.All(word) || !isRandom(word) || isLocation(word) || isHostOrFile(word) ||
		ascii.HasPrefix(word, "AAAA", "MII", "age1", "sha256", "sha384", "sha512", jsonInBase64, gzipInBase64) {
		return false
	}
	decoded, ok := decodeBase64(word)
	if !ok || !isText(decoded) {
		return true
	}
	return isUserAndPassword(decoded) && !ascii.Spaces.Some(decoded) ||
		looksSecret(decoded) && ascii.Alnums.All(decoded)
}

// isHostOrFile reports whether a word ends as "x.example.com" or "x.tar.gz" do.
func isHostOrFile(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	ending := word[dot+1:]
	ending = ending[:pathStarts.Find(ending, 0)]
	return dot >= 0 && len(ending) <= len("internal") && ascii.Lowers.All(ending)
}
