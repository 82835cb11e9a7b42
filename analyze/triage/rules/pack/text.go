package pack

import (
	"iter"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"cmt/analyze/logs/grep"
	"cmt/analyze/logs/record"
	"cmt/snapshot/yamlfile"
)

// A pattern is a regular expression, which is not compiled until a text may match it.
type pattern struct {
	text     string
	tree     *syntax.Regexp
	compiled func() *regexp.Regexp
}

// patterns are alternatives, with the most telling first.
type patterns []pattern

func (ps *patterns) read(list yamlfile.Node) error {
	return yamlfile.Each(func(n yamlfile.Node) error {
		text, err := n.Text()
		if err != nil {
			return err
		}
		if text = strings.TrimSuffix(text, "\n"); text == "" || n.IsNull() {
			return n.Errorf("the regular expression is empty")
		}
		tree, err := syntax.Parse(text, syntax.Perl)
		compile := func() *regexp.Regexp { return regexp.MustCompile(text) } // Only parsing can fail.
		*ps = append(*ps, pattern{text, tree, sync.OnceValue(compile)})
		return n.Place(err)
	})(list)
}

func (ps patterns) matchAny(text string) bool {
	return slices.ContainsFunc(ps, func(p pattern) bool { return p.compiled().MatchString(text) })
}

// find returns the named groups that took part in a match.
func (p pattern) find(line string) (groups map[string]string, found bool) {
	values := p.compiled().FindStringSubmatch(line)
	if values == nil {
		return nil, false
	}
	groups = map[string]string{}
	for i, name := range p.compiled().SubexpNames() {
		if name != "" && values[i] != "" {
			groups[name] = strings.Clone(values[i])
		}
	}
	return groups, true
}

// A textTest looks for a line in a log, or for an Event.
type textTest struct {
	patterns, unless patterns
	container        string
	// followedBy matches the errors that come of this one.
	followedBy patterns
}

func (t *textTest) read(n yamlfile.Node, key string, fields yamlfile.Fields) error {
	fields[key], fields["unless"] = t.patterns.read, t.unless.read
	if err := n.Read(fields); err != nil {
		return err
	}
	if len(t.patterns) == 0 {
		return n.Errorf("%s: there is no regular expression", key)
	}
	return nil
}

func (t *textTest) groups() (names []string) {
	for _, p := range t.patterns {
		names = append(names, p.tree.CapNames()...)
	}
	return names
}

func (t *textTest) find(line string) (groups map[string]string, found bool) {
	for _, p := range t.patterns {
		if groups, found = p.find(line); found {
			return groups, !t.unless.matchAny(line)
		}
	}
	return nil, false
}

// A Match is a record that passes a log test.
type Match struct {
	Rule   *Rule
	Record record.Record
	// Line is the part of the record that matched, without its time and level if that is enough.
	Line   string
	Groups map[string]string

	test *textTest
}

// Say words the rule's message and fix for a match that is of no object. The groups add to values.
func (m Match) Say(values map[string]string) (message, fix string) {
	all := maps.Clone(values)
	maps.Copy(all, m.Groups)
	return m.Rule.message.fill(all, nil, asProse), m.Rule.fix.fill(all, nil, forShell)
}

// A Matcher holds logs against the log tests of many rules at once. It is safe for concurrent use.
type Matcher struct {
	entries []entry
	set     func() *grep.Set
}

type entry struct {
	rule *Rule
	test *textTest
	pattern
}

// NewMatcher returns the matcher for some rules.
func NewMatcher(rules []*Rule) *Matcher {
	m := new(Matcher)
	var trees []*syntax.Regexp
	for _, rule := range rules {
		for _, test := range rule.logs {
			for _, p := range test.patterns {
				m.entries = append(m.entries, entry{rule, test, p})
				trees = append(trees, p.tree)
			}
		}
	}
	m.set = sync.OnceValue(func() *grep.Set { return grep.NewSet(trees) })
	return m
}

// MayMatch is a cheap test of unparsed text. If it fails, no record of the text matches.
func (m *Matcher) MayMatch(text string) bool { return len(m.set().Candidates(text)) > 0 }

// Matches yields a match for each log test that a record passes, in the order of the rules.
func (m *Matcher) Matches(r record.Record) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		var settled *textTest
		var lines []string
		for _, i := range m.set().Candidates(r.Raw) {
			e := m.entries[i]
			if e.test == settled {
				continue
			}
			if lines == nil {
				lines = linesOf(r)
			}
			at := slices.IndexFunc(lines, e.compiled().MatchString)
			if at < 0 {
				continue
			}
			// The frames of a stack trace name all kinds of libraries, and rule nothing out.
			head, _, _ := strings.Cut(r.Raw, "\n")
			if settled = e.test; e.test.unless.matchAny(head) || e.test.unless.matchAny(lines[at]) {
				continue
			}
			groups, _ := e.find(lines[at])
			if !yield(Match{Rule: e.rule, Record: r, Line: strings.Clone(lines[at]), Groups: groups, test: e.test}) {
				return
			}
		}
	}
}

// linesOf returns the parts of a record that are matched, with the best to quote first.
func linesOf(r record.Record) []string {
	lines := []string{r.Summary(), r.Error, r.Message}
	if r.Trace {
		lines[0], lines[1] = lines[1], lines[0]
	}
	text := strings.Split(r.Text(), "\n")
	slices.Reverse(text) // A stack trace has its cause last.
	for _, line := range text {
		if lines = append(lines, line); strings.Contains(line, `\"`) {
			lines = append(lines, strings.ReplaceAll(line, `\"`, `"`))
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}
