package redact

import (
	"regexp"
	"strings"
)

// Under a credential's name, only what is exactly a template or code stays. A
// generated password may well begin with "$(" or hold a "{".

// template matches one placeholder.
const template = `(?:` +
	`\$?\{\{-? .*?\}\}|\$?\{\{[.$]?[A-Za-z][\w.\-]*(?:[ |(\[].*?)?\}\}` + // Go, Jinja, GitHub Actions
	`|\$?\$\{[#!?]?[A-Za-z_\d][\w.\-]*(?:\[[\w@*]+\])?(?:[:/#%,^|\- ].*?)?\}+` + // shell, Spring, Terraform
	`|\$?\$\([A-Za-z_][\w.\-\[\]]*\)|\$\( ?[a-z/.<$"][\w/.\-${}"]* .*\)` + // Kubernetes, Tekton, a command
	`|\$(?:__[a-z]+|ENV|env)\{[^{}]+\}|\$env:\w+` + // Grafana, Perl, PowerShell
	`|\$[A-Z_\d]+\b|\$[A-Za-z]+(?:[_.][A-Za-z]+)+\b` +
	`|\{%-? .*?%\}|<%=? .*?%>|#\{[A-Za-z][\w.]*(?:[\[(].*?[\])])?[\w.]*\}` + // Jinja, ERB, Ruby
	`|%\([A-Za-z_.]+\)s|%\{[A-Za-z\[][\w\[\]@:.]*\}|%env\([\w:]+\)%|%[A-Z_]+%|%%\w+%%|%[a-z_.]+%|%[sqv]\b` +
	`|\{(?:\$[A-Z_\d]+|(?:env|file)[.:][\w./]+|[a-z_.]+|[A-Z_]+)\}` + // Caddy, Python
	`|<(?:[A-Za-z][a-z]*(?:64)?|[A-Z]+)(?:[ _.\-/]+\w+|[A-Z][a-z]+)*>|<[A-Za-z]+ [\w '"./:\-]+>|__[A-Z_\d]+__|@[A-Z_]+@` + // a blank to fill in
	`)`

var (
	templateStarts = charsOf("${<#%_@")
	wholeTemplate  = regexp.MustCompile(`^(?s)(?:` + template + `[a-z\d_:/.@\-\s]*)+$`)
	// leadingCode is what may begin an unquoted value that is no literal.
	leadingCode = regexp.MustCompile(`^(?:` +
		`(?:` + template + `[a-z\d_:/.@\-]*)+[,;)\]}]*(?:$|\s|\\*["']+(?:$|[\s,;)\]}])|\\n|[,;&][\w. \-]+[=:]|</)` +
		`|(?:\$\(|\{\{-?|\{%-?|<%=?|<|#|\$\{)(?:$|\s)|\$\([a-z][\w\-/.]* |<\([a-z]+ ` +
		"|`[a-z/][a-z\\d\\-/._]+(?: |`(?:$|[\\s;\"]))" +
		`|!(?:secret|Ref|vault|ENV|env_var|include|Sub) |\*[a-z][a-z_\-]+(?:$|\s)` + // YAML's tags and aliases
		`|[{(](?:$|\s|\\n)|(?:\{\}|\(\))+[,;)\]}]*(?:$|[\s"'\\])|&?\{(?:[A-Za-z][a-z]{2,}[A-Za-z_]*[:= ]|\\*["'][\w.\-/$@ ]+\\*["'] ?:)|\{?map\[[\w\]]` + // a nested value
		`|\(\*[\w.]+\)\(|\[\][a-z][\w.]+[({]|&?(?:\w+\.)?[A-Z][a-z]{2,}[A-Za-z]*\{(?:$|[\s}]|[A-Z][a-z]+\w*:)` + // as Go prints one
		`|\$?(?:[A-Za-z][a-z]+(?:[A-Z][a-z]+|[A-Z]{2,3}|64)*|ENV|_ENV|_SERVER)` + // a call, or an index
		`(?:(?:\(\)|[(\[]\\*["'][\w$%/{.][\w\-$%/{}.: ]*\\*["'])|(?:(?:[._]|::|->)(?:[A-Za-z][a-z]{2}|b64|db|id)\w*)+(?:\(\)|[(\[](?:\\*["']|[\w$]+[\])(,.\[])))` +
		`)`)
	codeSigns = charsOf("${<#%@`!*([&")
)

// isReference reports whether a value says where the credential comes from, or
// is a blank to be filled in.
func isReference(v string) bool {
	if !templateStarts[v[0]] {
		return hasAnyPrefix(v, "vault:", "arn:", "env:", "file:", "ref+", "os.environ", "process.env.", "projects/")
	}
	if name := v[1:]; v[0] == '$' && lowers.all(name) {
		return levelOf(name) != innocent // "$password", but not "$uper"
	}
	return wholeTemplate.MatchString(v) && (v[0] != '<' || !isGenerated(v))
}

// opensExpression reports whether a value begins with code or structure rather
// than a literal: a variable, a template, a call, a nested map or a comment.
func opensExpression(text string, i int) bool {
	s := window(text, i, maxHarmlessLen)
	s, _, _ = strings.Cut(s, "\n")
	return codeSigns.some(s[:spaces.find(s, 0)]) && leadingCode.MatchString(s)
}
