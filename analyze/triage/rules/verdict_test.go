package rules_test

import (
	"strings"
	"testing"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
)

func describedPending(selector string, events ...string) string {
	return `Name:             web
Namespace:        shop
Node:             <none>
Labels:           app=web
Annotations:      <none>
Status:           Pending
IP:
Containers:
  app:
    Image:      app:1
    Port:       80/TCP
    Host Port:  8080/TCP
    Requests:
      cpu:     2
      memory:  1Gi
Conditions:
  Type           Status
  PodScheduled   False
Volumes:         <none>
QoS Class:       Burstable
Node-Selectors:  ` + selector + `
Tolerations:     <none>
Events:
  Type     Reason            Age   From               Message
  ----     ------            ----  ----               -------
` + strings.Join(events, "\n") + "\n"
}

const (
	failedScheduling  = "  Warning  FailedScheduling  9m    default-scheduler  0/4 nodes are available: "
	controlPlaneTaint = "1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, "
)

func TestTheSchedulersVerdictIsPutInOurWords(t *testing.T) {
	for _, c := range []struct{ selector, verdict, want string }{
		{
			"<none>", controlPlaneTaint + "3 node(s) didn't match Pod's node affinity/selector",
			"its required node affinity rules out 3 of 4 nodes",
		},
		{
			"disk=ssd", "4 node(s) didn't match Pod's node affinity/selector",
			"its node selector disk=ssd rules out every node",
		},
		{
			"pool=gpu", "1 node(s) had untolerated taint {gpu: true}, 3 node(s) didn't match Pod's node affinity/selector",
			"its node selector pool=gpu rules out 3 of 4 nodes, and it does not tolerate the taint gpu=true on 1 of 4 nodes",
		},
		{"<none>", "4 node(s) had untolerated taint(s)", "it does not tolerate the taint on every node"},
		{"<none>", controlPlaneTaint + "3 node(s) were unschedulable", "a cordon keeps it from 3 of 4 nodes"},
		{
			"<none>", controlPlaneTaint + "3 node(s) had taint {node.kubernetes.io/not-ready: }, that the pod didn't tolerate",
			"the kubelet is not ready on 3 of 4 nodes",
		},
		{
			"<none>", controlPlaneTaint + "2 Insufficient memory, 3 Insufficient cpu",
			"it asks for 2 cpu and 1Gi memory, more than is free on the 3 nodes left to it",
		},
		{"<none>", "4 Too many pods", "the limit on pods is reached on every node"},
		{
			"<none>", "4 node(s) didn't have free ports for the requested pod ports",
			"host port 8080 is taken on every node",
		},
		{
			"<none>", "1 node(s) didn't match pod anti-affinity rules, 3 Insufficient cpu",
			"its pod anti-affinity rules out the only node left to it",
		},
		{
			"<none>", "4 node(s) didn't satisfy existing pods anti-affinity rules",
			"other pods' anti-affinity keeps it from every node",
		},
		{
			"<none>", controlPlaneTaint + "3 node(s) didn't match pod affinity rules",
			"its pod affinity wants it near another pod, which rules out the 3 nodes left to it",
		},
		{
			"<none>", "4 node(s) didn't match pod topology spread constraints (missing required label)",
			"the label of its topology spread is missing on every node",
		},
		{
			"<none>", "4 node(s) had volume node affinity conflict",
			"the node affinity of its volume rules out every node",
		},
		{"<none>", "4 gang is incomplete", "0/4 nodes are available: 4 gang is incomplete"},
	} {
		text := describedPending(c.selector, failedScheduling+c.verdict+". preemption: 0/4 nodes are available: 4 No.")
		got := analyze(t, build.FromYAML(t, text), triage.Options{}).Findings
		if len(got) != 1 || got[0].Message != "cannot be scheduled: "+c.want {
			t.Errorf("%s: want %q, got %s", c.verdict, c.want, brieflyAll(got))
		}
	}
}

func TestKarpentersEventIsNotTheSchedulers(t *testing.T) {
	text := describedPending("<none>", failedScheduling+"4 Insufficient cpu.",
		"  Warning  FailedScheduling  1m    karpenter          Failed to schedule pod, all available instance types "+
			"exceed limits for nodepool (NodePool=spot)")
	const want = "NodePool spot is at its limit, so no node is added for Pod web: " +
		"it asks for 2 cpu, more than is free on every node"
	got := analyze(t, build.FromYAML(t, text), triage.Options{}).Findings
	if len(got) != 1 || got[0].Message != want {
		t.Errorf("got %s", brieflyAll(got))
	}
}
