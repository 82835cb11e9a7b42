package view

import (
	"io"
	"iter"

	"cmt/analyze/ask"
	"cmt/analyze/logs"
	"cmt/report/term"
	"cmt/snapshot"
)

// LogStyle says what goes in front of each line of a log.
type LogStyle struct {
	Prefix, Timestamps bool
	// Gaps puts "--" between lines that don't follow each other, as grep does with context.
	Gaps bool
}

// PickedLog says which log is shown, where the user might have meant another.
func PickedLog(f logs.File) string {
	if f.Container == snapshot.UnknownContainer {
		return "Showing pod/" + f.Pod + ", whose containers the source does not tell apart"
	}
	return "Showing container " + f.Container + " of pod/" + f.Pod
}

// Logs prints the lines of logs.
func Logs(s term.Screen, excerpts iter.Seq2[ask.LogExcerpt, error], style LogStyle) error {
	var lastFile logs.File
	lastNumber := 0
	for log, err := range excerpts {
		if err != nil {
			return err
		}
		var prefix string
		if style.Prefix {
			prefix = s.Paint(term.Dim, term.Safe("["+log.String()+"]")) + " "
		}
		for line := range log.Lines {
			if style.Gaps && lastNumber > 0 && (log.File != lastFile || line.Number != lastNumber+1) {
				s.Paragraph(term.Dim, "--")
			}
			lastFile, lastNumber = log.File, line.Number
			if style.Timestamps && line.Stamp != "" {
				line.Text = line.Stamp + " " + line.Text
			}
			if _, err := io.WriteString(s, prefix+term.SafeLines(line.Text)+"\n"); err != nil {
				return err
			}
		}
	}
	return nil
}

type logJSON struct {
	Namespace string               `json:"namespace"`
	Pod       string               `json:"pod"`
	Container string               `json:"container"`
	Previous  bool                 `json:"previous"`
	Node      string               `json:"node,omitempty"`
	File      string               `json:"file,omitempty"`
	Lines     term.List[logs.Line] `json:"lines"`
}

// LogsJSON is [Logs] in JSON.
func LogsJSON(w io.Writer, excerpts iter.Seq2[ask.LogExcerpt, error], caveats ask.Caveats) error {
	all := func(yield func(logJSON, error) bool) {
		for log, err := range excerpts {
			lines := func(yield func(logs.Line, error) bool) {
				log.Lines(func(line logs.Line) bool { return yield(line, nil) })
			}
			if !yield(logJSON{log.Namespace, log.Pod, log.Container, log.Previous, log.Node, log.Path, lines}, err) {
				return
			}
		}
	}
	return term.JSON(w, struct {
		Logs    term.List[logJSON] `json:"logs"`
		Caveats ask.Caveats        `json:"caveats,omitempty"`
	}{all, caveats})
}
