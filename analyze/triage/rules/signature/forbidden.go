package signature

import (
	"cmp"
	"fmt"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apiuser "k8s.io/apiserver/pkg/authentication/user"

	"cmt/analyze/rbac"
	"cmt/analyze/triage"
	"cmt/analyze/triage/internal/phrase"
)

// lackingRule names the rule that a refused request needs, and asks RBAC whether it is still lacking.
func lackingRule(p *triage.Pass, pod triage.Object, o *triage.Observation) (confirmed bool) {
	g := o.Logged.Groups
	user := rbac.As(g["user"])
	request := rbac.Request{
		Verb: g["verb"], Namespace: g["scope"], Group: g["group"], Name: g["object"], Path: g["path"],
	}
	request.Resource, request.Subresource, _ = strings.Cut(g["resource"], "/")
	decision := p.Authorize(user, request)

	subject := user.Subject()
	o.Message = fmt.Sprintf("%s may not %s", subject, request)
	o.Likeness = o.Message // Workloads may share a ServiceAccount.
	o.Fix = "Grant it: " + grantCommands(subject, request)
	if user.Name == apiuser.Anonymous {
		o.Fix = "It sends no credentials. Have it use its ServiceAccount's token."
	}
	switch decision.Result {
	case rbac.Allowed:
		o.Message = fmt.Sprintf("%s was not allowed to %s, though RBAC now allows it", subject, request)
		o.WithEvidence(decision.Reasons...).
			WithFix("If the error stays, restart it: %s", phrase.Kubectl("delete", pod.Ref))
	case rbac.Denied:
		o.WithEvidence(decision.Reasons...)
	}
	// A server may also log what its clients are refused.
	own := subject.Namespace == pod.Namespace && subject.Name == cmp.Or(pod.FullPod().Spec.ServiceAccountName, "default")
	return own && decision.Result == rbac.Denied
}

func grantCommands(subject rbac.Subject, r rbac.Request) string {
	kind, namespace := "clusterrole", ""
	if r.Namespace != "" {
		kind, namespace = "role", phrase.Command(" -n %s", r.Namespace)
	}
	verbs := r.Verb
	if verbs == "list" || verbs == "watch" { // An informer needs both.
		verbs = "get,list,watch"
	}
	target := "--non-resource-url=" + r.Path
	if r.Path == "" {
		target = "--resource=" + strings.TrimPrefix(rbac.Request{
			Group: r.Group, Resource: r.Resource, Subresource: r.Subresource,
		}.Action(), " ")
	}
	grantee := "--user=" + subject.Name
	if subject.Kind == rbacv1.ServiceAccountKind {
		grantee = "--serviceaccount=" + subject.Namespace + ":" + subject.Name
	}
	name := strings.TrimSuffix(subject.Name+"-"+r.Verb+"-"+r.Resource, "-")
	return phrase.Command("kubectl create %s %s --verb=%s %s", kind, name, verbs, target) + namespace + " && " +
		phrase.Command("kubectl create %sbinding %s --%[1]s=%[2]s %s", kind, name, grantee) + namespace
}
