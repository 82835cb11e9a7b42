package triage

import (
	"cmt/analyze/logs"
)

// Kept returns the files of a bundle that belong to no container: journals, test results, alerts.
func (p *Pass) Kept() []logs.File { return keptFiles(p) }

var keptFiles = Shared(func(p *Pass) []logs.File {
	files, err := logs.Kept(p.ctx, p.cluster)
	p.failed(err)
	return files
})

// Open reads a kept file, or a log that is known to be there.
func (p *Pass) Open(f logs.File) logs.Text {
	text, err := logs.Open(p.ctx, p.cluster, f)
	p.failed(err)
	return text
}
