package node

import (
	"slices"
	"strings"
	"time"

	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/platform"
	"cmt/snapshot/words"
)

// alike gathers the observations of nodes by their fault, so that those which fail alike make one finding.
type alike map[likeness][]failure

type likeness struct {
	cause string
	role  triage.Role
}

type failure struct {
	*triage.Observation
	fault
	since time.Time
}

func (a alike) add(o *triage.Observation, f fault, since time.Time) {
	key := likeness{f.cause, o.Role}
	a[key] = append(a[key], failure{o, f, since})
}

// word gives each group one subject, message and fix. The subject is the node that failed
// last, so that an ignore file's entry for a known node does not hide a new one.
func (a alike) word() {
	for _, group := range a {
		names := make([]string, len(group))
		for i, f := range group {
			names[i] = f.At.Name
		}
		last := slices.MaxFunc(group, func(a, b failure) int { return a.since.Compare(b.since) })
		fill := strings.NewReplacer("NODES", platform.Nodes(names), "NODE", words.Command(last.At.Name))
		message := words.Joined(fill.Replace(last.cause), phrase.Brief(last.said))
		fix := fill.Replace(last.fix) + last.readLog
		for _, f := range group {
			f.Subject, f.Message, f.Fix, f.Evidence = last.At.Ref, message, fix, last.Evidence
			if f.Role == triage.Symptom {
				f.Corroboration = []string{message}
			}
		}
	}
}
