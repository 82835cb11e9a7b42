package redact

import (
	"strings"
	"testing"
)

func ruleFor(t *testing.T, kind string) Config {
	t.Helper()
	return mustLoadConfig(t, `remove: {paths: [{kind: "`+kind+`", path: spec.pin}]}`)
}

func typed(apiVersion, kind, pin string) string {
	return `{"apiVersion":"` + apiVersion + `","kind":"` + kind + `","metadata":{"name":"a"},"spec":{"pin":"` + pin + `"}}`
}

const gizmoCRD = `{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"gizmoes.example.com"},` +
	`"spec":{"group":"example.com","names":{"kind":"Gizmo","plural":"gizmoes","shortNames":["gz"]}}}`

func TestRuleTakesAnyType(t *testing.T) {
	for _, c := range []struct{ apiVersion, kind, names string }{
		{"v1", "Pod", "Pod pod pods po PODS v1/Pod core/v1/Pod pods.v1 svc,po"},
		{"apps/v1", "Deployment", "deploy deployments.apps Deployment.v1.apps apps/v1/Deployment apps/Deployment"},
		{"extensions/v1beta1", "Deployment", "deploy apps/v1/Deployment"},
		{"example.com/v1", "Gizmo", "gz gizmoes Gizmo gizmoes.example.com example.com/v1/Gizmo *.example.com"},
		{"example.org/v1", "Sprocket", "sprockets Sprocket.example.org"},
	} {
		for name := range strings.FieldsSeq(c.names) {
			t.Run(name, func(t *testing.T) {
				checkSnapshot(t, ruleFor(t, name), "", typed(c.apiVersion, c.kind, "«1»"), typed("v1", "Node", "1"), gizmoCRD)
			})
		}
	}
}

func TestRuleHoldsForEveryTypeOfItsName(t *testing.T) {
	const knative = "serving.knative.dev/v1"
	checkSnapshot(t, ruleFor(t, "services"), "", typed("v1", "Service", "«1»"), typed(knative, "Service", "«1»"))
	checkSnapshot(t, ruleFor(t, "v1/Service"), "", typed("v1", "Service", "«1»"), typed(knative, "Service", "1"))
}

func TestKeepRuleTakesAnyType(t *testing.T) {
	config := mustLoadConfig(t, `keep: {paths: [{kind: gz, path: spec}]}`)
	checkSnapshot(t, config, "", typed("example.com/v1", "Gizmo", "password=abc"), typed("v1", "Pod", "password=«abc»"), gizmoCRD)
}

func TestRuleMayNameACustomTypeThatTheSourceLacks(t *testing.T) {
	for _, name := range []string{"Widget.example.net", "services.serving.knative.dev", "ingresses.config.openshift.io"} {
		checkSnapshot(t, ruleFor(t, name), "", typed("v1", "Service", "1"))
	}
}

func TestUnknownTypeIsRefused(t *testing.T) {
	in := (&memory{}).add(t, typed("v1", "Pod", "1"), gizmoCRD)
	for name, hint := range map[string]string{
		"podz": `did you mean "pods"`, "v1/Podd": `did you mean "pods"`, "deployments.aps": `"deployments.apps"`,
		"Gizmmo.example.com":       `"gizmoes.example.com"`,
		"ingresses.network.k8s.io": "ingresses.networking.k8s.io", "ingress.networking.io": "ingresses.networking.k8s.io",
		"ingresses.networking.k8s.com": "ingresses.networking.k8s.io", "apps/v1/Pod": `"pods"`, "Nonesuch": "add its group", "pods,": "no resource type",
	} {
		out := &memory{}
		_, err := newRedactor(t, testKey, ruleFor(t, name)).Source(in.source)(t.Context(), out)
		if err == nil || !strings.Contains(err.Error(), "rules.yaml") || !strings.Contains(err.Error(), hint) || len(out.objects) > 0 {
			t.Errorf("%q gave %d objects and %v, want the file's name and %s", name, len(out.objects), err, hint)
		}
	}
}
