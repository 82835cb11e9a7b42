package view

import (
	"fmt"
	"io"
	"strings"

	"cmt/analyze/triage"
	"cmt/report/summary"
	"cmt/report/term"
	"cmt/snapshot"
)

// markdownText escapes all that Markdown, or the HTML within it, would act on.
// A zero-width joiner keeps trackers from making links and mentions of the rest.
func markdownText(text string) string {
	var b strings.Builder
	for _, r := range term.Safe(text) {
		if strings.ContainsRune("\\`*_[]<>|&~#!$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return strings.NewReplacer("://", `\://`, "www.", `www\.`, "@", "@\u200d").Replace(b.String())
}

// markdownLink makes a link of a finding's, if that leads to the web.
func markdownLink(f triage.Finding) string {
	if url := f.URL(); url != "" {
		return "<" + term.Safe(url) + ">"
	}
	return markdownText(f.Link)
}

// codeBlock fences lines with more backticks than they hold in a row.
func codeBlock(w io.Writer, lines []string) {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(term.Safe(line) + "\n")
	}
	text, fence := b.String(), "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	fmt.Fprintf(w, "\n%stext\n%s%s\n", fence, text, fence)
}

// TriageMarkdown prints a report for pasting into a ticket.
func TriageMarkdown(w io.Writer, m *snapshot.Manifest, r *triage.Report, style TriageStyle) {
	fmt.Fprintf(w, "# %s\n\n**%s**\n\n", markdownText(summary.Headline(m)), markdownText(Verdict(r)))
	for _, line := range vitals(r) {
		fmt.Fprintf(w, "- %s\n", markdownText(line))
	}
	shown, leftOut := visible(r.Findings, style.All)
	for _, group := range bySeverity(shown) {
		severity := string(group[0].Severity)
		fmt.Fprintf(w, "\n## %s\n", strings.ToUpper(severity[:1])+severity[1:])
		for _, f := range group {
			face := faceOf(f)
			fmt.Fprintf(w, "\n### %s\n\nCause: %s\n\n", markdownText(strings.TrimSpace(qualifiedName(face.Object, "")+" "+ratio(face.State))), markdownText(quoted(f.Message)))
			for _, text := range affected(f) {
				fmt.Fprintf(w, "- **Affects:** %s\n", markdownText(text))
			}
			for _, text := range sinceLines(f) {
				fmt.Fprintf(w, "- **Since:** %s\n", markdownText(text))
			}
			for _, text := range suspectLines(f) {
				fmt.Fprintf(w, "- **Changed:** %s\n", markdownText(text))
			}
			if f.Fix != "" {
				fmt.Fprintf(w, "- **Fix:** %s\n", markdownText(f.Fix))
			}
			if f.Link != "" {
				fmt.Fprintf(w, "- **Link:** %s\n", markdownLink(f))
			}
			fmt.Fprintf(w, "- **Rule:** %s, id %s\n", markdownText(f.Rule), f.ID)
			if len(f.Evidence) > 0 {
				codeBlock(w, quotedUnder(f.Message, f.Evidence))
			}
		}
	}
	for _, line := range append(leftOut, caveats(m, r, true)...) {
		fmt.Fprintf(w, "\n%s\n", markdownText(line))
	}
}
