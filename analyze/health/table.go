package health

import "k8s.io/apimachinery/pkg/runtime/schema"

// A Table holds exceptions to the rules.
type Table struct{ entries entries }

// DefaultTable returns the exceptions that cmt knows.
func DefaultTable() Table { return Table{} }

type entries []struct{}

func (t Table) entriesFor(schema.GroupKind) entries { return t.entries }
func (entries) verdict(*subject) (Verdict, bool)    { return Verdict{}, false }
func (entries) meanings() map[string]meaning        { return nil }
