package bundle

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"time"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/decode"
	"cmt/snapshot/bundle/internal/limit"
	"cmt/snapshot/textfile"
)

// logFailures begin the text that stands in for a log that could not be had.
var logFailures = []string{"unable to retrieve container logs for ", "Request log error: ", "Create log request error: "}

func (r *reading) readLog(f *archive.File, log snapshot.Log) error {
	tail := &decode.Tail{Most: r.limits.ObjectBytes}
	fault, err := r.consume(f, func(content io.Reader) error {
		_, err := io.Copy(tail, textfile.NewReader(content))
		return err
	})
	if fault != nil {
		r.inOrder(func() { r.damage(f.Name, 0, fault.Error()) })
	}
	if data, _ := tail.Bytes(); fault == nil || len(data) > 0 {
		r.addLog(f.Name, 0, log, tail)
	}
	return err
}

// addLog queues a log that was found at a line of a file.
func (r *reading) addLog(file string, line int, log snapshot.Log, tail *decode.Tail) {
	data, clipped := tail.Bytes()
	data = bytes.TrimSuffix(data, []byte{0}) // crust-gather pads each file
	r.pipe.add(len(data), step{record: func(out *batch) error {
		if !isName(log.Namespace) || !isName(log.Pod) || !isName(log.Container) {
			r.damage(file, line, "a log was left out, as it is under no valid namespace, pod and container")
			return nil
		}
		if isLogFailure(data) {
			r.logFailed(file, line, log, string(data))
			return nil
		}
		if clipped {
			r.damage(file, line, fmt.Sprintf("only the last %s of this log were kept; raise the limit with --max-object-size", limit.Size(tail.Most)))
		}
		r.facts.addLog(data)
		out.putFile(snapshot.File{Name: log.FileName(), Data: data})
		return nil
	}})
}

func (r *reading) logFailed(file string, line int, log snapshot.Log, message string) {
	which := "log"
	if log.Previous {
		which = "previous log"
	}
	if isName(log.Namespace) && isName(log.Pod) && isName(log.Container) {
		which += fmt.Sprintf(" of container %s in pod %s/%s", log.Container, log.Namespace, log.Pod)
	}
	r.failed(file, line, "could not get the "+which, message)
}

func isLogFailure(data []byte) bool {
	return slices.ContainsFunc(logFailures, func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }) &&
		!bytes.Contains(bytes.TrimSpace(data), []byte("\n"))
}

func (f *facts) addLog(data []byte) {
	if len(bytes.TrimSpace(data)) == 0 {
		return
	}
	// The kubelet writes nanoseconds, which a program's own timestamps seldom have.
	const shortest = len("2006-01-02T15:04:05.1234Z")
	stamp, _, _ := bytes.Cut(data[:min(len(data), len(time.RFC3339Nano)+1)], []byte(" "))
	if len(stamp) >= shortest && stamp[len(secondLayout)] == '.' && !parseTime(string(stamp)).IsZero() {
		f.stampedLogs++
	} else {
		f.plainLogs++
	}
}

// timestampedLogs is for a collector that always asks for timestamps.
func timestampedLogs(r *reading) {
	r.manifest.Logs.Timestamps = r.facts.stampedLogs+r.facts.plainLogs > 0
}

// detectTimestamps is for a collector that may or may not.
func detectTimestamps(r *reading) {
	r.manifest.Logs.Timestamps = r.facts.stampedLogs > 0 && r.facts.plainLogs == 0
}
