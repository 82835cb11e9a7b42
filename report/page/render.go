package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"cmt/report/term"
	"cmt/report/view"
	"cmt/snapshot/words"
)

//go:embed templates/*.html assets/*.css assets/*.js
var files embed.FS

// The style sheets and the scripts, in the order in which they apply.
var (
	sheets  = []string{"base.css", "findings.css", "charts.css", "timeline.css", "objects.css", "changes.css", "print.css"}
	scripts = []string{
		"dom.js", "data.js", "search.js", "objects.js", "object.js", "changes.js", "tables.js", "place.js", "main.js",
	}
)

// A renderer writes one model.
type renderer struct {
	model         *model
	templates     *template.Template
	style, script string
}

func newRenderer(m *model) (r renderer, err error) {
	r.model = m
	if r.style, err = concatenate(sheets); err != nil {
		return r, err
	}
	if r.script, err = concatenate(scripts); err != nil {
		return r, err
	}
	r.templates, err = template.New("").Funcs(template.FuncMap{
		"address": m.address, "listable": m.isListable,
		"clip": clip, "count": words.Count, "number": words.Number, "time": words.Time, "some": words.Some,
	}).ParseFS(files, "templates/*.html")
	return r, err
}

func concatenate(assets []string) (string, error) {
	var all strings.Builder
	for _, name := range assets {
		text, err := files.ReadFile("assets/" + name)
		if err != nil {
			return "", err
		}
		all.Write(text)
	}
	// Browsers do the same before they take the hash.
	return strings.ReplaceAll(all.String(), "\r\n", "\n"), nil
}

// policy lets the page's own style and script act, and nothing else: no
// request, no other script or style, and no markup made of a string.
func (r renderer) policy() string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return fmt.Sprintf("default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; img-src data:; "+
		"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'", hash(r.style), hash(r.script))
}

// markup returns all that can be read without scripts. The templates escape
// markup; control characters, and those that reorder text, are spelt out here.
func (r renderer) markup() (template.HTML, error) {
	var b strings.Builder
	err := r.templates.ExecuteTemplate(&b, "body", r.model)
	return template.HTML(term.SafeLines(b.String())), err
}

func (r renderer) document(w io.Writer, markup template.HTML) error {
	m := r.model
	return r.templates.ExecuteTemplate(w, "document", struct {
		Title  string
		Policy template.HTMLAttr
		Style  template.CSS
		Markup template.HTML
		Data   *data
		Script template.JS
	}{term.Safe(m.title()), template.HTMLAttr(`content="` + r.policy() + `"`), template.CSS(r.style), markup, m.Data, template.JS(r.script)})
}

// longestText is the most letters of a message or a log line.
const longestText = 1500

func clip(text string) string { return words.Shorten(view.WithoutBase64(text), longestText) }

// cut returns the first items, and counts the rest.
func cut[T any](items []T, most int) (kept []T, more int) {
	kept = items[:min(len(items), most)]
	return kept, len(items) - len(kept)
}
