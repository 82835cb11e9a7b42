package logs

import (
	"context"
	"iter"
	"path"
	"slices"
	"strings"
	"time"
	"unsafe"

	"cmt/analyze/logs/record"
	"cmt/snapshot"
)

// A File is a container's log, or else a kept file such as a node's journal.
type File struct {
	snapshot.Log
	snapshot.Kept
}

// OfContainers returns the files of containers' logs.
func OfContainers(logs []snapshot.Log) []File {
	files := make([]File, len(logs))
	for i, log := range logs {
		files[i].Log = log
	}
	return files
}

// Kept returns the kept files.
func Kept(ctx context.Context, r snapshot.Reader) ([]File, error) {
	names, err := r.Files(ctx, snapshot.KeptDir)
	var files []File
	for _, name := range names {
		if kept, ok := snapshot.ParseKept(name); ok {
			files = append(files, File{Kept: kept})
		}
	}
	return files, err
}

// Files returns the logs of the given namespaces, or with none, all logs and kept files.
func Files(ctx context.Context, r snapshot.Reader, namespaces []string) ([]File, error) {
	logs, err := List(ctx, r, namespaces)
	if err != nil || len(namespaces) > 0 {
		return OfContainers(logs), err
	}
	kept, err := Kept(ctx, r)
	return append(OfContainers(logs), kept...), err
}

// Named returns the kept files that have that path, or failing those, whose paths
// end in that name, with or without its extension.
func Named(kept []File, name string) []File {
	var named []File
	for _, f := range kept {
		if f.Path == name {
			return []File{f}
		}
		bare := strings.TrimSuffix(f.Path, path.Ext(f.Path))
		if strings.HasSuffix(f.Path, "/"+name) || strings.HasSuffix("/"+bare, "/"+name) {
			named = append(named, f)
		}
	}
	return named
}

// Dated returns the files whose lines have times.
func Dated(ctx context.Context, r snapshot.Reader, files []File) ([]File, error) {
	var dated []File
	for _, f := range files {
		if !isStamped(r, f) {
			text, err := Open(ctx, r, f)
			if err != nil {
				return nil, err
			}
			if text.undated() {
				continue
			}
		}
		dated = append(dated, f)
	}
	return dated, nil
}

// End returns the time at which the last of the files ends, or zero.
func End(ctx context.Context, r snapshot.Reader, files []File) (end time.Time, _ error) {
	for _, f := range files {
		text, err := Open(ctx, r, f)
		if err != nil {
			return end, err
		}
		end = snapshot.MaxTime(end, text.lastTime())
	}
	return end, nil
}

// lastTime returns the time at which the text ends, or zero.
func (t Text) lastTime() (end time.Time) {
	const searched = 10
	for _, r := range t.Tail(searched) {
		end = snapshot.MaxTime(end, r.Time)
	}
	if end.IsZero() { // The line that tells the year may be far from the end.
		for r := range t.Records() {
			end = r.Time
		}
	}
	return end
}

// isStamped reports whether the kubelet put the time in front of a file's lines.
func isStamped(r snapshot.Reader, f File) bool { return r.Manifest().Logs.Timestamps && !f.IsKept() }

// IsKept reports whether f belongs to no container.
func (f File) IsKept() bool { return f.Path != "" }

// IsDocument reports whether f is named like test results or a report, which have no records.
func (f File) IsDocument() bool {
	return slices.Contains([]string{".json", ".xml", ".yaml", ".yml", ".html"}, path.Ext(f.Path))
}

// FileName is the name in the snapshot.
func (f File) FileName() string {
	if f.IsKept() {
		return f.Kept.FileName()
	}
	return f.Log.FileName()
}

// Object returns the pod or the node whose file it is. It is zero if neither is known.
func (f File) Object() snapshot.Ref {
	switch {
	case !f.IsKept():
		return snapshot.Ref{APIVersion: "v1", Kind: snapshot.PodKind.Kind, Namespace: f.Namespace, Name: f.Pod}
	case f.Node != "":
		return snapshot.Ref{APIVersion: "v1", Kind: snapshot.NodeKind.Kind, Name: f.Node}
	}
	return snapshot.Ref{}
}

// String gives "shop/web-0/app", "shop/web-0/app previous", "node/n1 kernel.log" or a path.
func (f File) String() string {
	switch {
	case f.Node != "":
		return "node/" + f.Node + " " + path.Base(f.Path)
	case f.IsKept():
		return f.Path
	case f.Previous:
		return f.Namespace + "/" + f.Pod + "/" + f.Container + " previous"
	}
	return f.Namespace + "/" + f.Pod + "/" + f.Container
}

// A Text is the content of a [File]. Its lines and records share its memory, so a
// caller that keeps some of many files clones them.
type Text struct {
	data     string
	stamped  bool
	captured time.Time
}

// Open reads a file. If the snapshot lacks it, the error wraps fs.ErrNotExist.
func Open(ctx context.Context, r snapshot.Reader, f File) (Text, error) {
	data, err := r.ReadFile(ctx, f.FileName())
	return Text{
		data:     unsafe.String(unsafe.SliceData(data), len(data)), // A copy would double the memory.
		stamped:  isStamped(r, f),
		captured: r.Manifest().CapturedAt,
	}, err
}

// String returns the text as it is in the file.
func (t Text) String() string { return t.data }

// Last returns the last so many lines, of which the first may be the middle of a record.
func (t Text) Last(lines int) Text {
	t.data = t.data[startOfLast(t.data, lines):]
	return t
}

// Records yields all records.
func (t Text) Records() iter.Seq[record.Record] { return record.Read(t.data, t.captured) }

// passes reports whether a record's time and level pass f, and one of its lines matches.
func (t Text) passes(r record.Record, f Filter) bool {
	if !r.AtLeast(f.Level) || !f.inTime(r.Time) {
		return false
	}
	for raw := range strings.Lines(r.Raw) {
		if f.Pattern == nil || f.Pattern.MatchString(t.line(0, raw).Text) {
			return true
		}
	}
	return false
}

// undated reports whether the text has lines, and no times.
func (t Text) undated() bool {
	for r := range t.Records() {
		return r.Time.IsZero()
	}
	return false
}

// Tail returns the records that are in the last so many lines, whole. It reads
// little more than those, and the records have memory of their own.
func (t Text) Tail(lines int) []record.Record {
	// margin is more than all but the deepest stack traces have.
	const margin = 2000
	before := lineCount(t.data) - lines
	start := startOfLast(t.data, lines+margin)
	skipped := strings.Count(t.data[:start], "\n")
	var records []record.Record
	for r := range record.Read(strings.Clone(t.data[start:]), t.captured) {
		if r.Line += skipped; r.Line+strings.Count(r.Raw, "\n") > before {
			records = append(records, r)
		}
	}
	return records
}
