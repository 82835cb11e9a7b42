package upgrade

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/controlplane"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
	"cmt/snapshot/words"
)

var apiRules = []string{"api-deprecated", "api-still-called"}

var checks = []check{
	{"removed APIs", apiRules, triage.Warning, (*judge).removedAPIs},
	{"version skew", []string{"version-skew"}, triage.Warning, (*judge).versionSkew},
	{"disruption budgets", []string{"budget-blocks-drain"}, triage.Warning, (*judge).budgets},
	// A webhook that fails open is a warning.
	{"webhooks", []string{"webhook-down", "webhook-fails"}, triage.Critical, (*judge).webhooks},
}

const mostNamed = 4

// require notes the kinds whose lists are not complete, by the reason, and returns how many objects of all there are.
func (j *judge) require(c *Check, kinds ...schema.GroupKind) (count int) {
	var reasons []string
	lacking := map[string][]string{}
	for _, kind := range kinds {
		count += j.Manifest().Count(kind)
		if j.Covered(kind) {
			continue
		}
		why := j.Coverage(kind).Why()
		if lacking[why] == nil {
			reasons = append(reasons, why)
		}
		lacking[why] = append(lacking[why], catalog.Guess(kind.WithVersion(""), false).Plural)
	}
	for _, why := range reasons {
		c.NotChecked = append(c.NotChecked, words.Joined(words.Some(lacking[why], mostNamed), why))
	}
	return count
}

func (j *judge) removedAPIs(ctx context.Context, c *Check, report *triage.Report) error {
	if err := j.describeWriters(ctx, c); err != nil {
		return err
	}
	if j.to.Minor() > newestKnown.Minor() {
		c.NotChecked = append(c.NotChecked, fmt.Sprintf("what is removed after v%s", newestKnown))
	}
	stillServed := func(f triage.Finding) bool { return f.Severity == triage.Info }
	report.Findings = slices.DeleteFunc(report.Findings, stillServed)
	if j.from == nil || len(report.Findings) == 0 {
		return nil
	}
	// The trace of a version that is gone already is in no upgrade's way.
	opts := j.only(apiRules...)
	opts.TargetVersion = j.from
	today, err := triage.Analyze(ctx, j.Cluster, opts)
	if err != nil {
		return err
	}
	gone := map[string]bool{}
	for _, f := range today.Findings {
		gone[f.ID] = f.Severity != triage.Info
	}
	for i, f := range report.Findings {
		if gone[f.ID] {
			report.Findings[i].Severity = triage.Info
			report.Findings[i].Message += ", which is before this upgrade"
		}
	}
	return nil
}

// describeWriters says how far the objects show through which version they are written.
func (j *judge) describeWriters(ctx context.Context, c *Check) error {
	kinds := controlplane.KindsRemoved(cmp.Or(j.from, version.MajorMinor(1, 0)), j.to)
	if len(kinds) == 0 {
		c.Checked = "the releases on the way, which remove none"
		return nil
	}
	served, err := j.mayServe(ctx, kinds)
	if err != nil {
		return err
	}
	count := j.require(c, served...)
	c.Checked = fmt.Sprintf("who writes %s of %s, but not who only reads them",
		words.Count(count, "object"), words.Count(len(kinds), "affected kind"))
	for _, kind := range served {
		for o, err := range snapshot.Objects(ctx, j, snapshot.Query{Kind: kind}, snapshot.Whole) {
			if err != nil || o.Get("metadata.managedFields.0").Exists() {
				return err
			}
		}
	}
	if count > 0 {
		c.NotChecked = append(c.NotChecked, "writers other than kubectl apply: the source has no managedFields")
	}
	return nil
}

// mayServe leaves out the kinds that the cluster's discovery does not have, as with a beta API that is off.
func (j *judge) mayServe(ctx context.Context, kinds []schema.GroupKind) ([]schema.GroupKind, error) {
	discovery, err := catalog.ReadDiscovery(ctx, j)
	if err != nil {
		return nil, err
	}
	served := discovery.Types()
	return slices.DeleteFunc(slices.Clone(kinds), func(kind schema.GroupKind) bool {
		_, found := served.ByKind(kind)
		return discovery.Covers(kind.Group) && !found && !j.Coverage(kind).Missed() && j.Manifest().Count(kind) == 0
	}), nil
}

func (j *judge) versionSkew(ctx context.Context, c *Check, _ *triage.Report) error {
	count, unknown := j.require(c, snapshot.NodeKind), 0
	for node, err := range snapshot.Objects(ctx, j, snapshot.Query{Kind: snapshot.NodeKind}, snapshot.Lean) {
		if err != nil {
			return err
		}
		if _, err := version.ParseGeneric(node.Get("status.nodeInfo.kubeletVersion").Str); err != nil {
			unknown++
		}
	}
	c.Checked = words.Count(count-unknown, "kubelet")
	if unknown > 0 {
		c.NotChecked = append(c.NotChecked, words.Count(unknown, "node")+" whose version is not shown")
	}
	if j.from == nil {
		c.NotChecked = append(c.NotChecked, "the snapshot doesn't say which version the cluster runs")
	}
	return nil
}

// budgets adds those that allow nothing for the moment, of which the rule says nothing: their pods are the finding.
func (j *judge) budgets(ctx context.Context, c *Check, report *triage.Report) error {
	c.Checked = words.Count(j.require(c, snapshot.PDBKind), "PodDisruptionBudget")
	reported := map[snapshot.Ref]bool{}
	note := func(f triage.Finding) {
		for _, ref := range append([]snapshot.Ref{f.Subject}, f.Affected...) {
			reported[ref] = true
		}
	}
	for i, f := range report.Findings {
		note(f)
		if f.Severity == triage.Info {
			report.Findings[i].Message += "; its operator may move these pods itself"
		}
	}
	for _, ignored := range report.Ignored {
		note(ignored.Finding)
	}
	for o, err := range snapshot.Objects(ctx, j, snapshot.Query{Kind: snapshot.PDBKind}, snapshot.Lean) {
		if err != nil {
			return err
		}
		status := o.Get("status")
		healthy, expected := status.Get("currentHealthy").Int(), status.Get("expectedPods").Int()
		desired := status.Get("desiredHealthy").Int()
		// Eviction takes a pod that is not ready if the budget is met, or is told always to.
		evictable := healthy == 0 && (desired == 0 || o.Get("spec.unhealthyPodEvictionPolicy").Str == "AlwaysAllow")
		if reported[o.Ref] || expected == 0 || status.Get("disruptionsAllowed").Int() > 0 || evictable {
			continue
		}
		c.Blockers = append(c.Blockers, Problem{
			Object: o.Ref, Fix: "Make its pods ready before the nodes are drained.",
			Message: fmt.Sprintf("PodDisruptionBudget %s allows no eviction for now: %d of %d pods are healthy, "+
				"and it wants %d", o.Name, healthy, expected, desired),
		})
	}
	return nil
}

func (j *judge) webhooks(ctx context.Context, c *Check, _ *triage.Report) error {
	kinds := []schema.GroupKind{snapshot.MutatingWebhookKind, snapshot.ValidatingWebhookKind}
	j.require(c, kinds...)
	var checked, outside, unseen []string
	for _, kind := range kinds {
		if j.Manifest().Partial(kind) > 0 {
			c.NotChecked = append(c.NotChecked, "some of kind "+kind.Kind+" are known only from kubectl's text")
		}
		for o, err := range snapshot.Objects(ctx, j, snapshot.Query{Kind: kind}, snapshot.Lean) {
			if err != nil {
				return err
			}
			for _, hook := range o.Get("webhooks").Array() {
				switch name, namespace := hook.Get("name").Str, hook.Get("clientConfig.service.namespace").Str; {
				case namespace == "":
					outside = append(outside, name)
				case j.showsBackends(namespace):
					checked = append(checked, name)
				default:
					unseen = append(unseen, name)
				}
			}
		}
	}
	c.Checked = "the Services of " + words.Count(len(checked), "webhook")
	if len(outside) > 0 {
		c.NotChecked = append(c.NotChecked, words.Some(outside, mostNamed)+": called by URL, which no snapshot can try")
	}
	if len(unseen) > 0 {
		c.NotChecked = append(c.NotChecked, words.Some(unseen, mostNamed)+": what is behind them was not captured")
	}
	return nil
}

func (j *judge) showsBackends(namespace string) bool {
	return j.Covered(snapshot.ServiceKind, namespace) && (j.Covered(snapshot.PodKind, namespace) ||
		j.Covered(snapshot.EndpointSliceKind, namespace) || j.Covered(snapshot.EndpointsKind, namespace))
}
