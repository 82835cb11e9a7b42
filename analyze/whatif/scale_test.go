package whatif_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cmt/analyze/whatif"
	"cmt/snapshot"
)

func TestScale(t *testing.T) {
	quota := object("v1", "ResourceQuota", "few", "", `spec: {hard: {pods: "3"}}
status: {hard: {pods: "3"}, used: {pods: "2"}}`)
	autoscaler := object("autoscaling/v2", "HorizontalPodAutoscaler", "auto", "",
		"spec: {scaleTargetRef: {kind: ReplicaSet, name: web}, minReplicas: 1, maxReplicas: 3}")
	for name, test := range map[string]struct {
		extra    []string
		replicas int
		want     string
		safe     bool
	}{
		"within the room":     {replicas: 4, want: "4 scheduled, 0 pending, 0 not created", safe: true},
		"beyond the room":     {replicas: 6, want: "4 scheduled, 2 pending, 0 not created"},
		"beyond a quota":      {extra: []string{quota}, replicas: 4, want: "3 scheduled, 0 pending, 1 not created"},
		"to zero, and unused": {want: "0 scheduled, 0 pending, 0 not created", safe: true},
		"to zero, behind a Service": {
			extra: []string{service}, want: "0 scheduled, 0 pending, 0 not created; breaks front",
		},
		"beyond an autoscaler": {
			extra: []string{autoscaler}, replicas: 4,
			want: "4 scheduled, 0 pending, 0 not created; autoscaler auto would lower it to its maximum of 3",
		},
		"down to a budget": {
			extra: []string{budget("one", "minAvailable: 1")}, replicas: 1, safe: true,
			want: "1 scheduled, 0 pending, 0 not created; budget one wants 1 healthy pod, and would block every drain",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := captured(t, slices.Concat(web("a", "a"), []string{node("a", 4, "True")}, test.extra))
			got, err := whatif.Scale(t.Context(), c, entry(t, c, snapshot.ReplicaSetKind, "web"), test.replicas)
			if err != nil {
				t.Fatal(err)
			}
			parts := []string{fmt.Sprintf("%d scheduled, %d pending, %d not created", got.Scheduled, got.Pending, got.NotCreated)}
			for _, broken := range got.Breaks {
				parts = append(parts, "breaks "+broken.Object.Name)
			}
			if got.UndoneBy != "" {
				parts = append(parts, got.UndoneBy)
			}
			wantSame(t, "result", test.want, strings.Join(append(parts, got.Notes...), "; "))
			wantSame(t, "safe", test.safe, got.Safe)
		})
	}
}

func TestScaleDownFollowsTheRetentionPolicy(t *testing.T) {
	for policy, want := range map[string]whatif.ClaimOutcome{"Retain": whatif.ClaimKept, "Delete": whatif.ClaimDeleted} {
		c := captured(t, []string{
			workload("StatefulSet", "db", 2, `volumeClaimTemplates: [{metadata: {name: data}}],
  persistentVolumeClaimRetentionPolicy: {whenScaled: `+policy+"}"),
			pod("db-0", "StatefulSet/db", "a", ""), pod("db-1", "StatefulSet/db", "a", ""),
			object("v1", "PersistentVolumeClaim", "data-db-1", "", ""),
		})
		got, err := whatif.Scale(t.Context(), c, entry(t, c, snapshot.StatefulSetKind, "db"), 1)
		if err != nil {
			t.Fatal(err)
		}
		wantSame(t, policy+": removed", []string{"db-1"}, got.Removed)
		wantSame(t, policy+": claims", []whatif.Claim{{Name: "data-db-1", Outcome: want}}, got.Claims)
		wantSame(t, policy+": safe", policy == "Retain", got.Safe)
	}
}

func TestScaleRefusesWhatHasNoReplicas(t *testing.T) {
	c := captured(t, []string{
		workload("DaemonSet", "agent", 1, ""),
		object("batch/v1", "CronJob", "backup", "", "spec: {jobTemplate: {spec: {template: {spec: {"+containers+"}}}}}"),
	})
	for _, target := range []snapshot.Entry{
		entry(t, c, snapshot.DaemonSetKind, "agent"), entry(t, c, snapshot.CronJobKind, "backup"),
	} {
		if _, err := whatif.Scale(t.Context(), c, target, 2); err == nil {
			t.Errorf("%s: no error", target.Ref)
		}
	}
}

func TestNegativeReplicas(t *testing.T) {
	c := captured(t, []string{workload("Deployment", "web", -1, "")})
	target := entry(t, c, snapshot.DeploymentKind, "web")
	if got, err := whatif.Scale(t.Context(), c, target, 2); err != nil || got.From != 0 || got.To != 2 {
		t.Errorf("from -1 to 2: got %+v, %v; want a scaling from 0", got, err)
	}
	if _, err := whatif.Scale(t.Context(), c, target, -2); err == nil {
		t.Error("to -2: no error")
	}
}
