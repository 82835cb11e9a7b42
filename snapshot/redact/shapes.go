package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// A shape is a kind of token that its issuer made easy to recognise.
type shape struct {
	prefix string
	// chars follow the prefix, at least shortest of them.
	chars    *ascii.Set
	shortest int
	// weak marks a prefix that ordinary names have too; the rest must look generated.
	weak bool
}

var (
	tokenChars  = ascii.SetOf(ascii.AlnumChars + "_-")
	dottedChars = ascii.Name
	capsChars   = ascii.SetOf(ascii.UpperChars + ascii.DigitChars)
	cryptChars  = ascii.SetOf(ascii.AlnumChars + "./$=,+")
	bearerChars = ascii.SetOf(ascii.AlnumChars + "_-.~+/=:")
)

var shapes = []shape{
	{"AKIA", capsChars, 16, false}, // AWS
	{"ASIA", capsChars, 16, true},
	{"AIza", tokenChars, 30, false}, // Google
	{"ya29.", dottedChars, 20, false},
	{"GOCSPX-", tokenChars, 20, false},
	{"ghp_", ascii.Alnums, 20, false}, // GitHub
	{"gho_", ascii.Alnums, 20, false},
	{"ghu_", ascii.Alnums, 20, false},
	{"ghs_", ascii.Alnums, 20, false},
	{"ghr_", ascii.Alnums, 20, false},
	{"github_pat_", tokenChars, 20, false},
	{"glpat-", dottedChars, 20, false}, // GitLab
	{"glrt-", dottedChars, 20, true},
	{"gldt-", dottedChars, 20, true},
	{"xoxb-", tokenChars, 10, false}, // Slack
	{"xoxp-", tokenChars, 10, false},
	{"xoxa-", tokenChars, 10, false},
	{"xoxs-", tokenChars, 10, false},
	{"xapp-", tokenChars, 20, true},
	{"sk_live_", ascii.Alnums, 16, false}, // Stripe
	{"sk_test_", ascii.Alnums, 16, false},
	{"rk_live_", ascii.Alnums, 16, false},
	{"whsec_", ascii.Base64, 20, false},
	{"sk-", tokenChars, 32, true},   // OpenAI, Anthropic
	{"hf_", ascii.Alnums, 30, true}, // Hugging Face
	{"hvs.", tokenChars, 20, false}, // Vault
	{"hvb.", tokenChars, 20, false},
	{"sha256~", tokenChars, 43, false},                      // OpenShift
	{"k8s-aws-v1.", tokenChars, 20, false},                  // EKS
	{"K10", ascii.SetOf(ascii.AlnumChars + ":."), 70, true}, // k3s, RKE2
	{"dop_v1_", ascii.Alnums, 40, false},                    // DigitalOcean
	{"dckr_pat_", tokenChars, 20, false},                    // Docker Hub
	{"npm_", ascii.Alnums, 36, false},
	{"pypi-AgE", tokenChars, 40, false},
	{"glsa_", tokenChars, 32, false}, // Grafana
	{"glc_", ascii.Base64, 32, true},
	{"SG.", dottedChars, 60, true},      // SendGrid
	{"shpat_", ascii.Alnums, 32, false}, // Shopify
	{"tskey-", tokenChars, 20, true},    // Tailscale
	{"AGE-SECRET-KEY-", capsChars, 40, false},
	{"{PLAIN}", cryptChars, 1, false}, // Dovecot
	{"{SSHA}", cryptChars, 20, false},
	{"$2a$", cryptChars, 50, false}, // password hashes, against which guesses can be tested
	{"$2b$", cryptChars, 50, false},
	{"$2y$", cryptChars, 50, false},
	{"$5$", cryptChars, 40, false},
	{"$6$", cryptChars, 40, false},
	{"$apr1$", cryptChars, 20, false},
	{"$argon2", cryptChars, 40, false},
}

func (s shape) find(f *finder, at int) int {
	if !strings.HasPrefix(f.text[at:], s.prefix) || !startsWord(f.text, at) {
		return 0
	}
	start := at + len(s.prefix)
	head := ascii.Window(f.text, start, maxNameLen)
	head = head[:s.chars.Skip(head, 0)]
	if len(head) < s.shortest || s.weak && !isGenerated(head) {
		return 0
	}
	end := s.chars.Skip(f.text, start)
	// Long base64, as in a certificate, holds every short prefix by chance.
	besidePlus := ascii.At(f.text, at-1) == '+' || ascii.At(f.text, end) == '+'
	if ascii.Alnums.All(s.prefix) && besidePlus ||
		s.chars == capsChars && ascii.Alnums[ascii.At(f.text, end)] ||
		ascii.Alnums.All(s.prefix) && isInBase64(f.text, at) {
		return 0
	}
	return f.add(at, at+len(strings.TrimRight(f.text[at:end], ".,")))
}

// isInBase64 reports whether text[i] lies in a line of wrapped base64 or in a
// long run of it.
func isInBase64(text string, i int) bool {
	const pemLine = 64
	run := ascii.Base64.Trailing(ascii.Before(text, i, pemLine))
	return len(run)+ascii.Base64.Skip(ascii.Window(text, i, pemLine+1), 0) >= pemLine &&
		!strings.HasPrefix(text[i:], "K10") ||
		len(run) >= pemLine/2
}

func startsWord(text string, i int) bool {
	return !ascii.Alnums[ascii.At(text, i-1)] || ascii.At(text, i-2) == '\\' || ascii.At(text, i-3) == '%'
}

// findJWT removes a JSON Web Token: JSON in base64, then two or more further parts.
func (f *finder) findJWT(at int) int {
	const shortestHeader = 10
	if !strings.HasPrefix(f.text[at:], jsonInBase64) || !startsWord(f.text, at) {
		return 0
	}
	header := tokenChars.Skip(f.text, at)
	if header-at < shortestHeader || ascii.At(f.text, header) != '.' {
		return header
	}
	end := dottedChars.Skip(f.text, header)
	if rest := f.text[header:end]; len(rest) < shortestHeader ||
		strings.HasPrefix(rest, "..") && strings.Count(rest, ".") == 2 {
		return header // too short, or the bare signature that kubeadm publishes
	}
	return f.add(at, at+len(strings.TrimRight(f.text[at:end], ".")))
}

// findBearer tells "Bearer 4f2a..." from "bearer token has expired".
func (f *finder) findBearer(at int) int {
	const shortest = 6
	start := ascii.Blanks.Skip(f.text, at+len("bearer"))
	end := bearerChars.Skip(f.text, start)
	value := strings.TrimRight(f.text[start:end], ".:")
	// A compound word that ends its line or string is no part of a sentence.
	last := strings.ContainsAny(value, "-_") && (endsLine(f.text, end) || quoteAt(f.text, end) != "")
	if len(value) < shortest || isWord(value) && len(value) < 4*shortest && !last ||
		ascii.HasPrefix(value, "realm=", "error=", "scope=", "token=") {
		return 0
	}
	return f.addIf(token, start, start+len(value))
}

// findBasic removes the base64 of "user:password" after "Basic".
func (f *finder) findBasic(at int) int {
	start := at + len("basic ")
	if f.text[start-1] == '%' {
		start += len("20")
	}
	end := paddedEnd(f.text, ascii.Base64.Skip(f.text, start))
	if decoded, ok := decodeBase64(f.text[start:end]); ok && isUserAndPassword(decoded) {
		return f.add(start, end)
	}
	return 0
}
