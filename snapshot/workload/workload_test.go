package workload_test

import (
	"testing"

	"cmt/snapshot"
	"cmt/snapshot/workload"
)

func TestReplicasOf(t *testing.T) {
	for _, test := range []struct {
		kind, json string
		want       workload.Replicas
	}{
		{"Deployment", `{}`, workload.Replicas{Desired: 1}},
		{"Deployment", `{"spec":{"replicas":0}}`, workload.Replicas{}},
		{
			"Deployment", `{"spec":{"replicas":3},"status":{"replicas":4,"updatedReplicas":1,"availableReplicas":2}}`,
			workload.Replicas{Desired: 3, Current: 4, Updated: 1, Ready: 2, Available: 2},
		},
		{
			"DaemonSet", `{"status":{"desiredNumberScheduled":3,"currentNumberScheduled":2,"numberReady":1}}`,
			workload.Replicas{Desired: 3, Current: 2, Updated: 3, Ready: 1, Available: 1},
		},
	} {
		o := snapshot.Object{Ref: snapshot.Ref{APIVersion: "apps/v1", Kind: test.kind}, JSON: []byte(test.json)}
		if got := workload.ReplicasOf(o); got != test.want {
			t.Errorf("%s: got %+v, want %+v", test.json, got, test.want)
		}
	}
}

func TestDesiredHealthyOfFive(t *testing.T) {
	for budget, want := range map[workload.Budget]int{
		{MinAvailable: "2"}:     2,
		{MinAvailable: "50%"}:   3,
		{MaxUnavailable: "50%"}: 2,
		{MaxUnavailable: "0"}:   5,
		{MaxUnavailable: "9"}:   0,
		{MinAvailable: "***"}:   0,
		{}:                      0,
	} {
		if got := budget.DesiredHealthy(5); got != want {
			t.Errorf("%+v: got %d, want %d", budget, got, want)
		}
	}
}
