package kept

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// walkers list every API that is served, and so call one only for as long as it is.
var walkers = []string{
	"system:kube-controller-manager", "system:cluster-policy-controller", "system:apiserver",
	"system:serviceaccount:kube-system:generic-garbage-collector",
	"system:serviceaccount:kube-system:namespace-controller",
	"system:serviceaccount:kube-system:resourcequota-controller",
}

func apiStillCalled(p *triage.Pass, o triage.Object) []*triage.Observation {
	release := o.Get("status.removedInRelease").Str
	if release == "" {
		return nil
	}
	requests := o.Get("status.requestCount").Int()
	callers := map[string]bool{}
	for _, user := range o.Get("status.last24h.#.byNode.#.byUser|@flatten:{\"deep\":true}").Array() {
		if name := user.Get("username").Str; slices.Contains(walkers, name) {
			requests -= user.Get("requestCount").Int()
		} else {
			callers[name] = true
		}
	}
	made := stillCalled(p, o.Ref, release, requests)
	if made != nil && len(callers) > 0 {
		made.Message += ", by " + phrase.Some(slices.Sorted(maps.Keys(callers)))
	}
	return triage.Only(made)
}

// apisStillCalled reads the summary that an Insights archive has in place of the objects.
func apisStillCalled(p *triage.Pass) []*triage.Observation {
	var all []*triage.Observation
	for _, f := range named(p, "api_request_counts.json") {
		lines := lineCounter{text: p.Open(f).String()}
		for _, api := range gjson.Parse(lines.text).Array() {
			subject := snapshot.Ref{
				APIVersion: "apiserver.openshift.io/v1", Kind: "APIRequestCount", Name: api.Get("resource").Str,
			}
			// The total is of the last 24 hours. What Insights calls the last day is the current hour.
			made := stillCalled(p, subject, api.Get("removed_in_release").Str, api.Get("total_request_count").Int())
			if made != nil {
				all = append(all, made.WithEvidence(facts.Quote(f, lines.at(api.Index), api.Raw)))
			}
		}
	}
	return all
}

func stillCalled(p *triage.Pass, count snapshot.Ref, release string, requests int64) *triage.Observation {
	removedIn, err := version.ParseGeneric(release)
	if err != nil || requests <= 0 {
		return nil
	}
	made := about(p, count, triage.Info, "the API %s is removed in v%s, and is still called: %s in the last day",
		count.Name, removedIn, words.Count(int(requests), "request")).
		WithFix("Upgrade or change its clients, which this lists: %s.",
			phrase.Command("kubectl get apirequestcount %s -o yaml", count.Name))
	if p.TargetVersion != nil && p.TargetVersion.AtLeast(removedIn) {
		made.Severity = triage.Warning
	}
	return made
}
