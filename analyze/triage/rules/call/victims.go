package call

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/logs/record"
	"cmt/analyze/pods"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// A victim is a workload whose pods fail, with the error that one of them ends on.
type victim struct {
	workload snapshot.Ref
	// pods has first the one that logged line.
	pods []*graph.Node
	line string
}

func (v *victim) evidence() string {
	return phrase.Logged(v.pods[0].Name, v.line)
}

// A patient is a workload with failing pods, and the last words of one of them.
type patient struct {
	workload snapshot.Ref
	pods     []*graph.Node
	words    []record.Record
	// other is the error before the words, which is not one of connecting.
	other record.Record
}

// patients are those of the namespaces in which calls are followed, if they have a log.
var patients = triage.Shared(func(p *triage.Pass) (all []*patient) {
	const mostTried = 3
	byWorkload := map[snapshot.Ref]*patient{}
	for _, pod := range p.List(snapshot.PodKind).Items {
		if !pod.Pod.Failing || pod.Pod.Finished() || !p.Follows(pod.Namespace) {
			continue
		}
		workload := facts.WorkloadOf(p, pod)
		if byWorkload[workload] == nil {
			byWorkload[workload] = &patient{workload: workload}
			all = append(all, byWorkload[workload])
		}
		w := byWorkload[workload]
		w.pods = append(w.pods, pod)
		if last := len(w.pods) - 1; w.silent() && last < mostTried {
			w.hear(p, pod)
			w.pods[0], w.pods[last] = w.pods[last], w.pods[0]
		}
	}
	return slices.DeleteFunc(all, (*patient).silent)
})

func (w *patient) silent() bool { return len(w.words) == 0 && w.other.Raw == "" }

var patientOf = triage.Shared(func(p *triage.Pass) map[*graph.Node]*patient {
	byNode := map[*graph.Node]*patient{}
	for _, w := range patients(p) {
		byNode[p.Graph.Find(w.workload)] = w
		// A pod is a caller itself where the snapshot lacks its workload's template.
		for _, pod := range w.pods {
			byNode[pod] = w
		}
	}
	return byNode
})

var (
	connectionError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)connect|refused|\bdial\b|timed? ?out|unreachable|no route|resol[uv]|` +
			`no such host|unknownhost|enotfound|eai_again|deadline exceeded`)
	})
	// noAnswer leaves out "no such host", which is a name server's answer.
	noAnswer = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)lookup \S+.*(:53: .*(i/o timeout|refused|not permitted)|: i/o timeout)|` +
			`eai_again|temporary failure in name resolution|could not resolve host|no servers could be reached`)
	})
)

// hear takes in, newest first, what a pod's failing containers logged last.
func (w *patient) hear(p *triage.Pass, pod *graph.Node) {
	for _, container := range p.Logged(pod.Ref) {
		fails, ended := stateOf(p.Read(pod).FullPod(), container)
		if !fails {
			continue
		}
		log := snapshot.Log{Namespace: pod.Namespace, Pod: pod.Name, Container: container}
		before := len(w.words)
		w.hearEnd(p, log)
		// A container that has just started again has not yet come to what ends it.
		if log.Previous = true; len(w.words) == before || ended {
			w.hearEnd(p, log)
		}
	}
}

// stateOf says whether a container may be why its pod fails, and whether it has been restarted.
func stateOf(pod *corev1.Pod, container string) (fails, restarted bool) {
	statuses := facts.Statuses(pod)
	at := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Name == container })
	if at < 0 {
		return true, true
	}
	return !statuses[at].Ready, statuses[at].RestartCount > 0
}

// hearEnd takes in a log's last records, back to an error that is not of connecting, which is the likelier reason.
func (w *patient) hearEnd(p *triage.Pass, log snapshot.Log) {
	const lines, mostRecords = 400, 12
	records, _ := p.Records(log, lines)
	for _, r := range slices.Backward(records[max(0, len(records)-mostRecords):]) {
		if r.AtLeast(record.Error) && !connectionError().MatchString(r.Raw) {
			w.other = cmp.Or(w.other, r)
			return
		}
		w.words = append(w.words, r)
	}
}

// saying returns w as a victim if a line of its last words passes a test, or else nil.
func (w *patient) saying(test func(line string) bool) *victim {
	for _, r := range w.words {
		for line := range strings.Lines(r.Raw) {
			if test(line) {
				return &victim{workload: w.workload, pods: w.pods, line: line}
			}
		}
	}
	return nil
}

// victimOf returns c's caller if its last words are an error that names the address, or else nil.
func victimOf(p *triage.Pass, c call) *victim {
	w := patientOf(p)[c.caller]
	if w == nil {
		return nil
	}
	// The same error has other times and source ports in each pod and run.
	wanted := withoutNumbers(c.Failure.Line)
	const compared = 200
	wanted = wanted[:min(len(wanted), compared)]
	return w.saying(func(line string) bool {
		return strings.Contains(withoutNumbers(line), wanted) &&
			(!c.Address.IP().IsValid() || strings.Contains(line, c.Address.Host))
	})
}

func withoutNumbers(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, text)
}

// unresolving are the workloads that fail because no name server answers them.
var unresolving = triage.Shared(func(p *triage.Pass) (all []*victim) {
	for _, w := range patients(p) {
		if v := w.saying(noAnswer().MatchString); v != nil && !pods.ServesDNS(v.pods[0].Labels) {
			all = append(all, v)
		}
	}
	return all
})

// nameServers are the workloads that may be the cluster's DNS.
var nameServers = triage.Shared(func(p *triage.Pass) []*graph.Node {
	workloads := slices.Concat(p.List(snapshot.DeploymentKind).Items, p.List(snapshot.DaemonSetKind).Items)
	return facts.Filter(workloads, func(n *graph.Node) bool { return facts.MayBeDNS(p, n) })
})
