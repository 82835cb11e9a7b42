package health

import (
	"strings"
	"sync"
	"unicode"
)

// A tone is what a name or a message conveys. Operators share no vocabulary,
// but they all write English.
type tone int

// Of several tones in one text, the later in this list prevails.
const (
	neutral tone = iota
	good
	// lacking is a good word denied, as in "NotReady", with no cause given.
	lacking
	busy
	// unneeded is switched off or not applicable.
	unneeded
	paused
	// bad may be a fault or a plain fact, as a timeout or a missing option may.
	bad
	// broken leaves no doubt.
	broken
)

var vocabulary = sync.OnceValue(func() map[string]tone {
	tones := map[string]tone{}
	for t, words := range map[tone]string{
		good: `accepted active admitted applied approved attached available bound complete completed compliant
			configured connected created current deployed done established exists finished green healthy initialized
			installed issued launched live loaded normal ok online operational passed present programmed provisioned
			published reachable ready reconciled registered released resolved running satisfied scheduled serving
			stable started succeed succeeded success successful successfully synced synchronized updated upgraded
			uptodate valid validated verified watching working listening streaming replicating`,
		lacking: `canceled cancelled unavailable unready unsynced unbound unresolved incomplete outofsync outdated warn warning`,
		busy: `activating adding applying awaiting being binding booting bootstrapping building cloning configuring connecting
			creating deleting deploying deprovisioning draining finalizing growing importing init initialising initializing
			inprogress inqueue installing issuing launching loading migrating modifying new ongoing pending preparing
			processing progress progressing promoting provisioning queued rebalancing rebooting recovering reconciling
			reconfiguring registering removing renewing replacing requested resizing restarting restoring resuming
			rolling scaling scheduling starting stopping submitted suspending syncing terminating uninstalling
			updating upgrading uploading validating verifying wait waiting yellow yet`,
		unneeded: `disabled idle inactive skipped unmanaged unused`,
		paused:   `halted hibernated hibernating hibernation pause paused stopped suspend suspended`,
		bad: `backoff bad blocked cannot cant conflict conflicted conflicting conflicts couldnt dead declined denied
			disconnected down exceeded exhausted expired forbidden illegal impaired inaccessible incompatible inconsistent
			incorrect insufficient invalid lost malformed mismatch missing noncompliant notfound offline pressure
			problem problems readonly red refused rejected revoked timedout timeout unable unauthenticated unauthorized
			unreachable unschedulable unsupported violated violation violations wrong`,
		broken: `abnormal abort aborted broken corrupt corrupted crash crashed crashing crashloop critical deadlock
			degraded err error errored errors exception fail failed failing fails failure failures fatal fault faulted
			faulty irrecoverable misconfiguration misconfigured oomkilled panic stalled stuck terminal unhealthy unrecoverable
			unsuccessful`,
	} {
		for word := range strings.FieldsSeq(words) {
			tones[word] = t
		}
	}
	return tones
})

// phrases are pairs of words that mean something other than their parts.
var phrases = map[[2]string]tone{
	{"back", "off"}: bad, {"can", "not"}: bad, {"could", "not"}: bad, {"no", "such"}: bad, {"timed", "out"}: bad,
	{"not", "allowed"}: bad, {"not", "enough"}: bad, {"not", "exist"}: bad, {"not", "found"}: bad, {"no", "matching"}: bad,
	{"not", "permitted"}: bad, {"not", "supported"}: bad, {"not", "valid"}: bad, {"not", "healthy"}: bad, {"doesnt", "exist"}: bad,
	{"rolled", "back"}: bad, {"already", "exists"}: bad,
	{"scale", "down"}: busy, {"scaling", "down"}: busy, {"shutting", "down"}: busy, {"setting", "up"}: busy, {"not", "started"}: busy,
	{"scaled", "down"}: unneeded, {"to", "zero"}: unneeded, {"not", "applicable"}: unneeded, {"not", "configured"}: unneeded,
	{"not", "enabled"}: unneeded, {"not", "needed"}: unneeded, {"not", "required"}: unneeded, {"not", "requested"}: unneeded,
	{"shut", "down"}:   paused,
	{"as", "expected"}: good, {"to", "date"}: good, {"in", "sync"}: good, {"error", "free"}: good,
	{"of", "sync"}: lacking, {"of", "date"}: lacking,
	{"failure", "domain"}: neutral, {"failure", "domains"}: neutral, {"failure", "policy"}: neutral, {"fail", "over"}: neutral,
	{"fault", "tolerant"}: neutral, {"red", "hat"}: neutral, {"new", "replica"}: neutral,
}

func isNegation(word string) bool {
	return word == "no" || word == "not" || word == "non" || word == "without" || word == "never" || word == "0"
}

// toneOf reads a name such as "NotReady" or "HEALTH_ERR", or a sentence.
func toneOf(text string) tone {
	const reach = 3 // how many words a negation governs, as in "no pods have failed"
	words := wordsOf(text)
	prevailing, negatedUntil := neutral, -1
	for i := 0; i < len(words); i++ {
		t, negated := vocabulary()[words[i]], i <= negatedUntil
		if phrase, found := phraseAt(words, i); found {
			t = phrase
			i++
		} else if isNegation(words[i]) {
			negatedUntil = i + reach
		}
		if negated && t != neutral && words[i] != "yet" {
			t, negatedUntil = t.negated(), -1
		}
		prevailing = max(prevailing, t)
	}
	if prevailing == neutral && len(words) > 0 && isParticiple(words[0]) {
		return busy
	}
	return prevailing
}

// isParticiple finds the work that the vocabulary lacks, as in "UnpackingPackage".
func isParticiple(word string) bool { return strings.HasSuffix(word, "ing") && word != "nothing" }

func phraseAt(words []string, i int) (t tone, found bool) {
	if i+1 < len(words) {
		t, found = phrases[[2]string(words[i:])]
	}
	return t, found
}

func (t tone) negated() tone {
	switch t {
	case good:
		return lacking
	case broken, bad, lacking:
		return good
	default:
		return neutral
	}
}

// wordsOf splits prose, CamelCase and snake_case into lower-case words. It
// reads only the start of a long text.
func wordsOf(text string) []string {
	const longest = 400
	letters := []rune(strings.ReplaceAll(text[:min(len(text), longest)], "'", ""))
	var words []string
	start := 0
	end := func(at, next int) {
		if start < at {
			words = append(words, strings.ToLower(string(letters[start:at])))
		}
		start = next
	}
	for i, r := range letters {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			end(i, i+1)
		case i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])):
			end(i, i)
		}
	}
	end(len(letters), len(letters))
	return words
}

// toneOfProse is toneOf for a message, which may quote any name: a pod called
// "error-pages" is no error.
func toneOfProse(message string) tone {
	const longest = 400
	var prose []string
	for word := range strings.FieldsSeq(message[:min(len(message), longest)]) {
		if !strings.ContainsAny(strings.TrimRight(word, ".,:;"), `-/."=_`) {
			prose = append(prose, word)
		}
	}
	return toneOf(strings.Join(prose, " "))
}
