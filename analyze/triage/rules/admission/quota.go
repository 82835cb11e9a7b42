package admission

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/analyze/graph"
	"cmt/analyze/internal/admission"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

func quotaExceeded(p *triage.Pass, r refused) *triage.Observation {
	if r.saidOtherwise("exceeded quota: ", "failed quota: ") {
		return nil
	}
	refusal := r.predicted
	if _, rest, found := strings.Cut(r.said, " quota: "); found {
		end := max(0, strings.IndexAny(rest, ",:"))
		if refusal.Kind != admission.ResourceQuota || refusal.Name != rest[:end] {
			reason := cmp.Or(readExcess(r.said).String(), phrase.Brief(strings.TrimLeft(rest[end:], ",: ")))
			refusal = admission.Refusal{Kind: admission.ResourceQuota, Name: rest[:end], Reason: reason}
		}
	}
	if refusal.Kind != admission.ResourceQuota {
		return nil
	}
	o := observeRefusal(p, r, triage.Cause, "ResourceQuota %s refuses more pods: %s", refusal.Name, refusal.Reason)
	quota := quotaRef(r.workload.Namespace, refusal.Name)
	o.WithFix("Raise the quota (%s), or have the namespace's pods ask for less.", phrase.Kubectl("edit", quota))
	if strings.Contains(refusal.Reason, "must specify") {
		o.WithFix("Give the containers those requests and limits (%s), or add a LimitRange with defaults.",
			phrase.Kubectl("edit", o.Subject))
	}
	o.Subject = quota
	return o
}

func quotaRef(namespace, name string) snapshot.Ref {
	return snapshot.Ref{APIVersion: "v1", Kind: admission.ResourceQuota, Namespace: namespace, Name: name}
}

// An excess is the first limit that the API server names when it says "exceeded quota".
type excess struct{ quota, resource, requested, used, hard string }

var exceeded = sync.OnceValue(func() *regexp.Regexp {
	const amount = `[^=\s]+=([\w.]*\w)`
	return regexp.MustCompile(`exceeded quota: ([^,]+), requested: ([^=\s]+)=([\w.]+)\S* used: ` + amount +
		`\S* limited: ` + amount)
})

func readExcess(said string) excess {
	if m := exceeded().FindStringSubmatch(said); m != nil {
		return excess{m[1], m[2], m[3], m[4], m[5]}
	}
	return excess{}
}

func (e excess) String() string {
	if e.quota == "" {
		return ""
	}
	return fmt.Sprintf("%s of %s %s used, and the next needs %s", e.used, e.hard, e.resource, e.requested)
}

// holds reports whether a quota still has no room for what was requested.
func (e excess) holds(quota triage.Object) bool {
	status := facts.Decode[corev1.ResourceQuotaStatus](quota.Get("status"))
	hard, limited := status.Hard[corev1.ResourceName(e.resource)]
	after, _ := resource.ParseQuantity(e.requested)
	after.Add(status.Used[corev1.ResourceName(e.resource)])
	return limited && after.Cmp(hard) > 0
}

// refusedControllers observes the CronJobs, operators and others whose warnings say that a quota refuses them.
func refusedControllers(p *triage.Pass) (made []*triage.Observation) {
	if len(p.List(snapshot.ResourceQuotaKind).Items) == 0 {
		return nil
	}
	for _, ref := range p.Warnings.Objects() {
		n := p.Graph.Find(ref)
		if n == nil || n.Presence != graph.Present || slices.Contains(creators, n.GroupKind()) {
			continue
		}
		for _, w := range p.Warnings.Of(*n.Entry) {
			e := readExcess(w.Message)
			quota, presence := p.Find(snapshot.ResourceQuotaKind, n.Namespace, e.quota)
			if presence != graph.Present || p.Beyond(w.LastSeen, time.Hour) || !e.holds(p.Read(quota)) {
				continue
			}
			o := triage.Observe(n, triage.Cause, triage.Warning, "ResourceQuota %s refuses what %s needs: %s",
				quota.Name, phrase.Named(n.Ref), e).
				WithState("over quota").WithEvidence(facts.Events(p, n, w.Reason)...).
				WithFix("Raise %s (%s), or delete what is no longer needed.", e.resource,
					phrase.Kubectl("edit", quota.Ref))
			o.Subject = quota.Ref
			made = append(made, o)
			break
		}
	}
	return made
}
