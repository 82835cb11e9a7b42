package jsonpath

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ohler55/ojg/jp"
)

// wholePath reads a path with or without braces, and the spaces around it.
func (p *parser) wholePath() *Path {
	p.skipSpace()
	braced := p.take("{")
	path := p.path()
	if braced {
		p.expect("}")
	}
	p.skipSpace()
	return path
}

func (p *parser) path() *Path {
	p.skipSpace()
	start := p.pos
	path := &Path{branches: []jp.Expr{nil}}
	switch {
	case p.at("/"):
		p.pointer(path)
	case p.take("$", "@"): // As in kubectl, both signs mean the value at hand.
	case !p.at(".["):
		path.extend(start, p.key("a path"))
	}
	for p.at(".[") {
		const maxBranches = 256
		stepStart := p.pos
		choices := p.step()
		if len(path.branches)*len(choices) > maxBranches {
			p.failAt(stepStart, "unions give more than %d combinations", maxBranches)
			break
		}
		path.extend(stepStart, choices...)
	}
	path.text = p.text[start:p.pos]
	return path
}

// pointer reads a JSON pointer, such as /spec/ports/0. Its keys may hold dots.
func (p *parser) pointer(path *Path) {
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for p.take("/") && !p.done() {
		start := p.pos
		key := p.name("/" + strings.ReplaceAll(keyEnds, ".", ""))
		if index, err := strconv.ParseUint(key, 10, 30); err == nil {
			path.extend(start, jp.Nth(index))
		} else {
			path.extend(start, jp.Child(unescape.Replace(key)))
		}
	}
}

// extend adds the step that is written at offset, or with several choices, a union.
func (p *Path) extend(offset int, choices ...jp.Frag) {
	if len(choices) == 0 {
		return
	}
	var branches []jp.Expr
	for _, choice := range choices {
		for _, branch := range p.branches {
			branches = append(branches, append(slices.Clip(branch), choice))
		}
	}
	p.branches = branches
	p.offsets = append(p.offsets, offset)
}

// step reads one step, and returns its choices. A dot alone has none.
func (p *parser) step() []jp.Frag {
	switch {
	case p.take("["):
		return p.bracket()
	case strings.HasPrefix(p.rest(), "..."):
		p.pos += len("..")
		p.unexpected()
		return nil
	case strings.HasPrefix(p.rest(), ".."):
		p.pos++ // the second dot begins the next step
		return []jp.Frag{asStep(descent{})}
	}
	if p.take("."); p.done() || p.at("[}"+spaces) {
		return nil
	}
	return []jp.Frag{p.key("a key")}
}

func (p *parser) key(what string) jp.Frag {
	if p.at(quotes) {
		return p.quotedKey()
	}
	start := p.pos
	name := p.name(keyEnds)
	switch p.text[start:p.pos] {
	case "":
		p.expected(what)
	case "*":
		return asStep(wildcard{})
	}
	return jp.Child(name)
}

func (p *parser) quotedKey() jp.Frag {
	key := p.quoted()
	if strings.Contains(key, ".") {
		return asStep(dottedKey(key))
	}
	return jp.Child(key)
}

var keyedItemSyntax = regexp.MustCompile(`^[a-zA-Z][\w.]*=[^\]]*\]`)

// bracket reads what follows "[".
func (p *parser) bracket() []jp.Frag {
	if p.take("]") {
		return []jp.Frag{jp.Nth(0)} // kubectl's shorthand
	}
	if pairs := keyedItemSyntax.FindString(p.rest()); pairs != "" {
		p.pos += len(pairs)
		return []jp.Frag{asStep(keyedItem(strings.TrimSuffix(pairs, "]")))}
	}
	var choices []jp.Frag
	for more := true; more; more = p.take(",") {
		p.skipSpace()
		choices = append(choices, p.selector())
		p.skipSpace()
	}
	p.expect("]")
	return choices
}

func (p *parser) selector() jp.Frag {
	switch {
	case p.take("*"):
		return asStep(wildcard{})
	case p.take("?"):
		return asStep(p.either())
	case p.at(quotes):
		return p.quotedKey()
	case !p.at("-:" + digits):
		p.expected("an index, a quoted key, * or a filter")
	}
	slice := jp.NewSlice()
	if slice[0] = p.bound(); !p.take(":") {
		return jp.Nth(slice[0])
	}
	if slice[1] = p.bound(); p.take(":") {
		start := p.pos
		if slice[2] = p.bound(); slice[2] <= 0 {
			p.failAt(start, "the step must be above zero")
		}
	}
	return slice
}

// bound reads an index, which a slice may leave out.
func (p *parser) bound() int {
	start := p.pos
	text := p.takeWhile("-" + digits)
	if text == "" {
		return jp.SliceNotSet
	}
	n, err := strconv.ParseInt(text, 10, 31)
	if err != nil {
		p.failAt(start, "%s is not an index", text)
	}
	return int(n)
}
