package diff

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/analyze/cluster"
	"cmt/analyze/health"
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// findings analyzes one side after the other, so as to hold one graph at a time.
func (c *comparison) findings(ctx context.Context) (Findings, error) {
	var reports [2]*triage.Report
	for i, s := range []*side{c.before, c.after} {
		var err error
		reports[i], err = triage.Analyze(ctx, s.Cluster, triage.Options{Rules: c.Rules, Namespaces: c.Namespaces})
		s.Release()
		if err != nil {
			return Findings{}, err
		}
	}
	found, err := c.compareFindings(ctx, reports[0].Findings, reports[1].Findings)
	found.After = reports[1]
	return found, err
}

// retractRecoveries corrects the health of what has become Healthy only by itself,
// such as a Service whose failing pods it no longer selects.
func (r *Report) retractRecoveries() {
	for _, c := range r.Changes {
		fault, broken := r.Findings.After.Faults[c.Object]
		if broken && c.Health != nil && c.Health.After == health.Healthy {
			c.Health.After, c.Health.Message = fault.Health, fault.Message
		}
	}
}

// CompareFindings is the part of [Compare] that gives Findings, for a caller that
// has analyzed the sides itself.
func CompareFindings(
	ctx context.Context, before, after *cluster.Cluster, earlier, later []triage.Finding, opts Options,
) (Findings, error) {
	opts.NoFindings = false
	c, err := compareObjects(ctx, before, after, opts)
	if err != nil {
		return Findings{}, err
	}
	return c.compareFindings(ctx, earlier, later)
}

func (c *comparison) compareFindings(
	ctx context.Context, earlier, later []triage.Finding,
) (result Findings, err error) {
	if result.New, err = c.only(ctx, c.after, c.before, except(later, earlier), &result.NotCompared); err != nil {
		return result, err
	}
	if result.Resolved, err = c.only(ctx, c.before, c.after, except(earlier, later), &result.NotCompared); err != nil {
		return result, err
	}
	return result, c.blame(ctx, result.New)
}

// except returns the findings that are not among others.
func except(findings, others []triage.Finding) []triage.Finding {
	ids := sets.New[string]()
	for _, f := range others {
		ids.Insert(f.ID)
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f triage.Finding) bool { return ids.Has(f.ID) })
}

// only returns those of holder's findings that are selected, and that other would
// have shown. Those that it would not are added to unsure.
func (c *comparison) only(
	ctx context.Context, holder, other *side, findings []triage.Finding, unsure *[]triage.Finding,
) (sure []triage.Finding, _ error) {
	uneven := slices.ContainsFunc(c.pairs, func(p *pair) bool {
		return (p.isOutOfSight() || p.isPartial()) && !isEphemeral(p.Object)
	})
	for _, f := range findings {
		if selected, err := c.selectsFinding(ctx, holder, f); err != nil {
			return nil, err
		} else if !selected {
			continue
		}
		switch shown, err := other.wouldShow(ctx, f, holder, c.Rules); {
		case err != nil:
			return nil, err
		case shown && (!uneven || c.touches(f)):
			sure = append(sure, f)
		default:
			*unsure = append(*unsure, f)
		}
	}
	return sure, nil
}

// touches reports whether anything has happened to a finding's objects. Where the
// sides hold different lists or fields, one and the same trouble can be named in two ways.
func (c *comparison) touches(f triage.Finding) bool {
	return slices.ContainsFunc(append([]snapshot.Ref{f.Subject}, f.Affected...), func(r snapshot.Ref) bool {
		p := c.byKey[keyOf(r)]
		return p != nil && (p.Action == Added || p.Action == Removed || p.Recreated || p.Health != nil ||
			len(p.Fields) > 0 && !c.All)
	})
}

func (c *comparison) selectsFinding(ctx context.Context, holder *side, f triage.Finding) (bool, error) {
	if len(c.Kinds) == 0 && c.Labels == nil {
		return true, nil
	}
	for _, r := range append([]snapshot.Ref{f.Subject}, f.Affected...) {
		entry, err := holder.find(ctx, keyOf(r))
		if entry == nil {
			entry = &snapshot.Entry{Ref: r}
		}
		if err != nil || c.selects(entry) {
			return true, err
		}
	}
	return false, nil
}

// WouldShow reports whether c holds enough for the absence of one of holder's
// findings to prove that it did not hold.
func WouldShow(ctx context.Context, c, holder *cluster.Cluster, f triage.Finding, rules []triage.Rule) (bool, error) {
	return newSide(c).wouldShow(ctx, f, newSide(holder), rules)
}

func (s *side) wouldShow(ctx context.Context, f triage.Finding, holder *side, rules []triage.Rule) (bool, error) {
	witnesses := []key{keyOf(f.Subject)}
	at := slices.IndexFunc(f.Affected, func(r snapshot.Ref) bool { return r.GroupKind() == snapshot.PodKind })
	if at >= 0 {
		witnesses = append(witnesses, keyOf(f.Affected[at]))
	} else if len(f.Affected) > 0 {
		witnesses = append(witnesses, keyOf(f.Affected[0]))
	}
	var rule triage.Rule
	if at := slices.IndexFunc(rules, func(r triage.Rule) bool { return r.Name == f.Rule }); at >= 0 {
		rule = rules[at]
	}
	for _, kind := range rule.Needs {
		witnesses = append(witnesses, key{scope: scope{kind, f.Subject.Namespace}})
	}
	if f.FromLog && f.Refines == "" {
		if shows, err := s.wouldLog(ctx, f); !shows {
			return false, err
		}
	}
	for _, k := range witnesses {
		entry, err := s.find(ctx, k)
		why := ""
		if entry == nil && err == nil {
			why, err = s.gap(ctx, k.scope, holder)
		}
		if why != "" || err != nil {
			return false, err
		}
	}
	return true, nil
}

// wouldLog reports whether s has the logs that a finding rests on, or could do without:
// they told why a workload failed, and here none of its pods does.
func (s *side) wouldLog(ctx context.Context, f triage.Finding) (bool, error) {
	all, err := s.Pods(ctx, snapshot.Query{Namespaces: []string{f.Subject.Namespace}}, nil)
	if err != nil {
		return false, err
	}
	workloads, err := s.Workloads(ctx)
	if err != nil {
		return false, err
	}
	own, failing := false, false
	for _, pod := range all {
		if keyOf(workloads.Of(pod.Entry)) != keyOf(f.Subject) && keyOf(pod.Ref) != keyOf(f.Subject) {
			continue
		}
		names, err := s.Files(ctx, snapshot.LogDir+pod.Namespace+"/"+pod.Name+"/")
		if len(names) > 0 || err != nil {
			return err == nil, err
		}
		own, failing = true, failing || pod.Failing
	}
	return !own || !failing && len(f.Chain) > 0, nil
}
