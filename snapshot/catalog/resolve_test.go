package catalog

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestResolve(t *testing.T) {
	longhorn := Guess(schema.GroupVersionKind{Group: "longhorn.io", Version: "v1beta2", Kind: "Node"}, true)
	gateway := Guess(schema.GroupVersionKind{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "Gateway"}, true)
	c := Builtin().With(longhorn, gateway)
	for name, want := range map[string]string{
		"po": "[pods]", "Pod": "[pods]", "PODS": "[pods]", "pods.v1.": "[pods]",
		"deploy": "[deployments.apps]", "deployment.apps": "[deployments.apps]", "Deployment.v1.apps": "[deployments.apps]",
		"ingresses.extensions": "[ingresses.networking.k8s.io]", "ing.networking": "[ingresses.networking.k8s.io]",
		"events.events.k8s.io": "[events]",
		"nodes":                "[nodes]", "nodes.longhorn.io": "[nodes.longhorn.io]", "nodemetrics": "[nodes.metrics.k8s.io]",
		"gateways": "[gateways.gateway.networking.k8s.io]",
		"gtw":      "[gateways.gateway.networking.k8s.io]",
		"*.batch":  "[cronjobs.batch jobs.batch]",
		"all": "[pods replicationcontrollers services daemonsets.apps deployments.apps replicasets.apps statefulsets.apps " +
			"horizontalpodautoscalers.autoscaling cronjobs.batch jobs.batch]",
		"deploymnets": `there is no resource type "deploymnets"; did you mean "deployments.apps"?`,
		"pods.apps":   `there is no resource type "pods.apps"; did you mean "pods"?`,
		"zebras":      `there is no resource type "zebras"`,
	} {
		types, err := c.Resolve(name)
		got := fmt.Sprint(types)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
