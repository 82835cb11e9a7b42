package ingest

import (
	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
)

// Excerpt keeps, of a JSON list that the collector made, only what a gjson path selects.
func (p *Plan) Excerpt(f *archive.File, path string) {
	p.Add(WithObjects, f, func(r *Reading) error {
		doc, err := r.readDocument(f)
		if doc.IsArray() {
			name := snapshot.Kept{Path: storablePath(archive.Unpacked(f.Name))}.FileName()
			r.putText(name, logText{file: f.Name, data: []byte(doc.Get(path + "|@pretty").Raw)})
			r.settle(f, Fate{Use: snapshot.UsedAsKept, stored: name})
		}
		return err
	})
}
