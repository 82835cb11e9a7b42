package triage

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/logs"
	"cmt/snapshot"
	"cmt/snapshot/event"
)

// about identifies an Event's object. The kubelet's Events name no group.
type about struct{ kind, namespace, name string }

func aboutRef(r snapshot.Ref) about { return about{r.Kind, r.Namespace, r.Name} }

// killing is the reason of the one Normal Event that tells of a fault: a probe's kill.
const killing = "Killing"

// A warning is an Event of type Warning, or a probe's kill.
type warning struct {
	event.Facts
	uid string
}

// allWarnings holds each object's warnings, newest first.
func (c *cluster) allWarnings() map[about][]warning {
	return memo(c, "warnings", func() map[about][]warning {
		all := map[about][]warning{}
		for o, err := range snapshot.Objects(c.ctx, c.reader, snapshot.Query{Kind: snapshot.EventKind}, snapshot.Lean) {
			if c.failed(err) || !bytes.Contains(o.JSON, []byte(corev1.EventTypeWarning)) && !bytes.Contains(o.JSON, []byte(" probe, will be restarted")) {
				continue
			}
			if e := event.Read(o); e.Type == corev1.EventTypeWarning || e.Reason == killing {
				all[aboutRef(e.About)] = append(all[aboutRef(e.About)], warning{e, o.Get("involvedObject.uid").Str})
			}
		}
		for _, list := range all {
			slices.SortStableFunc(list, func(a, b warning) int { return b.LastSeen.Compare(a.LastSeen) })
		}
		return all
	})
}

// warnings returns an object's warnings that have one of the reasons, or any.
// Those of an earlier object of the same name are left out.
func (c *cluster) warnings(o snapshot.Entry, reasons ...string) []warning {
	return slices.DeleteFunc(slices.Clone(c.allWarnings()[aboutRef(o.Ref)]), func(w warning) bool {
		namesake := o.UID != "" && w.uid != "" && w.uid != string(o.UID) && w.uid != o.Name
		return namesake || len(reasons) > 0 && !slices.Contains(reasons, w.Reason)
	})
}

// lastWarning returns the message of the newest warning that holds part, or "".
func (c *cluster) lastWarning(o snapshot.Entry, part string, reasons ...string) string {
	for _, w := range c.warnings(o, reasons...) {
		if strings.Contains(w.Message, part) {
			return w.Message
		}
	}
	return ""
}

// events gives an object's newest warnings as evidence.
func (c *cluster) events(o snapshot.Entry, reasons ...string) []string {
	const most = 2
	var lines []string
	for _, w := range c.warnings(o, reasons...) {
		if lines = append(lines, c.describeWarning(w)); len(lines) == most {
			break
		}
	}
	return lines
}

func (c *cluster) describeWarning(w warning) string {
	when := c.ago(w.LastSeen)
	if w.Count > 1 {
		when = fmt.Sprintf("%d times, last %s", w.Count, when)
	}
	return fmt.Sprintf("event on %s (%s): %s", named(w.About), when, joined(w.Reason, brief(w.Message)))
}

// lastWords returns the end of a container's log as evidence, and the line in
// it that best says why the container ended, if one does.
func (c *cluster) lastWords(pod snapshot.Ref, container string, previous bool) (evidence []string, telling string) {
	const searched, shown = 50, 5
	for _, run := range []bool{previous, !previous} {
		log := snapshot.Log{Namespace: pod.Namespace, Pod: pod.Name, Container: container, Previous: run}
		lines, err := logs.Read(c.ctx, c.reader, log, logs.Filter{Tail: new(searched)})
		if errors.Is(err, fs.ErrNotExist) || c.failed(err) {
			continue
		}
		lines = slices.DeleteFunc(lines, func(l logs.Line) bool { return strings.TrimSpace(l.Text) == "" })
		if len(lines) == 0 {
			continue
		}
		for _, line := range lines[max(0, len(lines)-shown):] {
			evidence = append(evidence, "log: "+brief(line.Text))
		}
		return evidence, tellingLine(lines)
	}
	return nil, ""
}

// alarms come in the order of how surely they mark a program's reason to stop.
var alarms = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)\b(fatal|panic|emerg|critical)\b|^F\d{4} `),
		regexp.MustCompile(`(?i)\berror\b|\w(Error|Exception)\b|^E\d{4} `),
		regexp.MustCompile(`(?i)\b(fail(ed|ure)?|cannot|can't|could not|unable|refused|denied|not found|no such|invalid)\b`),
	}
})

func tellingLine(lines []logs.Line) string {
	for _, alarm := range alarms() {
		for _, line := range slices.Backward(lines) {
			// An indented line is part of a stack trace.
			if strings.TrimLeft(line.Text, " \t") == line.Text && alarm.MatchString(line.Text) {
				return brief(line.Text)
			}
		}
	}
	return ""
}
