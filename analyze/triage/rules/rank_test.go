package rules_test

import (
	"fmt"
	"slices"
	"testing"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
)

// unpulled is a pod whose image has been missing since a time.
func unpulled(name, since string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod,
		metadata: {name: %[1]s, namespace: shop, labels: {app: %[1]s}, creationTimestamp: "2026-01-01T00:00:00Z"},
		spec: {nodeName: n1, containers: [{name: main, image: %[1]s}]},
		status: {phase: Pending, conditions: [{type: Ready, status: "False", lastTransitionTime: %[2]q}],
			containerStatuses: [{name: main, state: {waiting: {reason: InvalidImageName}}}]}},`, name, since)
}

func serviceOf(name string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: %[1]s, namespace: shop},
		spec: {selector: {app: %[1]s}, ports: [{port: 80}]}},`, name)
}

func TestWhatIsNewAndReachesUsersComesFirst(t *testing.T) {
	const longAgo, lately = "2026-01-01T00:00:00Z", "2026-03-01T11:00:00Z"
	r := build.FromYAML(t, `{apiVersion: v1, kind: List, items: [`+
		unpulled("a-old", longAgo)+unpulled("b-old-served", longAgo)+serviceOf("b-old-served")+
		unpulled("c-new", lately)+unpulled("d-new-served", lately)+serviceOf("d-new-served")+
		`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
			spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}]}`)
	var got []string
	for _, f := range analyze(t, r, triage.Options{}).Findings {
		got = append(got, f.Subject.Name)
	}
	if want := []string{"d-new-served", "c-new", "b-old-served", "a-old"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
