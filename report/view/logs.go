package view

import (
	"fmt"

	"cmt/analyze/ask"
	"cmt/report/term"
)

// LogStyle says what goes in front of each line of a log.
type LogStyle struct {
	Prefix, Timestamps bool
}

// Log prints the lines of one log.
func Log(s term.Screen, log ask.LogExcerpt, style LogStyle) {
	var prefix string
	if style.Prefix {
		name := fmt.Sprintf("%s/%s/%s", log.Namespace, log.Pod, log.Container)
		if log.Previous {
			name += " previous"
		}
		prefix = s.Paint(term.Dim, term.Safe("["+name+"]")) + " "
	}
	for _, line := range log.Lines {
		if style.Timestamps && line.Stamp != "" {
			line.Text = line.Stamp + " " + line.Text
		}
		fmt.Fprintln(s, prefix+term.SafeLines(line.Text))
	}
}
