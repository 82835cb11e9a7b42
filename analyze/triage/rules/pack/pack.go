// Package pack reads rules that are written as YAML, and makes rules of triage of them.
// The built-in log signatures and users' own rules are both such packs, which
// docs/own-rules.md describes. A pack is data: it can run no code and read no file.
package pack

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/checks"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/yamlfile"
)

// A Rule is one entry of a pack.
type Rule struct {
	Name, Description, Link string
	Severity                triage.Severity
	// File and Line say where it is written.
	File string
	Line int
	// Signature says that its error is also common as noise, and counts only where it is
	// why a container fails, or keeps recurring.
	Signature bool
	// Enrich, if set, adds what the objects show to a signature's observation, whose message
	// is yet without the log's words. It reports whether they bear the error out.
	Enrich func(p *triage.Pass, pod triage.Object, o *triage.Observation) (confirmed bool)

	// typeName is as it was written, and kinds is empty if only a snapshot can tell what that means.
	typeName   string
	kinds      []schema.GroupKind
	namespaces []string
	selector   labels.Selector

	conditions   []checks.Condition
	logs, events []*textTest
	message, fix wording
	samples      []sample
}

// Read reads a pack. Its errors name the file and the line.
func Read(file string, r io.Reader) ([]*Rule, error) {
	rules, err := read(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for _, rule := range rules {
		rule.File = file
	}
	return rules, nil
}

// Builtin is the File of the rules that come with the program.
const Builtin = "built-in"

// ReadBuiltin reads a pack that comes with the program.
func ReadBuiltin(source string) []*Rule {
	rules, err := Read(Builtin, strings.NewReader(source))
	if err != nil {
		panic(err) // No test would pass.
	}
	return rules
}

func read(r io.Reader) (rules []*Rule, _ error) {
	documents, err := yamlfile.Read(r)
	if err != nil {
		return nil, err
	}
	fields := yamlfile.Fields{"rules": yamlfile.Each(func(n yamlfile.Node) error {
		rule, err := readRule(n)
		rules = append(rules, rule)
		return err
	})}
	for _, document := range documents {
		if err := document.Read(fields); err != nil {
			return nil, err
		}
	}
	if len(rules) == 0 {
		return nil, errors.New("line 1: the pack has no rules")
	}
	return rules, nil
}

func readRule(n yamlfile.Node) (*Rule, error) {
	r := &Rule{Line: n.Line(), Severity: triage.Warning, typeName: "pods", kinds: facts.Kinds(snapshot.PodKind)}
	err := n.Read(yamlfile.Fields{
		"name":        yamlfile.Parsed(&r.Name, parseName),
		"description": yamlfile.Parsed(&r.Description, oneLine),
		"kind":        r.readKind,
		"namespace":   r.readNamespaces,
		"selector":    func(n yamlfile.Node) (err error) { r.selector, err = checks.ReadSelector(n); return err },
		"when":        yamlfile.Each(r.readTest),
		"signature":   yamlfile.Bool(&r.Signature),
		"severity":    yamlfile.Parsed(&r.Severity, parseSeverity),
		"message":     r.message.read,
		"fix":         r.fix.read,
		"link":        yamlfile.Parsed(&r.Link, oneLine),
		"samples":     r.readSamples(true),
		"look_alikes": r.readSamples(false),
	})
	if err != nil {
		return nil, err
	}
	if mistake := r.mistake(); mistake != "" {
		return nil, n.Errorf("%s %s", strings.TrimSpace("the rule "+r.Name), mistake)
	}
	var groups []string
	for _, test := range slices.Concat(r.logs, r.events) {
		groups = append(groups, test.groups()...)
	}
	return r, cmp.Or(r.message.check(groups), r.fix.check(groups))
}

// mistake says what is wrong with the rule as a whole, if anything.
func (r *Rule) mistake() string {
	hasLogs := func(kind schema.GroupKind) bool {
		return slices.Contains(facts.PodOwners, kind) ||
			slices.Contains(facts.Kinds(snapshot.PodKind, snapshot.DeploymentKind, snapshot.CronJobKind), kind)
	}
	switch {
	case r.Name == "":
		return "has no name"
	case len(r.message) == 0:
		return "has no message"
	case len(r.conditions)+len(r.logs)+len(r.events) == 0:
		return "has no test under when"
	case len(r.logs) > 0 && len(r.kinds) > 0 && !slices.ContainsFunc(r.kinds, hasLogs):
		return "tests a log, and " + r.typeName + " have none"
	case r.Signature && (len(r.logs) != 1 || !slices.Equal(r.kinds, facts.Kinds(snapshot.PodKind))):
		return "is a signature, and so needs the kind pods and exactly one log test"
	case !r.Signature && slices.ContainsFunc(r.logs, func(t *textTest) bool { return len(t.followedBy) > 0 }):
		return "has followed_by, which is only for a signature"
	case len(r.samples) > 0 && len(r.logs)+len(r.events) == 0:
		return "has samples of text, and tests no log or Event"
	}
	return ""
}

func oneLine(text string) (string, error) { return strings.Join(strings.Fields(text), " "), nil }

func parseName(text string) (string, error) {
	switch {
	case text == "test":
		return "", errors.New("test is the name of a command")
	case strings.ContainsFunc(text, isOdd) || strings.IndexAny(text, "-.") == 0:
		return "", fmt.Errorf("want letters, digits and dashes, not %q", text)
	}
	return text, nil
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// isOdd reports whether a character has no place in a name.
func isOdd(r rune) bool { return !isLetter(r) && !strings.ContainsRune("0123456789-_.", r) }

func parseSeverity(text string) (triage.Severity, error) {
	severity := triage.Severity(strings.ToLower(text))
	if !severity.AtLeast(triage.Info) {
		return "", fmt.Errorf("want critical, warning or info, not %q", text)
	}
	return severity, nil
}

// readKind leaves a custom type to the snapshot, unless it is a slip away from a built-in one.
func (r *Rule) readKind(n yamlfile.Node) error {
	if err := yamlfile.Text(&r.typeName)(n); err != nil {
		return err
	}
	types, err := catalog.Builtin().Resolve(r.typeName)
	unknown, isCustom := errors.AsType[*catalog.UnknownTypeError](err)
	switch {
	case !isCustom:
	case r.typeName == "" || strings.ContainsFunc(strings.TrimPrefix(r.typeName, "*."), isOdd):
		return fmt.Errorf("want one type, such as pods or widgets.example.com, not %q", r.typeName)
	case unknown.Suggestion != "" && !strings.Contains(r.typeName, "."):
		return fmt.Errorf("%w (for a custom type, add its group)", err)
	}
	r.kinds = nil
	for _, t := range types {
		r.kinds = append(r.kinds, t.GroupKind())
	}
	return nil
}

func (r *Rule) readNamespaces(n yamlfile.Node) error {
	if err := yamlfile.Texts(&r.namespaces)(n); err != nil {
		return err
	}
	for _, pattern := range r.namespaces {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return fmt.Errorf("want a name, which may hold *, not %q", pattern)
		}
	}
	return nil
}

func (r *Rule) readTest(n yamlfile.Node) error {
	t := new(textTest)
	switch {
	case n.Has("log"):
		r.logs = append(r.logs, t)
		return t.read(n, "log", yamlfile.Fields{
			"container": yamlfile.Text(&t.container), "followed_by": t.followedBy.read,
		})
	case n.Has("event"):
		r.events = append(r.events, t)
		return t.read(n, "event", yamlfile.Fields{})
	case n.Has("jsonpath_filter"):
		condition, err := checks.ReadCondition(n)
		r.conditions = append(r.conditions, condition)
		return n.Place(err)
	}
	return n.Errorf("want a test with one of the keys jsonpath_filter, log and event")
}

// CheckNames makes sure that no rule of a pack has the name of another, or of one that is built in.
func CheckNames(own []*Rule, builtin []triage.Rule) error {
	taken := map[string]string{}
	for _, rule := range builtin {
		taken[rule.Name] = "a built-in rule"
	}
	for _, r := range own {
		if other, found := taken[r.Name]; found {
			return fmt.Errorf("%s: line %d: %s is also the name of %s", r.File, r.Line, r.Name, other)
		}
		taken[r.Name] = fmt.Sprintf("the rule at line %d of %s", r.Line, r.File)
	}
	return nil
}
