package container

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"cmt/analyze/graph"
	"cmt/analyze/logs"
	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// A logTail is the end of what a container wrote.
type logTail struct {
	records []record.Record
	// reason is the line that best says what went wrong, if one does.
	reason   string
	evidence []string
}

// spared holds the pods of a namespace whose logs are not read: in an outage there are thousands,
// and the first of a workload that fail alike speak for the rest.
var spared = triage.SharedBy(func(p *triage.Pass, namespace string) map[*graph.Node]bool {
	const read = 20
	type group struct {
		workload snapshot.Ref
		status   string
	}
	sizes, rest := map[group]int{}, map[*graph.Node]bool{}
	for _, n := range p.ListIn(snapshot.PodKind, namespace).Items {
		if !n.Pod.Failing || n.Pod.Finished() {
			continue
		}
		g := group{facts.WorkloadOf(p, n), n.Pod.Status}
		if sizes[g]++; sizes[g] > read {
			rest[n] = true
		}
	}
	return rest
})

// readLog reads the run that is asked for, or the other one if only that gives a reason.
func readLog(p *triage.Pass, k container, previous bool) logTail {
	if spared(p, k.of.Namespace)[k.of.Node] {
		return logTail{}
	}
	name := logName(p, k)
	asked := readRun(p, k, name, previous)
	// What ended an earlier run is not why this one is unready.
	if asked.reason != "" || !previous && k.State.Running != nil && asked.records != nil {
		return asked
	}
	if other := readRun(p, k, name, !previous); other.reason != "" || asked.records == nil {
		return other
	}
	return asked
}

func readRun(p *triage.Pass, k container, name string, previous bool) logTail {
	const searched, shown = 100, 5
	records, _ := p.Records(k.log(name, previous), searched)
	l := logTail{records: records, reason: reasonIn(records)}
	for _, r := range records[max(0, len(records)-shown):] {
		line, _, _ := strings.Cut(r.Text(), "\n")
		if r.Trace {
			line = r.Summary()
		}
		l.evidence = append(l.evidence, "log: "+phrase.Brief(line))
	}
	return l
}

// logName returns the name under which a container's log is kept. A log that names only
// its pod is that of kubectl's default container, and a pod's only log is taken for that of its row.
func logName(p *triage.Pass, k container) string {
	logged, declared := p.Logged(k.of.Ref), logs.Containers(k.of.Object)
	switch {
	case !k.named() && len(logged) == 1 && k.role == "container" && k.of.Pod.Containers == 1:
		return logged[0]
	case !slices.Contains(logged, k.Name) && slices.Index(declared, k.Name) == 0:
		return snapshot.UnknownContainer
	}
	return k.Name
}

// logsCommand prints the run that ended last, or else the one that goes on.
func logsCommand(k container) string {
	previous := k.State.Terminated == nil && (k.State.Running == nil || k.RestartCount > 0)
	return phrase.KubectlLogs(k.log(k.Name, previous))
}

func (k container) log(name string, previous bool) snapshot.Log {
	return snapshot.Log{Namespace: k.of.Namespace, Pod: k.of.Name, Container: name, Previous: previous}
}

var (
	// epilogue matches what a program says after the reason, on its way out.
	epilogue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(error|fatal|aborting|exiting|shutting down)?\W*$|` +
			`^application failed to start$|` +
			`^exit (status|code) \d+$|(failed|exited|terminated) with (exit )?(code|status) \d+\W*$|` +
			`^npm (err!|error) |worker failed to boot|^make(\[\d+\])?: \*\*\* |^error starting ApplicationContext`)
	})
	// complaint matches the errors of shells and tools, which state no level.
	complaint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(can't|couldn't|not found|no such|invalid|unknown (flag|option|command)|` +
			`not set|is required|must be|not permitted|not defined|unrecognized|already in use|read-only file|` +
			`deadline exceeded)\b`)
	})
)

// reasonIn picks the record that best says why a program stopped: one that is fatal, else the
// root of a stack trace, else an error that gives its cause, else any. Those that the program
// outlived by long are passed over.
func reasonIn(records []record.Record) string {
	const searched, near = 40, 10
	records = records[max(0, len(records)-searched):]
	// Spring Boot's report has an empty first line, and the reason under a heading.
	at := slices.IndexFunc(records, func(r record.Record) bool { return r.Message == "Description:" })
	if at >= 0 && at+1 < len(records) {
		return phrase.Brief(records[at+1].Text())
	}
	for _, holds := range []func(after int, r record.Record) bool{
		func(_ int, r record.Record) bool { return r.Level == record.Fatal },
		func(after int, r record.Record) bool { return r.Trace && after <= near },
		func(after int, r record.Record) bool {
			return r.AtLeast(record.Error) && after <= near && strings.Contains(r.Summary(), ": ")
		},
		func(_ int, r record.Record) bool { return r.AtLeast(record.Error) },
		func(_ int, r record.Record) bool {
			return r.Level == record.Unknown && complaint().MatchString(r.Message)
		},
	} {
		for i, r := range slices.Backward(records) {
			if holds(len(records)-1-i, r) && !epilogue().MatchString(r.Summary()) {
				return phrase.Brief(quote(r, records[i+1:]))
			}
		}
	}
	return ""
}

// quote gives a record without its time and logger. A heading takes the line that follows it.
func quote(r record.Record, following []record.Record) string {
	if r.Trace {
		return r.Reason()
	}
	text, summary := r.Text(), r.Summary()
	first, rest, _ := strings.Cut(text, "\n")
	// A level that begins the line is part of the sentence.
	if header, found := strings.CutSuffix(first, summary); found && len(header) <= len("[CRITICAL] ") {
		summary = first
	}
	if !strings.HasSuffix(summary, ":") {
		return summary
	}
	if rest == "" && len(following) > 0 {
		rest = following[0].Summary()
	}
	return summary + " " + rest
}

// terminationReason reads a termination message, which may be the end of the log.
func terminationReason(message string) string {
	records := slices.Collect(record.Read(message, time.Time{}))
	if len(records) == 0 {
		return ""
	}
	return cmp.Or(reasonIn(records), phrase.Brief(records[len(records)-1].Text()))
}

// neighbourError adds what another container of the pod has just complained of, where the
// container's own reason leads there, or it gives none.
func neighbourError(p *triage.Pass, k container, reason string) string {
	const lines = 10
	local := facts.ContainsAny(reason, "127.0.0.1", "localhost", "::1")
	if reason != "" && !local || spared(p, k.of.Namespace)[k.of.Node] {
		return ""
	}
	for _, other := range containersOf(k.of) {
		if other.Name == k.Name || other.role == "init container" {
			continue
		}
		records, _ := p.Records(k.log(logName(p, other), false), lines)
		if len(records) == 0 {
			continue
		}
		last := records[len(records)-1]
		if said := reasonIn(records); said != "" && (local || last.AtLeast(record.Error)) &&
			!p.Beyond(last.Time, facts.Recent) {
			return fmt.Sprintf("; %s logs: %s", other, said)
		}
	}
	return ""
}
