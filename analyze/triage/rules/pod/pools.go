package pod

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/scheduling"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/event"
	"cmt/snapshot/words"
)

const poolAtLimitRule = "node-pool-at-limit"

var nodePoolKind = schema.GroupKind{Group: "karpenter.sh", Kind: "NodePool"}

// A poolLimit is why an autoscaler adds no node.
type poolLimit struct {
	// pool is unset for the cluster autoscaler, whose Events name none.
	pool     snapshot.Ref
	why, fix string
}

// Karpenter has named the pool in two ways.
var poolExceeded = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:exceed limits|limits have been exhausted) for nodepool(?:: "| \(NodePool=)([\w.-]+)`)
})

// limitFor goes by what the autoscaler has lately said of a pod, or else by Karpenter's pools.
func limitFor(p *triage.Pass, pod *graph.Node) poolLimit {
	const (
		current = 30 * time.Minute
		status  = "kubectl get configmap cluster-autoscaler-status -n kube-system -o yaml"
	)
	said := p.Warnings.ScaleUp(pod.Ref)
	switch {
	case said.Reason == "" || p.Beyond(said.LastSeen, current+p.Manifest.ClockSkew()):
		return everyPoolIsFull(p)
	case strings.Contains(said.Message, "max node group size reached"):
		return poolLimit{
			why: "the cluster autoscaler's node group is at its maximum size",
			fix: "Raise the group's maximum size with your cloud provider. To see which it is: " + status + ".",
		}
	case facts.ContainsAny(said.Message, "max cluster ", "max total nodes"):
		return poolLimit{
			why: "the cluster is at the size that its autoscaler allows",
			fix: "Raise the cluster autoscaler's --max-nodes-total, --cores-total or --memory-total.",
		}
	case said.Reason == "FailedScaleUp" || strings.Contains(said.Message, "in backoff after failed scale-up"):
		return poolLimit{
			why: "the cloud provider has failed to give the cluster autoscaler a machine",
			fix: "Raise your quota with the provider, or allow another zone or machine type. For its error: " +
				status + ".",
		}
	}
	if match := poolExceeded().FindStringSubmatch(said.Message); match != nil {
		return limitOfPool(p, match[1])
	}
	return poolLimit{}
}

var limitOfPool = triage.SharedBy(func(p *triage.Pass, name string) poolLimit {
	limit := poolLimit{
		pool: snapshot.Ref{APIVersion: nodePoolKind.Group + "/v1", Kind: nodePoolKind.Kind, Name: name},
		why:  "NodePool " + name + " is at its limit",
		fix:  "Raise spec.limits: " + phrase.Command("kubectl edit nodepool %s.", name),
	}
	if pool, presence := p.Find(nodePoolKind, "", name); presence == graph.Present {
		limit.pool = pool.Ref
		if share, use := fullest(p.Read(pool)); share > 0 {
			limit.why += " (" + use + ")"
		}
	}
	return limit
})

var everyPoolIsFull = triage.Shared(func(p *triage.Pass) poolLimit {
	pools := p.List(nodePoolKind).Items
	hasRoom := func(pool *graph.Node) bool {
		share, _ := fullest(p.Read(pool))
		return share < 1
	}
	if len(pools) == 0 || slices.ContainsFunc(pools, hasRoom) {
		return poolLimit{}
	}
	return limitOfPool(p, pools[0].Name)
})

// fullest returns the largest share that a pool uses of one of its limits, and that as in "4 of 4 cpu".
func fullest(pool triage.Object) (share float64, use string) {
	limits, _ := snapshot.Quantities(pool.Get("spec.limits"), "")
	used, _ := snapshot.Quantities(pool.Get("status.resources"), "")
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		has, most := used[name], limits[name]
		if own := has.AsApproximateFloat64() / most.AsApproximateFloat64(); own > share {
			share, use = own, fmt.Sprintf("%s of %s %s", words.Quantity(name, has), words.Quantity(name, most), name)
		}
	}
	return share, use
}

func meetsPoolLimit(p *triage.Pass, n *graph.Node) bool {
	// No autoscaler adds a node for a DaemonSet.
	return facts.Unscheduled(p, n) && limitFor(p, n).why != "" &&
		facts.WorkloadOf(p, n).GroupKind() != snapshot.DaemonSetKind
}

func poolAtLimit(p *triage.Pass, o triage.Object) []*triage.Observation {
	waits, limit, said := whyUnscheduled(p, o), limitFor(p, o.Node), p.Warnings.ScaleUp(o.Ref)
	if waits == nil {
		return nil
	}
	// One more node like the others helps only a pod that they are too full for.
	tooFull := facts.ContainsAny(strings.Join(waits.Evidence, "\n"), insufficient, "Too many pods")
	if waits.Detail == string(scheduling.Volume) || said.Reason == "" && !tooFull {
		return nil
	}
	made := facts.ObservePod(p, o.Node, triage.Cause, "%s, so no node is added for %s: %s", limit.why,
		phrase.Named(waits.Subject), strings.TrimPrefix(waits.Message, "cannot be scheduled: ")).
		WithFix("%s", limit.fix)
	if said.Reason != "" {
		made.WithEvidence(phrase.Warnings(p.Clock, []event.Facts{said})...)
	}
	if limit.pool.Name != "" {
		made.Subject = limit.pool
	} else {
		made.SharedCause = limit.why + " " + labels.Set(o.FullPod().Spec.NodeSelector).String()
	}
	return triage.Only(made.WithEvidence(waits.Evidence...))
}

func waitsForPool(p *triage.Pass, o *triage.Observation) []triage.Link {
	if limitFor(p, o.At).why == "" {
		return nil
	}
	return []triage.Link{{Cause: o.At, Rule: poolAtLimitRule, Evidence: "pod " + o.At.Name + " waits for a new node"}}
}
