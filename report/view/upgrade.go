package view

import (
	"cmp"
	"fmt"
	"io"

	"cmt/analyze/upgrade"
	"cmt/report/term"
	"cmt/snapshot/words"
)

var upgradeColors = map[upgrade.Result]term.Color{
	upgrade.Ready: term.Green, upgrade.Blocked: term.Red, upgrade.Unknown: term.Yellow, upgrade.Behind: term.Yellow,
}

// Upgrade prints each check and then the verdict, if there is one.
func Upgrade(s term.Screen, v *upgrade.Verdict, all bool) {
	if v == nil {
		return
	}
	fmt.Fprintln(s)
	s.Paragraph(term.Bold, upgradeTitle(v))
	for _, c := range v.Checks {
		s.Indented("  ", upgradeColors[c.Result], checkHeadline(c))
		for _, line := range checkLines(c, all) {
			s.Indented("    ", term.Plain, line)
		}
	}
	for _, note := range v.Notes {
		s.Indented("  ", term.Plain, note)
	}
	s.Paragraph(upgradeColors[v.Result], upgradeVerdict(v))
}

// UpgradeMarkdown is [Upgrade] for a ticket.
func UpgradeMarkdown(w io.Writer, v *upgrade.Verdict, all bool) {
	if v == nil {
		return
	}
	fmt.Fprintf(w, "\n## %s\n\n", markdownText(upgradeTitle(v)))
	for _, c := range v.Checks {
		fmt.Fprintf(w, "- %s\n", markdownText(checkHeadline(c)))
		for _, line := range checkLines(c, all) {
			fmt.Fprintf(w, "  - %s\n", markdownText(line))
		}
	}
	for _, note := range v.Notes {
		fmt.Fprintf(w, "- %s\n", markdownText(note))
	}
	fmt.Fprintf(w, "\n**%s**\n", markdownText(upgradeVerdict(v)))
}

func upgradeTitle(v *upgrade.Verdict) string {
	return fmt.Sprintf("Upgrade from %s to %s", cmp.Or(v.From, "an unknown version"), v.To)
}

func upgradeVerdict(v *upgrade.Verdict) string {
	return fmt.Sprintf("Verdict: %s: %s.", v.Result, v.Message)
}

func checkHeadline(c upgrade.Check) string {
	return fmt.Sprintf("%s: %s (checked %s)", c.Name, c.Result, c.Checked)
}

func checkLines(c upgrade.Check, all bool) []string {
	var lines []string
	add := func(label string, problems []upgrade.Problem) {
		for i, p := range problems {
			if i == mostAlike && !all {
				lines = append(lines, fmt.Sprintf("%s: %s more (--all)", label, words.Number(len(problems)-i)))
				return
			}
			name := qualifiedName(p.Object, "")
			if p.Others > 0 {
				name += " and " + words.Number(p.Others) + " more"
			}
			lines = append(lines, words.Joined(label, name, p.Message))
		}
	}
	add("blocks", c.Blockers)
	add("caution", c.Cautions)
	for _, gap := range c.NotChecked {
		lines = append(lines, "not checked: "+gap)
	}
	return lines
}
