package triage

import (
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"cmt/snapshot/yamlfile"
)

// Ignores are findings that someone has looked at and accepted.
type Ignores []ignore

// An ignore matches the findings that fit all of its fields that are set.
type ignore struct {
	id, rule, kind string
	// namespace and name are patterns as in path.Match.
	namespace, name string
	reason          string
	until           time.Time
}

// Ignored is a finding that an ignore file has set aside.
type Ignored struct {
	Finding
	Reason string `json:"reason"`
}

// ReadIgnores reads an ignore file, which docs/triage.md describes. It may name only the given rules.
func ReadIgnores(file io.Reader, rules []Rule) (Ignores, error) {
	documents, err := yamlfile.Read(file)
	if err != nil {
		return nil, err
	}
	var all Ignores
	add := func(entry yamlfile.Node) error {
		i, err := readIgnore(entry, rules)
		all = append(all, i)
		return err
	}
	for _, document := range documents {
		if document.Has("ignore") {
			err = document.Read(yamlfile.Fields{"ignore": yamlfile.Each(add)})
		} else {
			err = yamlfile.Each(add)(document)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func readIgnore(entry yamlfile.Node, rules []Rule) (i ignore, err error) {
	pattern := func(text string) (string, error) {
		_, err := path.Match(text, "")
		return text, err
	}
	err = entry.Read(yamlfile.Fields{
		"id": yamlfile.Text(&i.id), "rule": yamlfile.Text(&i.rule), "kind": yamlfile.Text(&i.kind),
		"namespace": yamlfile.Parsed(&i.namespace, pattern), "name": yamlfile.Parsed(&i.name, pattern),
		"reason": yamlfile.Text(&i.reason),
		"until": yamlfile.Parsed(&i.until, func(text string) (time.Time, error) {
			return time.Parse(time.DateOnly, text)
		}),
	})
	switch {
	case err != nil:
		return i, err
	case strings.TrimSpace(i.reason) == "":
		return i, entry.Errorf("an entry needs a reason")
	case i.id+i.rule+i.kind+i.namespace+i.name == "":
		return i, entry.Errorf("an entry needs an id, rule, kind, namespace or name")
	case i.rule != "" && !slices.ContainsFunc(rules, func(rule Rule) bool { return rule.Name == i.rule }):
		return i, entry.Place(noSuchRule(i.rule, rules))
	}
	return i, nil
}

func (i ignore) matches(f Finding, now time.Time) bool {
	fits := func(pattern, text string) bool {
		matched, _ := path.Match(pattern, text)
		return pattern == "" || matched
	}
	expired := !i.until.IsZero() && !now.Before(i.until.AddDate(0, 0, 1))
	return !expired && (i.id == "" || i.id == f.ID) && (i.rule == "" || i.rule == f.Rule || i.rule == f.Refines) &&
		(i.kind == "" || strings.EqualFold(i.kind, f.Subject.Kind)) && fits(i.namespace, f.Subject.Namespace) &&
		fits(i.name, f.Subject.Name)
}

func (all Ignores) apply(findings []Finding, now time.Time) (kept []Finding, ignored []Ignored) {
	for _, f := range findings {
		if at := slices.IndexFunc(all, func(i ignore) bool { return i.matches(f, now) }); at >= 0 {
			ignored = append(ignored, Ignored{f, all[at].reason})
		} else {
			kept = append(kept, f)
		}
	}
	return kept, ignored
}
