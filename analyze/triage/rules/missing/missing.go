// Package missing has the rules for objects and keys that are referred to and do not exist.
package missing

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
	"cmt/snapshot/spelling"
)

// Rules returns the rules of this topic.
func Rules() []triage.Rule {
	missing := func(name, about string, of ...schema.GroupKind) triage.Rule {
		return triage.Rule{Name: name, Description: about, Kinds: of, Needs: of, Missing: true, Check: missingObject}
	}
	return []triage.Rule{
		missing("configmap-missing", "Something needs a ConfigMap that does not exist.", snapshot.ConfigMapKind),
		missing("secret-missing", "A pod, Ingress or Gateway needs a Secret that does not exist.", snapshot.SecretKind),
		{
			Name: "key-missing", Kinds: facts.Kinds(snapshot.ConfigMapKind, snapshot.SecretKind),
			Wants: hasKeyedUsers, Check: missingKeys, Reads: []string{"data"},
			Description: "A pod needs a key that its ConfigMap or Secret lacks.",
		},
		missing("service-account-missing", "Pods are to run as a ServiceAccount that does not exist.",
			snapshot.ServiceAccountKind),
		missing("priority-class-missing", "Pods name a PriorityClass that does not exist.", snapshot.PriorityClassKind),
		missing("runtime-class-missing", "Pods name a RuntimeClass that does not exist.", snapshot.RuntimeClassKind),
		missing("node-missing", "Pods are bound by name to a node that does not exist.", snapshot.NodeKind),
		missing("claim-missing", "A pod mounts a PersistentVolumeClaim that does not exist.", snapshot.PVCKind),
		missing("volume-missing", "A claim is bound to, or asks for, a PersistentVolume that does not exist.",
			snapshot.PVKind),
		missing("storage-class-missing", "A claim asks for a StorageClass that does not exist.",
			snapshot.StorageClassKind),
		missing("csi-driver-missing", "A pod has an inline volume of a CSI driver that is not installed.",
			snapshot.CSIDriverKind),
		missing("service-missing", "An Ingress, route, webhook or APIService leads to a Service that does not exist.",
			snapshot.ServiceKind),
		missing("ingress-class-missing", "An Ingress names a class that does not exist.", snapshot.IngressClassKind),
		missing("gateway-class-missing", "A Gateway names a class that does not exist.", snapshot.GatewayClassKind),
		missing("gateway-missing", "A route attaches to a Gateway that does not exist.", snapshot.GatewayKind),
		{
			Name: quotaRule, Kinds: facts.Kinds(snapshot.ResourceQuotaKind), Check: keptOutByQuota,
			Description: "A Service, claim, Secret, ConfigMap or ServiceAccount is needed and missing, and a " +
				"ResourceQuota has no room for it. A quota that is merely full is no finding.",
			Explains: facts.Failures("pod-not-ready", "call-host-mistyped"),
			Explain:  callsAbsentService,
		},
	}
}

// observeAbsence reports what needs an absent object or key, or nil if nothing does.
func observeAbsence(p *triage.Pass, absent *graph.Node, edges []graph.Edge, what string) *triage.Observation {
	o := triage.Observe(absent, triage.Symptom, triage.Info, "%s", what).WithState("missing")
	o.Harms = nil
	const maxEvidence = 3
	for _, e := range edges {
		n, needed := needOf(p, e)
		if !needed {
			continue
		}
		o.Severity = triage.Worse(o.Severity, n.severity)
		if n.blocked {
			o.Harms = append(o.Harms, e.From)
		} else {
			o.Endangers = append(o.Endangers, e.From)
		}
		if e.From.Pod == nil && e.From.GroupKind() != snapshot.ReplicaSetKind || len(o.Evidence) == 0 {
			line := fmt.Sprintf("%s names it in %s", phrase.Named(e.From.Ref), e.Field)
			if len(o.Evidence) < maxEvidence && !slices.Contains(o.Evidence, line) {
				o.WithEvidence(line)
			}
		}
	}
	if len(o.Harms)+len(o.Endangers) == 0 {
		return nil
	}
	if len(o.Harms) > 0 {
		o.WithEvidence(facts.Events(p, o.Harms[0])...)
	} else if o.Severity != triage.Info {
		o.Message += "; the next pod that needs it will not start"
	}
	return o
}

func missingObject(p *triage.Pass, absent triage.Object) []*triage.Observation {
	kind := absent.GroupKind()
	edges := slices.Collect(p.Graph.In(absent.Node))
	needed := slices.ContainsFunc(edges, func(e graph.Edge) bool {
		_, needed := needOf(p, e)
		return needed
	})
	if !needed || strings.HasPrefix(absent.Name, "system-") && kind == snapshot.PriorityClassKind {
		return nil
	}
	o := observeAbsence(p, absent.Node, edges, phrase.Named(absent.Ref)+" is missing"+nearMiss(p, absent.Ref))
	existing := p.ListIn(kind, absent.Namespace).Items
	// People take whole files of Secrets and ConfigMaps out of a bundle before they send it.
	if len(o.Harms)+len(existing) == 0 && absent.Namespace != "" && !p.Manifest.FromAPIServer() {
		o.Severity = triage.Info
	}
	return triage.Only(o.WithFix("Create %s, or %s.", absent.Ref, howToRename(p, o)))
}

// firstUser returns the workload, or other object, that an absence harms or endangers first.
func firstUser(p *triage.Pass, o *triage.Observation) snapshot.Ref {
	user := slices.Concat(o.Harms, o.Endangers)[0]
	if user.Pod != nil || user.GroupKind() == snapshot.ReplicaSetKind {
		return facts.WorkloadOf(p, user)
	}
	return user.Ref
}

func howToRename(p *triage.Pass, o *triage.Observation) string {
	user := firstUser(p, o)
	if slices.Contains(facts.Kinds(snapshot.PodKind, snapshot.JobKind, snapshot.PVCKind), user.GroupKind()) {
		return "create " + phrase.Named(user) + " anew with the right name"
	}
	return "correct the name where it is referred to: " + phrase.Kubectl("edit", user)
}

// nearMiss gives " (there is: settings)" if another object may have been meant.
func nearMiss(p *triage.Pass, absent snapshot.Ref) string {
	candidates := slices.DeleteFunc(facts.NamesAround(p, absent), func(name string) bool {
		return strings.HasPrefix(name, "system-")
	})
	if !strings.HasSuffix(absent.Kind, "Class") && spelling.Nearest(absent.Name, candidates) == "" {
		return "" // Another class may do, but seldom another Secret or volume.
	}
	return phrase.Alternatives(absent.Name, candidates)
}

func hasKeyedUsers(p *triage.Pass, n *graph.Node) bool {
	return graph.Any(p.Graph.In(n), func(e graph.Edge) bool { return e.Key != "" && !e.Optional })
}

func missingKeys(p *triage.Pass, o triage.Object) []*triage.Observation {
	var has []string
	for _, field := range []string{"data", "binaryData", "stringData"} {
		has = append(has, facts.Texts(o.Get(field+".@keys"))...)
	}
	users := map[string][]graph.Edge{}
	for edge := range p.Graph.In(o.Node) {
		if edge.Key != "" && !slices.Contains(has, edge.Key) {
			users[edge.Key] = append(users[edge.Key], edge)
		}
	}
	var made []*triage.Observation
	for _, key := range slices.Sorted(maps.Keys(users)) {
		lack := observeAbsence(p, o.Node, users[key],
			fmt.Sprintf("%s has no key %s%s", phrase.Named(o.Ref), key, phrase.Alternatives(key, has)))
		// Some collectors empty what they keep, and the pods that run had the key.
		if lack != nil && (len(has)+len(lack.Harms) > 0 || p.Manifest.FromAPIServer()) {
			lack.Role, lack.Detail, lack.State = triage.Cause, key, "lacks "+key
			made = append(made, lack.WithFix("Add the key (%s), or %s.", phrase.Kubectl("edit", o.Ref),
				howToRename(p, lack)))
		}
	}
	return made
}
