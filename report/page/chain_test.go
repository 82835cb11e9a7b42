package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cmt/analyze/triage"
	"cmt/snapshot"
)

func TestChainOfADeadNode(t *testing.T) {
	dead := snapshot.Ref{APIVersion: "v1", Kind: "Node", Name: "n"}
	f := triage.Finding{Subject: dead, Severity: triage.Critical}
	if drawChain(f) != nil {
		t.Error("a cause with no effect has a picture")
	}
	for i := range 30 {
		ref := func(apiVersion, kind string) snapshot.Ref {
			return snapshot.Ref{APIVersion: apiVersion, Kind: kind, Namespace: fmt.Sprint("team-", i), Name: fmt.Sprint("app-", i)}
		}
		pod, set, deployment := ref("v1", "Pod"), ref("apps/v1", "ReplicaSet"), ref("apps/v1", "Deployment")
		last := triage.Step{Object: deployment, Through: set, State: "1/2", Severity: triage.Warning}
		if i == 20 {
			last.State, last.Severity = "0/1", triage.Critical
		}
		f.Chain = append(f.Chain, triage.Step{Object: pod, Through: dead}, triage.Step{Object: set, Through: pod}, last)
	}

	var got []string
	right := -1
	for _, b := range drawChain(f).Boxes {
		if b.X <= right {
			t.Errorf("%s begins at %d, before the last box ends at %d", b.Heading, b.X, right)
		}
		lines := []string{b.Heading}
		for _, line := range b.Lines {
			lines = append(lines, line.Name+" "+line.State)
		}
		got, right = append(got, strings.Join(lines, "|")), b.X+b.Width
	}
	want := []string{"Cause: Node|n ", "Pod ×30|app-0 |app-1 |app-2 | and 27 more", "Deployment ×30|app-20 0/1|app-0 1/2|app-1 1/2| and 27 more"}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func TestNamesAreNotCutAlike(t *testing.T) {
	var steps []triage.Step
	for i := range 2 {
		name := fmt.Sprintf("kube-controller-manager-master-%d.east.clusters.example.org", i)
		steps = append(steps, triage.Step{Object: snapshot.Ref{Name: name}})
	}
	if names := shortNames(steps, 38); names[0] == names[1] {
		t.Errorf("both are cut to %s", names[0])
	}
}
