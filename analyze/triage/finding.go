package triage

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/graph"
	"cmt/snapshot"
)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Critical Severity = "critical" // something that should work is down
	Warning  Severity = "warning"  // degraded, stuck, or about to break
	Info     Severity = "info"     // hygiene
)

// AtLeast reports whether s matters as much as other does, or more.
func (s Severity) AtLeast(other Severity) bool { return s.rank() >= other.rank() }

func (s Severity) rank() int { return slices.Index([]Severity{Info, Warning, Critical}, s) }

func worse(a, b Severity) Severity {
	if a.AtLeast(b) {
		return a
	}
	return b
}

// A Finding is one cause, with all that it breaks.
type Finding struct {
	// ID is the same in every snapshot in which the finding holds.
	ID       string   `json:"id"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Subject is where the cause lies, even if that object does not exist.
	Subject  snapshot.Ref `json:"subject"`
	Message  string       `json:"message"`
	Evidence []string     `json:"evidence"`
	// Affected lists every object that is folded under the finding.
	Affected []snapshot.Ref `json:"affected"`
	Fix      string         `json:"fix"`
	// Chain says how the harm reaches each affected object, nearest first.
	Chain []Step `json:"chain"`
	// Since and Suspects need earlier snapshots: packages history and diff add them.
	Since    *Onset    `json:"since,omitempty"`
	Suspects []Suspect `json:"changes,omitempty"`
}

// A Step is one object that a cause harms.
type Step struct {
	Object snapshot.Ref `json:"object"`
	// Through is the subject, or the Object of an earlier step.
	Through snapshot.Ref `json:"through"`
	// State is what is wrong with the object, in a few words.
	State string `json:"state,omitempty"`
	// Severity is how much that matters by itself, if at all.
	Severity Severity `json:"severity,omitempty"`
}

func sameObject(a, b snapshot.Ref) bool {
	return a.Name == b.Name && a.Namespace == b.Namespace && a.GroupKind() == b.GroupKind()
}

// concerns reports whether any of f's objects passes test.
func (f Finding) concerns(test func(snapshot.Ref) bool) bool {
	return test(f.Subject) || slices.ContainsFunc(f.Affected, test)
}

func (f Finding) touches(namespaces []string) bool {
	return len(namespaces) == 0 || f.concerns(func(r snapshot.Ref) bool {
		return slices.Contains(namespaces, r.Namespace) || r.GroupKind() == snapshot.NamespaceKind && slices.Contains(namespaces, r.Name)
	})
}

// Path returns the steps that lead from the subject to one affected object.
func (f Finding) Path(to snapshot.Ref) []Step {
	var path []Step
	// A step comes after the one that it goes through.
	for _, step := range slices.Backward(f.Chain) {
		if sameObject(step.Object, to) {
			path, to = append(path, step), step.Through
		}
	}
	slices.Reverse(path)
	return path
}

// harm orders findings of one severity: by what is down, then by all that is touched.
func (f Finding) harm() (down int) {
	for _, step := range f.Chain {
		if step.Severity == Critical {
			down++
		}
	}
	return down
}

// findings merges the roots that have the same cause, such as the replicas of
// one workload, and puts the most harmful first.
func (c *cluster) findings(roots []*root) []Finding {
	var groups [][]*root
	index := map[string]int{}
	for _, r := range roots {
		identity := cmp.Or(r.likeness, r.identity())
		if _, known := index[identity]; !known {
			index[identity], groups = len(groups), append(groups, nil)
		}
		groups[index[identity]] = append(groups[index[identity]], r)
	}
	findings := make([]Finding, len(groups))
	harm := map[string]int{}
	for i, group := range groups {
		findings[i] = merge(group)
		harm[findings[i].ID] = findings[i].harm()
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(b.Severity.rank()-a.Severity.rank(), harm[b.ID]-harm[a.ID],
			snapshot.CompareRefs(a.Subject, b.Subject), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.ID, b.ID))
	})
	return findings
}

func (o *observation) identity() string {
	if o.sharedCause != "" {
		return o.rule + " " + o.sharedCause
	}
	return fmt.Sprintf("%s %s %s/%s %s", o.rule, o.subject.GroupKind(), o.subject.Namespace, o.subject.Name, o.detail)
}

const (
	mostEvidence = 16
	mostMentions = 2
)

func merge(group []*root) Finding {
	first := slices.MaxFunc(group, func(a, b *root) int { return a.severity.rank() - b.severity.rank() })
	f := Finding{
		ID: fmt.Sprintf("%.6x", sha256.Sum256([]byte(first.identity()))), Rule: first.rule, Severity: first.severity,
		Subject: first.subject, Fix: first.fix,
	}
	evidence, mentions := firstFew{most: mostEvidence}, firstFew{most: mostMentions}
	evidence.add(first.evidence...)
	seen := map[*graph.Node]bool{}
	// One replica's evidence stands for that of the others.
	type witness struct {
		rule    string
		subject snapshot.Ref
	}
	heard := map[witness]bool{}
	for _, r := range group {
		for _, o := range r.folded {
			f.Severity = worse(f.Severity, o.severity)
			mentions.add(o.mention)
			if w := (witness{o.rule, o.subject}); !heard[w] {
				heard[w] = true
				evidence.add(o.corroboration...)
			}
		}
		for _, step := range r.steps {
			if !seen[step.node] {
				seen[step.node] = true
				f.add(step, r.subject)
			}
		}
	}
	f.Evidence = evidence.items
	f.Message = strings.Join(append([]string{first.message}, mentions.items...), "; ")
	return f
}

// add takes a step from a root, whose own subject may have given way to f's.
func (f *Finding) add(s step, rootSubject snapshot.Ref) {
	through := f.Subject
	if s.through != nil && !sameObject(s.through.Ref, rootSubject) {
		through = s.through.Ref
	}
	f.Chain = append(f.Chain, Step{Object: s.node.Ref, Through: through, State: s.state, Severity: s.severity})
	if !sameObject(s.node.Ref, f.Subject) {
		f.Affected = append(f.Affected, s.node.Ref)
	}
}

// firstFew keeps the first distinct texts that are not empty.
type firstFew struct {
	most  int
	items []string
}

func (f *firstFew) add(texts ...string) {
	for _, text := range texts {
		if text != "" && len(f.items) < f.most && !slices.Contains(f.items, text) {
			f.items = append(f.items, text)
		}
	}
}
