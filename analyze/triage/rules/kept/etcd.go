package kept

import (
	"time"

	"github.com/tidwall/gjson"

	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot/words"
)

// etcdUnwell reads the JSON of etcdctl's "alarm list" and "endpoint health", and the nodes' logs.
func etcdUnwell(p *triage.Pass) []*triage.Observation {
	var all []*triage.Observation
	for _, o := range inNodeLogs(p) {
		if isOfEtcd(o) {
			o.SharedCause = o.Detail
			all = append(all, o)
		}
	}
	for _, f := range named(p, "alarm_list.json", "endpoint_health.json") {
		lines := lineCounter{text: p.Open(f).String()}
		report := gjson.Parse(lines.text)
		items, judge := report, etcdMember
		if report.IsObject() {
			items, judge = report.Get("alarms"), etcdAlarm
		}
		for _, item := range items.Array() {
			if made := judge(p, item); made != nil {
				all = append(all, made.WithEvidence(facts.Quote(f, lines.at(item.Index), item.Raw)))
			}
		}
	}
	return all
}

func etcdAlarm(p *triage.Pass, alarm gjson.Result) *triage.Observation {
	const noSpace, corrupt = 1, 2 // etcdserverpb.AlarmType
	var made *triage.Observation
	switch alarm.Get("alarm").Int() {
	case noSpace:
		made = about(p, cluster, triage.Critical, "etcd has reached its quota and takes no writes: alarm NOSPACE").
			WithFix("Compact etcd, run etcdctl defrag on each member, and then etcdctl alarm disarm.")
	case corrupt:
		made = about(p, cluster, triage.Critical, "the data of an etcd member differs from the others': alarm CORRUPT").
			WithFix("Replace the member that etcdctl alarm list names, and then run etcdctl alarm disarm.")
	default:
		return nil
	}
	made.Detail = alarm.Get("alarm").Raw
	return made
}

func etcdMember(p *triage.Pass, member gjson.Result) *triage.Observation {
	// A sound member answers in some milliseconds. This is one sample, so it takes a gross excess.
	const slow = 500 * time.Millisecond
	endpoint := member.Get("endpoint").Str
	took, _ := time.ParseDuration(member.Get("took").Str) // Unknown is not slow.
	var made *triage.Observation
	switch {
	case member.Get("health").Type == gjson.False:
		made = about(p, cluster, triage.Warning, "%s",
			words.Joined("etcd member "+endpoint+" is unhealthy", phrase.Brief(member.Get("error").Str))).
			WithFix("Read that member's log, and check that its node is up and reaches the other members.")
		made.Detail = endpoint
	case took >= slow:
		made = about(p, cluster, triage.Warning, "etcd is slow: member %s took %s for a health check", endpoint,
			took.Round(time.Millisecond)).
			WithFix("Check the latency of that member's disk, and of the network between the members.")
		made.Detail = "slow"
	}
	return made
}
