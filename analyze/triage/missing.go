package triage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/snapshot"
	"cmt/snapshot/spelling"
)

func missingRules() []Rule {
	missing := func(name, description string, of ...schema.GroupKind) Rule {
		return Rule{Name: name, Description: description, Kinds: of, Needs: of[:1], absent: true, check: missingObject}
	}
	return []Rule{
		missing("configmap-missing", "Something needs a ConfigMap that does not exist.", configMapKind),
		missing("secret-missing", "A pod, Ingress or Gateway needs a Secret that does not exist.", secretKind),
		{
			Name: "key-missing", Kinds: kinds(configMapKind, secretKind), wants: hasKeyedUsers, check: missingKeys,
			Description: "A pod needs a key that its ConfigMap or Secret lacks.",
		},
		missing("service-account-missing", "Pods are to run as a ServiceAccount that does not exist.", serviceAccountKind),
		missing("priority-class-missing", "Pods name a PriorityClass that does not exist.", schema.GroupKind{Group: "scheduling.k8s.io", Kind: "PriorityClass"}),
		missing("runtime-class-missing", "Pods name a RuntimeClass that does not exist.", schema.GroupKind{Group: "node.k8s.io", Kind: "RuntimeClass"}),
		missing("node-missing", "Pods are bound by name to a node that does not exist.", snapshot.NodeKind),
		missing("claim-missing", "A pod mounts a PersistentVolumeClaim that does not exist.", claimKind),
		missing("volume-missing", "A claim is bound to, or asks for, a PersistentVolume that does not exist.", volumeKind),
		missing("storage-class-missing", "A claim asks for a StorageClass that does not exist.", storageClassKind),
		missing("csi-driver-missing", "A pod has an inline volume of a CSI driver that is not installed.", schema.GroupKind{Group: "storage.k8s.io", Kind: "CSIDriver"}),
		missing("service-missing", "An Ingress, route, webhook or APIService leads to a Service that does not exist.", snapshot.ServiceKind),
		missing("ingress-class-missing", "An Ingress names a class that does not exist.", schema.GroupKind{Group: "networking.k8s.io", Kind: "IngressClass"}),
		missing("gateway-class-missing", "A Gateway names a class that does not exist.", schema.GroupKind{Group: gatewayGroup, Kind: "GatewayClass"}),
		missing("gateway-missing", "A route attaches to a Gateway that does not exist.", schema.GroupKind{Group: gatewayGroup, Kind: "Gateway"}),
	}
}

// A need is an object that can't do without another, or without a key of it.
type need struct {
	graph.Edge
	severity Severity
	// blocked says that it is broken already, and not just at its next start.
	blocked bool
}

// needOf says whether and how badly an edge's source needs what is absent.
func (c *cluster) needOf(e graph.Edge) (need, bool) {
	n, kind := need{Edge: e, severity: Warning}, e.From.GroupKind()
	_, builtin := c.builtin.ByKind(kind)
	switch {
	case e.Optional || e.Loose || e.Guessed || e.Reversed || e.From.Presence != graph.Present:
		return n, false
	case e.From.Pod != nil:
		return c.podsNeed(n)
	case runsPods(e.From) || kind == snapshot.CronJobKind:
		return c.workloadsNeed(n)
	case kind == ingressKind || kind.Group == gatewayGroup || kind.Group == "route.openshift.io":
		return c.routesNeed(n), true
	case kind == volumeKind:
		return n, true
	}
	// Other custom resources say themselves what they lack, and the rest don't run.
	n.blocked = true
	return n, builtin && (kind == claimKind || e.Type == graph.Calls)
}

// atAdmission reports whether an edge is checked when a pod is created, and not after.
func atAdmission(e graph.Edge) bool { return e.Type == graph.HasClass || e.Type == graph.RunsAs }

func (c *cluster) podsNeed(n need) (need, bool) {
	p := n.From.Pod
	n.blocked = !atAdmission(n.Edge) && p.Failing && (p.Phase == corev1.PodPending || strings.HasSuffix(p.Status, "CreateContainerConfigError"))
	if n.Type == graph.RunsOn { // A pod that has started was there, and is about to be collected.
		return n, p.Status == string(corev1.PodPending)
	}
	// A mirror pod's references are never resolved, and a priority is copied at creation.
	mirror := len(n.From.Owners) > 0 && n.From.Owners[0].Kind == snapshot.NodeKind.Kind
	return n, !p.Finished() && !p.Terminating && !mirror && n.Type != graph.HasClass
}

func (c *cluster) workloadsNeed(n need) (need, bool) {
	w := c.read(n.From)
	if !deletionTime(w).IsZero() {
		return n, false
	}
	if w.GroupKind() == snapshot.CronJobKind {
		return n, !w.Get("spec.suspend").Bool()
	}
	r := w.replicas()
	if atAdmission(n.Edge) {
		n.blocked = c.lacksPods(w)
	} else {
		n.blocked = r.ready < r.desired && len(c.podsOf(n.From)) == 0 && !c.covered(snapshot.PodKind, w.Namespace)
	}
	// A StatefulSet makes the claims of its templates, whatever a volume of that name says.
	volume := w.Get(strings.TrimSuffix(gjsonPath(n.Field), ".persistentVolumeClaim") + ".name").Str
	templated := n.To.GroupKind() == claimKind && slices.Contains(texts(w.Get("spec.volumeClaimTemplates.#.metadata.name")), volume)
	return n, r.desired > 0 && !templated
}

// gjsonPath turns "volumes[0].secret" into "volumes.0.secret".
func gjsonPath(field string) string { return strings.NewReplacer("[", ".", "]", "").Replace(field) }

func (c *cluster) routesNeed(n need) need {
	n.blocked = true
	switch {
	case n.Type == graph.RoutesTo && c.read(n.From).Get(`metadata.annotations.alb\.ingress\.kubernetes\.io/actions\.`+gjson.Escape(n.To.Name)).Exists():
		n.blocked, n.severity = false, Info // The name is that of an action, not of a Service.
	case n.Type == graph.HasClass && c.read(n.From).Get("status.loadBalancer.ingress.#").Int() > 0:
		n.blocked, n.severity = false, Info // A controller serves it all the same.
	case n.Type != graph.Uses:
		n.severity = Critical
	}
	return n
}

// lack reports what needs an absent object or key, or nil if nothing does.
func (c *cluster) lack(absent *graph.Node, edges []graph.Edge, what string) *observation {
	o := observe(absent, symptom, Info, "%s", what).withState("missing")
	o.harms = nil
	var user *graph.Node
	evidence := firstFew{most: 3}
	for _, e := range edges {
		n, needed := c.needOf(e)
		if !needed {
			continue
		}
		if o.severity = worse(o.severity, n.severity); n.blocked {
			o.harms = append(o.harms, e.From)
		} else {
			o.endangers = append(o.endangers, e.From)
		}
		if user = cmp.Or(user, e.From); e.From.Pod == nil && e.From.GroupKind() != snapshot.ReplicaSetKind || len(evidence.items) == 0 {
			evidence.add(fmt.Sprintf("%s names it in %s", named(e.From.Ref), e.Field))
		}
	}
	if user == nil {
		return nil
	}
	o.evidence = evidence.items
	if len(o.harms) > 0 {
		o.withEvidence(c.events(*o.harms[0].Entry)...)
	} else if o.severity != Info {
		o.message += "; the next pod that needs it will not start"
	}
	return o
}

func missingObject(c *cluster, absent object) []*observation {
	kind := absent.GroupKind()
	existing := names(c.in(kind, absent.Namespace))
	candidates := slices.DeleteFunc(slices.Clone(existing), func(name string) bool { return strings.HasPrefix(name, "system-") })
	hint := alternatives(absent.Name, candidates)
	if !strings.HasSuffix(absent.Kind, "Class") && spelling.Nearest(absent.Name, candidates) == "" {
		hint = "" // Another class may do, but seldom another Secret or volume.
	}
	o := c.lack(absent.Node, slices.Collect(c.graph.In(absent.Node)), named(absent.Ref)+" is missing"+hint)
	if o == nil || strings.HasPrefix(absent.Name, "system-") && absent.Kind == "PriorityClass" {
		return nil
	}
	// People take whole files of Secrets and ConfigMaps out of a bundle before they send it.
	if len(o.harms)+len(existing) == 0 && absent.Namespace != "" && !c.firstHand() {
		o.severity = Info
	}
	return only(o.withFix("Create %s, or correct the name where it is referred to.", absent.Ref))
}

func hasKeyedUsers(c *cluster, n *graph.Node) bool {
	for edge := range c.graph.In(n) {
		if edge.Key != "" && !edge.Optional {
			return true
		}
	}
	return false
}

func missingKeys(c *cluster, o object) []*observation {
	var has []string
	for _, field := range []string{"data", "binaryData", "stringData"} {
		has = append(has, texts(o.Get(field+".@keys"))...)
	}
	users := map[string][]graph.Edge{}
	for edge := range c.graph.In(o.Node) {
		if edge.Key != "" && !slices.Contains(has, edge.Key) {
			users[edge.Key] = append(users[edge.Key], edge)
		}
	}
	var made []*observation
	for _, key := range slices.Sorted(maps.Keys(users)) {
		lack := c.lack(o.Node, users[key], fmt.Sprintf("%s has no key %s%s", named(o.Ref), key, alternatives(key, has)))
		// Some collectors empty what they keep, and the pods that run had the key.
		if lack != nil && (len(has)+len(lack.harms) > 0 || c.firstHand()) {
			lack.role, lack.detail, lack.state = cause, key, "lacks "+key
			made = append(made, lack.withFix("Add the key to %s, or correct it where it is referred to.", o.Ref))
		}
	}
	return made
}
