package missing

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/graph"
	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/admission"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/snapshot"
)

// A need is an object that can't do without another, or without a key of it.
type need struct {
	graph.Edge
	severity triage.Severity
	// blocked says that it is broken already, and not just at its next start.
	blocked bool
}

// needOf says whether and how badly an edge's source needs what is absent.
func needOf(p *triage.Pass, e graph.Edge) (need, bool) {
	n, kind := need{Edge: e, severity: triage.Warning}, e.From.GroupKind()
	switch {
	case e.Optional || e.Loose || e.Guessed || e.Reversed || e.From.Presence != graph.Present:
		return n, false
	case e.From.Pod != nil:
		return podsNeed(n)
	case facts.RunsPods(e.From) || kind == snapshot.CronJobKind:
		return workloadsNeed(p, n)
	case kind == snapshot.IngressKind || kind.Group == snapshot.GatewayKind.Group || kind.Group == "route.openshift.io":
		return routesNeed(p, n), true
	case kind == snapshot.PVKind:
		return n, true
	}
	// Other custom resources say themselves what they lack, and the rest don't run.
	n.blocked = true
	return n, facts.IsBuiltin(kind) && (kind == snapshot.PVCKind || e.Type == graph.Calls)
}

// atAdmission reports whether an edge is checked when a pod is created, and not after.
func atAdmission(e graph.Edge) bool { return e.Type == graph.HasClass || e.Type == graph.RunsAs }

func podsNeed(n need) (need, bool) {
	pod := n.From.Pod
	n.blocked = !atAdmission(n.Edge) && pod.Failing &&
		(pod.Phase == corev1.PodPending || strings.HasSuffix(pod.Status, "CreateContainerConfigError"))
	if n.Type == graph.RunsOn { // A pod that has started was there, and is about to be collected.
		return n, pod.Status == string(corev1.PodPending)
	}
	// A mirror pod's references are never resolved, and a priority is copied at creation.
	mirror := len(n.From.Owners) > 0 && n.From.Owners[0].Kind == snapshot.NodeKind.Kind
	return n, !pod.Retired() && !mirror && n.Type != graph.HasClass
}

func workloadsNeed(p *triage.Pass, n need) (need, bool) {
	w := p.Read(n.From)
	if w.Deleting {
		return n, false
	}
	if w.GroupKind() == snapshot.CronJobKind {
		return n, !w.Get("spec.suspend").Bool()
	}
	r := facts.Replicas(w)
	if atAdmission(n.Edge) {
		n.blocked = admission.LacksPods(p, w)
	} else {
		n.blocked = r.Ready < r.Desired && len(facts.PodsOf(p, n.From)) == 0 &&
			!p.ListIn(snapshot.PodKind, w.Namespace).Complete
	}
	// A StatefulSet makes the claims of its templates, whatever a volume of that name says.
	volume := w.Get(strings.TrimSuffix(gjsonPath(n.Field), ".persistentVolumeClaim") + ".name").Str
	templated := n.To.GroupKind() == snapshot.PVCKind &&
		slices.Contains(facts.Texts(w.Get("spec.volumeClaimTemplates.#.metadata.name")), volume)
	return n, r.Desired > 0 && !templated
}

// gjsonPath turns "volumes[0].secret" into "volumes.0.secret".
func gjsonPath(field string) string { return strings.NewReplacer("[", ".", "]", "").Replace(field) }

func routesNeed(p *triage.Pass, n need) need {
	n.blocked = true
	albAction := `metadata.annotations.alb\.ingress\.kubernetes\.io/actions\.` + gjson.Escape(n.To.Name)
	switch {
	case n.Type == graph.RoutesTo && p.Read(n.From).Get(albAction).Exists():
		n.blocked, n.severity = false, triage.Info // The name is that of an action, not of a Service.
	case n.Type == graph.HasClass && p.Read(n.From).Get("status.loadBalancer.ingress.#").Int() > 0:
		n.blocked, n.severity = false, triage.Info // A controller serves it all the same.
	case n.Type != graph.Uses:
		n.severity = triage.Critical
	}
	return n
}
