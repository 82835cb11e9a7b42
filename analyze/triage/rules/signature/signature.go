// Package signature has the known errors of logs. They are a rule pack, signatures.yaml, to
// which the code here adds what the objects show.
package signature

import (
	_ "embed"
	"sync"

	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/pack"
)

//go:embed signatures.yaml
var source string

var enrichers = map[string]func(*triage.Pass, triage.Object, *triage.Observation) bool{
	"log-forbidden":            lackingRule,
	"log-port-in-use":          portHolder,
	"log-wrong-architecture":   architectures,
	"log-disk-full":            fullVolume,
	"log-read-only-filesystem": readOnlyMount,
	"log-permission-denied":    deniedVolume,
	"log-database-login":       loginSource,
}

// Rules returns the signatures, which callers must not change.
var Rules = sync.OnceValue(func() []*pack.Rule {
	rules := pack.ReadBuiltin(source)
	for _, rule := range rules {
		rule.Enrich = enrichers[rule.Name]
	}
	return rules
})

// Matcher holds any records against the signatures, such as those of a kept file.
var Matcher = sync.OnceValue(func() *pack.Matcher { return pack.NewMatcher(Rules()) })
