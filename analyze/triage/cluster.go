package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// A cluster is what rules know beside the object that they check.
type cluster struct {
	pods       []snapshot.Pod
	troubles   []*trouble
	byWorkload map[workloadKey][]*trouble
	byNode     map[string][]*trouble
	readyNodes int
}

// workloadKey is a Ref without its version.
type workloadKey struct{ kind, namespace, name string }

func keyOf(r snapshot.Ref) workloadKey { return workloadKey{r.Kind, r.Namespace, r.Name} }

// A trouble is a failing pod.
type trouble struct {
	pod, workload snapshot.Ref
	symptom
	claimed bool
}

func readCluster(ctx context.Context, r snapshot.Reader, namespaces []string) (*cluster, error) {
	all, err := r.Pods(ctx, snapshot.Query{Namespaces: namespaces}, nil)
	if err != nil {
		return nil, err
	}
	workloads, err := pods.NewWorkloads(ctx, r, namespaces)
	if err != nil {
		return nil, err
	}
	c := &cluster{pods: all, byWorkload: map[workloadKey][]*trouble{}, byNode: map[string][]*trouble{}}
	failing := slices.DeleteFunc(slices.Clone(all), func(p snapshot.Pod) bool { return !p.Failing })
	for o, err := range r.Load(ctx, pods.Entries(failing), snapshot.Lean) {
		if err != nil {
			return nil, err
		}
		p := failing[len(c.troubles)]
		t := &trouble{pod: p.Ref, workload: workloads.Of(p.Entry), symptom: symptomOf(snapshot.Decode[corev1.Pod](o))}
		keys := []workloadKey{keyOf(t.workload)}
		for _, owner := range p.Owners {
			if key := (workloadKey{owner.Kind, p.Namespace, owner.Name}); !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
		for _, key := range keys {
			c.byWorkload[key] = append(c.byWorkload[key], t)
		}
		// An ended pod whose controller has moved on is history.
		t.claimed = p.Terminating || p.Finished() && len(p.Owners) > 0
		c.troubles, c.byNode[p.Node] = append(c.troubles, t), append(c.byNode[p.Node], t)
	}
	return c, nil
}

// blame completes a finding with the pods behind it: the most telling symptom
// goes in the message, and each of the first few is evidence.
func blame(f *Finding, troubles []*trouble) *Finding {
	const mostEvidence = 5
	if len(troubles) == 0 {
		return f
	}
	worst := slices.MaxFunc(troubles, func(a, b *trouble) int { return cmp.Compare(a.weight, b.weight) })
	if f.Message != "" {
		f.Message += ": "
	}
	f.Message += worst.text
	f.Fix = worst.fix
	for i, t := range troubles {
		t.claimed = true
		if t.pod != f.Subject {
			f.Affected = append(f.Affected, t.pod)
		}
		if i < mostEvidence {
			f.Evidence = append(f.Evidence, fmt.Sprintf("pod %s: %s", t.pod.Name, t.text))
		}
	}
	return f
}

// unclaimed reports the pods that no other finding accounts for, once per workload.
func (c *cluster) unclaimed() []*Finding {
	var findings []*Finding
	for _, t := range c.troubles {
		if t.claimed || t.weight == starting {
			continue
		}
		left := slices.DeleteFunc(slices.Clone(c.byWorkload[keyOf(t.workload)]), func(t *trouble) bool { return t.claimed })
		findings = append(findings, blame(&Finding{Severity: Warning, Subject: t.workload}, left))
	}
	return findings
}
