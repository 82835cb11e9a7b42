package view

import (
	"fmt"

	"cmt/analyze/logs"
	"cmt/report/term"
	"cmt/snapshot"
)

// LogStyle says what goes in front of each line of a log.
type LogStyle struct {
	Prefix, Timestamps bool
}

// Logs prints logs as text while they are added, or as JSON when it is closed.
type Logs struct {
	screen term.Screen
	style  LogStyle
	asJSON bool
	items  []logItem
}

type logItem struct {
	Namespace string      `json:"namespace"`
	Pod       string      `json:"pod"`
	Container string      `json:"container"`
	Previous  bool        `json:"previous"`
	Lines     []logs.Line `json:"lines"`
}

// NewLogs returns a printer that has printed nothing yet.
func NewLogs(s term.Screen, style LogStyle, asJSON bool) *Logs {
	return &Logs{screen: s, style: style, asJSON: asJSON}
}

// Add takes the lines of one log.
func (l *Logs) Add(log snapshot.Log, lines []logs.Line) {
	if l.asJSON {
		l.items = append(l.items, logItem{log.Namespace, log.Pod, log.Container, log.Previous, lines})
		return
	}
	var prefix string
	if l.style.Prefix {
		name := fmt.Sprintf("%s/%s/%s", log.Namespace, log.Pod, log.Container)
		if log.Previous {
			name += " previous"
		}
		prefix = l.screen.Paint(term.Dim, term.Safe("["+name+"]")) + " "
	}
	for _, line := range lines {
		if l.style.Timestamps && line.Stamp != "" {
			line.Text = line.Stamp + " " + line.Text
		}
		fmt.Fprintln(l.screen, prefix+term.SafeLines(line.Text))
	}
}

// Close ends the output.
func (l *Logs) Close() error {
	if !l.asJSON {
		return nil
	}
	return term.JSON(l.screen, map[string][]logItem{"logs": l.items})
}
