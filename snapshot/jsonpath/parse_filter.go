package jsonpath

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/ohler55/ojg/jp"
)

// either reads a filter's condition: "a || b", the loosest form.
func (p *parser) either() filter {
	defer p.enter()()
	terms := []filter{p.both()}
	for p.take("||", "|") {
		terms = append(terms, p.both())
	}
	return func(v any) bool { return slices.ContainsFunc(terms, func(f filter) bool { return f(v) }) }
}

func (p *parser) both() filter {
	terms := []filter{p.term()}
	for p.take("&&", "&") {
		terms = append(terms, p.term())
	}
	return func(v any) bool { return !slices.ContainsFunc(terms, func(f filter) bool { return !f(v) }) }
}

func (p *parser) term() filter {
	defer p.enter()()
	defer p.skipSpace()
	p.skipSpace()
	switch {
	case p.take("!"):
		inner := p.term()
		return func(v any) bool { return !inner(v) }
	case p.take("("):
		inner := p.either()
		p.expect(")")
		return inner
	}
	return p.comparison()
}

// comparison reads "a OPERATOR b", or a path alone, which must find something.
// As in kubectl, an absent value fails every comparison, != too.
func (p *parser) comparison() filter {
	start := p.pos
	left := p.operand()
	p.skipSpace()
	if left.path != nil && p.take("=~") {
		return compare(left, matching(p.pattern()), operand{})
	}
	holds := p.operator()
	var right operand
	if holds != nil {
		right = p.operand()
	}
	if left.path == nil && right.path == nil {
		p.failAt(start, "expected a path that begins with @")
	}
	if holds == nil {
		return func(v any) bool { return len(left.values(v)) > 0 }
	}
	return compare(left, holds, right)
}

// A relation compares two decoded values.
type relation func(left, right any) bool

func (p *parser) operator() relation {
	switch {
	case p.take("==", "="):
		return equality()
	case p.take("!="):
		return relationOf(jp.Neq)
	case p.take("<="):
		return relationOf(jp.Lte)
	case p.take(">="):
		return relationOf(jp.Gte)
	case p.take("<"):
		return relationOf(jp.Lt)
	case p.take(">"):
		return relationOf(jp.Gt)
	}
	return nil
}

func relationOf(equation func(left, right *jp.Equation) *jp.Equation) relation {
	script := equation(jp.Get(jp.A().N(0)), jp.Get(jp.A().N(1))).Script()
	return func(left, right any) bool { return script.Match([]any{left, right}) }
}

// equality spares ojg the strings, which are most of what filters compare and
// would take a third of their time.
func equality() relation {
	equal := relationOf(jp.Eq)
	return func(left, right any) bool {
		if text, isText := left.(string); isText {
			return text == right
		}
		return equal(left, right)
	}
}

func matching(pattern *regexp.Regexp) relation {
	return relationOf(func(left, _ *jp.Equation) *jp.Equation { return jp.Regex(left, jp.ConstRegex(pattern)) })
}

// An operand is a path or a constant.
type operand struct {
	path     *Path
	constant any
}

func (o operand) values(element any) []any {
	if o.path == nil {
		return []any{o.constant}
	}
	return o.path.find(element)
}

// compare holds if any value on the left stands in the relation to any on the right.
func compare(left operand, holds relation, right operand) filter {
	return func(element any) bool {
		rights := right.values(element)
		for _, l := range left.values(element) {
			if slices.ContainsFunc(rights, func(r any) bool { return holds(plain(l), plain(r)) }) {
				return true
			}
		}
		return false
	}
}

func (p *parser) operand() operand {
	p.skipSpace()
	switch {
	case p.at("@$."):
		return operand{path: p.path()}
	case p.at(quotes):
		return operand{constant: p.quoted()}
	case p.at("+-" + digits):
		return operand{constant: p.number()}
	}
	switch word := p.name(keyEnds); word {
	case "":
		p.expected("a path or a value")
		return operand{}
	case "true", "false":
		return operand{constant: word == "true"}
	case "null":
		return operand{}
	default:
		// A shell will have eaten the quotes.
		return operand{constant: word}
	}
}

func (p *parser) number() any {
	start := p.pos
	text := p.takeWhile("+-.eE" + digits)
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		p.failAt(start, "%s is not a number", text)
	}
	return number
}

// pattern reads a regular expression: 'RE', "RE", /RE/ or /RE/i.
func (p *parser) pattern() *regexp.Regexp {
	p.skipSpace()
	start := p.pos
	if !p.at(quotes + "/") {
		p.expected("a regular expression in quotes or slashes")
		return nil
	}
	source := p.delimited()
	if p.take("i") {
		source = "(?i)" + source
	}
	pattern, err := regexp.Compile(source)
	if err != nil {
		p.failAt(start, "%v", err)
	}
	return pattern
}
