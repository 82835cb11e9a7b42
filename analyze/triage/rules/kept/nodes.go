package kept

import (
	"cmp"
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/analyze/logs"
	"cmt/analyze/logs/record"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/analyze/triage/rules/pack"
	"cmt/analyze/triage/rules/signature"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

//go:embed nodes.yaml
var nodeSource string

// nodeSignatures are the errors of which even one is worth a note.
var nodeSignatures = sync.OnceValue(func() []*pack.Rule { return pack.ReadBuiltin(nodeSource) })

// routineUpTo has the signatures of containers that mean something in a node's log too, and
// how many of each an hour may bring on a node that is well.
var routineUpTo = map[string]int{
	diskFailing: 0, "log-etcd-full": 0, "log-disk-full": 5, "log-too-many-open-files": 10, "log-clock-jump": 5,
	"log-certificate-expired": 30, "log-etcd-slow": 60,
}

var nodeMatcher = sync.OnceValue(func() *pack.Matcher {
	shared := slices.DeleteFunc(slices.Clone(signature.Rules()), func(r *pack.Rule) bool {
		_, wanted := routineUpTo[r.Name]
		return !wanted
	})
	return pack.NewMatcher(slices.Concat(shared, nodeSignatures()))
})

// isNodeLog passes over documents, and the older runs of containers that were copied from a node.
func isNodeLog(f logs.File) bool {
	base := strings.ToLower(path.Base(f.Path))
	return !f.IsDocument() && !facts.ContainsAny("/"+f.Path, "/pods/", "/containers/", "/podlogs/") &&
		(f.Node != "" || facts.ContainsAny(base, "dmesg", "kern", "journal", "syslog", "messages"))
}

func nodeLogs(p *triage.Pass) []*triage.Observation {
	return slices.DeleteFunc(slices.Clone(inNodeLogs(p)), isOfEtcd)
}

// isOfEtcd recognises the trouble of an etcd that runs in a node's service, as that of k3s does.
func isOfEtcd(o *triage.Observation) bool {
	return strings.HasPrefix(o.Detail, "log-etcd-") && o.Severity != triage.Info
}

var inNodeLogs = triage.Shared(readNodeLogs)

func readNodeLogs(p *triage.Pass) []*triage.Observation {
	// tail is enough for the last hour of all but a journal that debugs.
	const tail = 20_000
	var all []*triage.Observation
	for _, f := range p.Kept() {
		if !isNodeLog(f) {
			continue
		}
		text := p.Open(f)
		if !nodeMatcher().MayMatch(text.Last(tail).String()) {
			continue
		}
		if nodes := p.List(snapshot.NodeKind); f.Node == "" && nodes.Complete && len(nodes.Items) == 1 {
			f.Node = nodes.Items[0].Name
		}
		log := nodeLog{File: f, records: text.Tail(tail)}
		if len(log.records) == 0 {
			continue
		}
		log.setClock(p.Now)
		for _, s := range log.streaks() {
			all = append(all, triage.Only(log.observe(p, s))...)
		}
	}
	return all
}

// A nodeLog is the end of a kernel log or a journal.
type nodeLog struct {
	logs.File
	records []record.Record
	// now is the time of the capture, as the records would tell it.
	now time.Time
	// undated says that the records have only the kernel's uptime, and now is when the last was written.
	undated bool
}

func (l *nodeLog) setClock(captured time.Time) {
	const furthestBehind, slack = 12 * time.Hour, 5 * time.Minute
	end := l.records[len(l.records)-1].Time
	if l.undated = end.IsZero(); l.undated {
		for i, r := range l.records {
			stamp, _, _ := strings.Cut(r.Raw, "]")
			if seconds, err := strconv.ParseFloat(strings.TrimLeft(stamp, "[ "), 64); err == nil {
				end = time.Unix(int64(seconds), 0)
			}
			l.records[i].Time = end
		}
	}
	l.now = captured
	// A log that ends just so many whole hours early is in the local time of a zone behind UTC.
	lag := captured.Sub(end)
	hours := lag.Round(time.Hour)
	if l.undated || captured.IsZero() || hours > 0 && hours <= furthestBehind && (lag-hours).Abs() <= slack {
		l.now = end
	}
}

// A streak is the matches of one signature, for one device or server, in a log's last day.
type streak struct {
	key   string
	first time.Time
	last  pack.Match
	count int
	// lately holds the times of those in the last hour.
	lately []time.Time
	// final is a match after which the kernel says no more, though the fault stays.
	final *pack.Match
}

func (l *nodeLog) streaks() []*streak {
	var all []*streak
	byKey := map[string]*streak{}
	for _, r := range l.records {
		if strings.HasPrefix(r.Message, "Linux version ") {
			all = nil
			clear(byKey)
		}
		if s := byKey[diskFailing+remounted(r.Message)]; s != nil && s.last.Groups["device"] != "" {
			s.lately, s.final = nil, nil
		}
		if l.now.Sub(r.Time) > facts.History {
			continue
		}
		for match := range nodeMatcher().Matches(r) {
			key := match.Rule.Name + deviceOf(match) + match.Groups["server"]
			if byKey[key] == nil {
				byKey[key] = &streak{key: key, first: r.Time}
				all = append(all, byKey[key])
			}
			byKey[key].add(match, l.now)
		}
	}
	return all
}

func (s *streak) add(match pack.Match, now time.Time) {
	s.last = match
	s.count++
	if now.Sub(match.Record.Time) <= time.Hour {
		s.lately = append(s.lately, match.Record.Time)
	}
	if match.Groups["final"] != "" {
		s.final = &match
	}
}

// persists reports whether the error went on for minutes, and up to the capture. A volume
// that is detached gives a burst of errors, and no more.
func (s *streak) persists(now time.Time) bool {
	const few = 3
	n := len(s.lately)
	return n >= few && s.lately[n-1].Sub(s.lately[0]) >= facts.Recent/2 && now.Sub(s.lately[n-1]) <= facts.Recent
}

func (l *nodeLog) observe(p *triage.Pass, s *streak) *triage.Observation {
	if routine := routineUpTo[s.last.Rule.Name]; routine > 0 && len(s.lately) <= routine {
		return nil
	}
	subject, who := cluster, "a node"
	if l.Node != "" {
		subject, who = facts.NodeRef(l.Node), "node "+l.Node
	}
	made := about(p, subject, triage.Info, "")
	made.Detail = s.key
	made.Message, made.Fix = s.last.Say(map[string]string{"who": who, "node": l.Node})
	quoted := cmp.Or(s.final, &s.last)
	if s.final != nil || s.persists(l.now) {
		made.Severity = triage.Warning
	}
	when := "last " + phrase.Ago(snapshot.Clock{Now: l.now}, s.last.Record.Time)
	if l.undated {
		when = "in a log with no dates"
	}
	made.WithEvidence(facts.Quote(l.File, quoted.Record.Line, quoted.Record.Raw))
	if s.count > 1 {
		made.WithEvidence(fmt.Sprintf("the end of that log has %s such lines in %s", words.Number(s.count),
			duration.HumanDuration(s.last.Record.Time.Sub(s.first))))
	}
	if deviceOf(s.last) != "" {
		blameDisk(p, made, l.Node, who, s.last)
	}
	made.Message = fmt.Sprintf("%s (%s)", words.Joined(made.Message, phrase.Brief(quoted.Line)), when)
	return made
}
