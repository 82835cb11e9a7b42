package pod

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cmt/analyze/scheduling"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A verdict is the scheduler's message, as in "0/4 nodes are available: 1 node(s) were unschedulable,
// 3 Insufficient cpu". It counts each node under the first filter that refused it.
type verdict struct {
	text    string
	nodes   int
	clauses []clause
}

type clause struct {
	// predicate is the position in predicates.
	predicate  int
	constraint scheduling.Constraint
	// nodes is 0 for what is wrong with the pod on any node.
	nodes int
	// object is the resource that is insufficient, or the taint.
	object string
}

const (
	unboundClaim = "unbound immediate PersistentVolumeClaims"
	insufficient = "Insufficient "
)

// predicates is in the reverse order of the scheduler's filters. So the first that a verdict
// has is all that the nodes which came nearest are known to lack. %s stands for those nodes.
var predicates = []struct {
	said       string
	constraint scheduling.Constraint
	means      string
}{
	{unboundClaim, scheduling.Volume, ""},
	{"cannot allocate all claims", scheduling.Resources, "the devices that it claims are not free on %s"},
	{"existing pods anti-affinity", scheduling.PodAntiAffinity, "other pods' anti-affinity keeps it from %s"},
	{"pod anti-affinity rules", scheduling.PodAntiAffinity, "its pod anti-affinity rules out %s"},
	{"pod affinity rules", scheduling.PodAffinity, "its pod affinity wants it near another pod, which rules out %s"},
	{"(missing required label)", scheduling.TopologySpread, "the label of its topology spread is missing on %s"},
	{"topology spread", scheduling.TopologySpread, "its topology spread would be too uneven on %s"},
	{"volume zone", scheduling.Volume, "its volume is in another zone than %s"},
	{"volume node affinity", scheduling.Volume, "the node affinity of its volume rules out %s"},
	{"PersistentVolume's node affinity", scheduling.Volume, "the node affinity of its volume rules out %s"},
	{"available persistent volumes", scheduling.Volume, "no free volume suits its claim on %s"},
	{"enough free storage", scheduling.Volume, "there is too little storage to make its volume on %s"},
	{"max volume count", scheduling.Volume, "no more volumes can be attached to %s"},
	{"ReadWriteOncePod", scheduling.Volume, "another pod holds its ReadWriteOncePod claim, which rules out %s"},
	{"no available disk", scheduling.Volume, "another pod holds its disk on %s"},
	{insufficient, scheduling.Resources, ""},
	{"Too many pods", scheduling.PodCount, "the limit on pods is reached on %s"},
	{"free ports", scheduling.HostPort, ""},
	{"Pod's node affinity", scheduling.Selector, ""},
	{"match node selector", scheduling.Selector, ""},
	{"taint", scheduling.Taint, ""},
	{"were unschedulable", scheduling.Cordon, ""},
	{"were not ready", scheduling.NotReady, ""},
}

// verdictOn takes the verdict from the pod's condition, or else from the scheduler's last Event.
func verdictOn(p *triage.Pass, o triage.Object, scheduled snapshot.Condition) verdict {
	message := cmp.Or(scheduled.Message, facts.LastWarning(p, o.Node, " available", "FailedScheduling"))
	// What follows is about preemption and devices.
	text, _, _ := strings.Cut(message, ". ")
	v := verdict{text: strings.TrimSuffix(text, ".")}
	total, reasons, _ := strings.Cut(v.text, " nodes are available: ")
	v.nodes, _ = strconv.Atoi(strings.TrimPrefix(total, "0/"))
	for reason := range strings.SplitSeq(cmp.Or(reasons, v.text), ", ") {
		if c, known := readClause(reason); known {
			v.clauses = append(v.clauses, c)
		}
	}
	slices.SortStableFunc(v.clauses, func(a, b clause) int { return cmp.Or(a.predicate-b.predicate, b.nodes-a.nodes) })
	return v
}

func readClause(text string) (c clause, known bool) {
	for i, predicate := range predicates {
		_, rest, found := strings.Cut(text, predicate.said)
		if !found {
			continue
		}
		count, _, _ := strings.Cut(text, " ")
		c = clause{predicate: i, constraint: predicate.constraint}
		c.nodes, _ = strconv.Atoi(count)
		if predicate.said == insufficient {
			c.object = rest
		} else if taint, named := strings.CutPrefix(rest, " {"); named {
			key, value, _ := strings.Cut(strings.TrimSuffix(taint, "}"), ": ")
			c.constraint, c.object = scheduling.TaintConstraint(key), strings.TrimSuffix(key+"="+value, "=")
		}
		return c, true
	}
	return c, false
}

// count returns how many nodes are refused for a kind of reason.
func (v verdict) count(constraint scheduling.Constraint) (nodes int) {
	for _, c := range v.clauses {
		if c.constraint == constraint {
			nodes += c.nodes
		}
	}
	return nodes
}

// objects returns the resources or taints that are named.
func (v verdict) objects(constraint scheduling.Constraint) (names []string) {
	for _, c := range v.clauses {
		if c.constraint == constraint && c.object != "" {
			names = append(names, c.object)
		}
	}
	return names
}

// explain names the constraint that matters, and says why in our words if it can.
func (v verdict) explain(p *triage.Pass, o triage.Object) (scheduling.Constraint, string) {
	at := slices.IndexFunc(v.clauses, func(c clause) bool { return c.constraint != "" })
	if at < 0 {
		if len(v.clauses) > 0 && v.count("") == v.nodes {
			return scheduling.Taint, "there is only the control plane, whose taint it does not tolerate"
		}
		return "", phrase.Brief(v.text)
	}
	c := v.clauses[at]
	nodes := v.left(c.nodes)
	switch predicate := predicates[c.predicate]; {
	case predicate.said == unboundClaim:
		claims := facts.Texts(o.Get("spec.volumes.#.persistentVolumeClaim.claimName"))
		if len(claims) == 1 {
			return c.constraint, "its claim " + claims[0] + " is not bound to a volume"
		}
		return c.constraint, "one of its claims is not bound to a volume"
	case c.constraint == scheduling.PodAntiAffinity:
		return c.constraint, fmt.Sprintf(predicate.means, nodes) + replicasOn(p, o, c.nodes)
	case predicate.means != "":
		return c.constraint, fmt.Sprintf(predicate.means, nodes)
	case c.constraint == scheduling.Resources:
		return c.constraint, shortOf(o, v.objects(c.constraint)) + " on " + v.left(v.shortNodes())
	case c.constraint == scheduling.HostPort:
		return c.constraint, portTaken(p, o, nodes)
	}
	return c.constraint, v.barred(p, o)
}

// shortNodes returns how many nodes lack a resource. One that lacks two is counted under both.
func (v verdict) shortNodes() int {
	nodes := v.nodes
	for _, c := range v.clauses {
		if c.constraint != scheduling.Resources && c.constraint != scheduling.PodCount {
			nodes -= c.nodes
		}
	}
	return max(1, min(nodes, v.count(scheduling.Resources)))
}

// left gives "the 3 nodes left to it".
func (v verdict) left(nodes int) string {
	switch {
	case nodes == 0 || nodes == v.nodes && nodes > 1:
		return "every node"
	case v.nodes == 1:
		return "the only node"
	case nodes == 1:
		return "the only node left to it"
	}
	return "the " + words.Count(nodes, "node") + " left to it"
}

// barred is for a pod that has not got past the nodes' labels, taints and cordons. It names each of them,
// since a node that is tainted or cordoned may be the very one that the pod selects.
func (v verdict) barred(p *triage.Pass, o triage.Object) string {
	var parts []string
	if nodes := v.count(scheduling.Selector); nodes > 0 {
		parts = append(parts, selection(p, o)+" rules out "+v.some(nodes))
	}
	if nodes := v.count(scheduling.Taint); nodes > 0 {
		taints := strings.TrimSpace("taint " + phrase.Some(v.objects(scheduling.Taint)))
		parts = append(parts, "it does not tolerate the "+taints+" on "+v.some(nodes))
	}
	if nodes := v.count(scheduling.NotReady); nodes > 0 {
		parts = append(parts, "the kubelet is not ready on "+v.some(nodes))
	}
	if nodes := v.count(scheduling.Cordon); nodes > cordonedControlPlane(p) || len(parts) == 0 {
		parts = append(parts, "a cordon keeps it from "+v.some(nodes))
	}
	return strings.Join(parts, ", and ")
}

// some gives "3 of 4 nodes".
func (v verdict) some(nodes int) string {
	if nodes == 0 || nodes >= v.nodes {
		return v.left(v.nodes)
	}
	return words.Number(nodes) + " of " + words.Count(v.nodes, "node")
}
