package redact

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// Under a credential's name, only what is exactly a template or code stays. A
// generated password may well begin with "$(" or hold a "{".

func oneOf(patterns ...string) string { return "(?:" + strings.Join(patterns, "|") + ")" }

// placeholder matches one blank that something else fills in.
var placeholder = oneOf(
	// Go, Jinja, GitHub Actions, ERB, Ruby
	`\$?\{\{-? .*?\}\}`, `\$?\{\{[.$]?[A-Za-z][\w.\-]*(?:[ |(\[].*?)?\}\}`, `\{%-? .*?%\}`,
	`<%=? .*?%>`, `#\{[A-Za-z][\w.]*(?:[\[(].*?[\])])?[\w.]*\}`,
	// shells, Spring, Terraform, Kubernetes, Tekton
	`\$?\$\{[#!?]?\w[\w.\-]*(?:\[[\w@*]+\])?(?:[:/#%,^|\- ].*?)?\}+`,
	`\$?\$\([A-Za-z_][\w.\-\[\]]*\)`, `\$\( ?[a-z/.<$"][\w/.\-${}"]* .*\)`,
	`\$[A-Z_\d]+\b`, `\$[A-Za-z]+(?:[_.][A-Za-z]+)+\b`,
	// Grafana, Perl, PowerShell, Caddy
	`\$(?:__[a-z]+|ENV|env)\{[^{}]+\}`, `\$env:\w+`, `\{\$[A-Z_\d]+\}`, `\{(?:env|file)[.:][\w./]+\}`,
	// Python, Logstash, Symfony, Windows, Datadog, printf
	`\{(?:[a-z_.]+|[A-Z_]+)\}`, `%\([A-Za-z_.]+\)s`, `%\{[A-Za-z\[][\w\[\]@:.]*\}`, `%env\([\w:]+\)%`,
	`%[A-Z_]+%`, `%[a-z_.]+%`, `%%\w+%%`, `%[sqv]\b`,
	// for a person or sed to replace
	`<(?:[A-Za-z][a-z]*(?:64)?|[A-Z]+)(?:[ _.\-/]+\w+|[A-Z][a-z]+)*>`, `<[A-Za-z]+ [\w '"./:\-]+>`,
	`__[A-Z_\d]+__`, `@[A-Z_]+@`,
)

var (
	placeholderStarts = ascii.SetOf("${<#%_@")
	storeAddress      = lazyRegexp(`^(?:env:\w+|file:[\w./\-]+|os\.environ.*|` +
		`(?:vault:|arn:|ref\+|process|projects)[\w\-.:/#+?=&*@]+)$`)
	wholeTemplate = lazyRegexp(`^(?s)(?:` + placeholder + `[a-z\d_:/.@\-\s]*)+$`)
)

// isReference reports whether a value says where the credential comes from, or
// is a blank to be filled in.
func isReference(v string) bool {
	if !placeholderStarts[v[0]] {
		return ascii.HasPrefix(v, "vault:", "arn:", "env:", "file:", "ref+", "os.env", "process.env.", "projects/") &&
			storeAddress().MatchString(v)
	}
	if name := v[1:]; v[0] == '$' && ascii.Lowers.All(name) {
		return levelOf(name) != innocent // "$password", but not "$uper"
	}
	return wholeTemplate().MatchString(v) && (v[0] != '<' || !isGenerated(v))
}

const (
	endOfValue = `[,;)\]}]*(?:$|\s|\\*["']+(?:$|[\s,;)\]}])|\\n|[,;&][\w. \-]+[=:]|</)`
	identifier = `\$?(?:[A-Za-z][a-z]+(?:[A-Z][a-z]+|[A-Z]{2,3}|64)*|ENV|_ENV|_SERVER)`
	selectors  = `(?:(?:[._]|::|->)(?:[A-Za-z][a-z]{2}|b64|db|id)\w*)+`
)

// leadingCode matches the start of an unquoted value that is no literal.
var leadingCode = lazyRegexp("^" + oneOf(
	`(?:`+placeholder+`[a-z\d_:/.@\-]*)+`+endOfValue,
	// what goes on after a space, and a comment
	`(?:\$\(|\$\{|\{\{-?|\{%-?|<%=?|[<#{(])(?:$|\s|\\n)`,
	// a shell's command
	`[$<]\([a-z][\w\-/.]* `, "`[a-z/][a-z\\d\\-/._]+(?: |`"+endOfValue+")",
	// YAML's tags and aliases
	`!(?:secret|Ref|vault|ENV|env_var|include|Sub) `, `\*[a-z][a-z_\-]+(?:$|\s)`,
	// a nested value
	`(?:\{\}|\(\))+`+endOfValue, `&?\{(?:[A-Za-z][a-z]{2,}[A-Za-z_]*[:= ]|\\*["'][\w.\-/$@ ]+\\*["'] ?:)`,
	`\(["'][\w.@\-]+["'], `,
	// as Go prints one
	`\{?map\[[\w\]]`, `\(\*[\w.]+\)\(`, `\[\][a-z][\w.]+[({]`,
	`&?(?:\w+\.)?[A-Z][a-z]{2,}[A-Za-z]*\{(?:$|[\s}]|[A-Z][a-z]+\w*:)`,
	// a call, or an index
	identifier+`(?:\(\)|[(\[]\\*["'][\w$%/{.][\w\-$%/{}.: ]*\\*["'])`,
	identifier+selectors+`(?:\(\)|[(\[](?:\\*["']|[\w$]+[\])(,.\[]))`,
))

// codeSigns spare most values the regular expression.
var codeSigns = ascii.SetOf("${<#%@`!*([&")

// opensExpression reports whether the value at text[i] begins with code or structure
// rather than a literal: a variable, a template, a call, a nested map or a comment.
func opensExpression(text string, i int) bool {
	s := lineFrom(text, i)
	return codeSigns.Some(s[:ascii.Spaces.Find(s, 0)]) && leadingCode().MatchString(s)
}
