package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
)

const pendingPod = `$ kubectl describe pod web-5d8f7c9b6d-x2x4z -n shop
Name:             web-5d8f7c9b6d-x2x4z
Namespace:        shop
Priority:         0
Service Account:  default
Node:             <none>
Labels:           app=web
Annotations:      <none>
Status:           Pending
IP:
IPs:              <none>
Controlled By:    ReplicaSet/web-5d8f7c9b6d
Containers:
  web:
    Image:        web:1
    Port:         <none>
    Host Port:    <none>
    Environment:  <none>
    Mounts:       <none>
Volumes:          <none>
QoS Class:        BestEffort
Node-Selectors:   <none>
Tolerations:      <none>
Events:           <none>
`

// Text shows no schedulerName, and a table no conditions.
func TestASilentSchedulerInText(t *testing.T) {
	const table = `$ kubectl get pods -n shop
NAME                   READY   STATUS    RESTARTS   AGE
api-7c9b6d5d8f-b7k2m   1/1     Running   0          %s
web-5d8f7c9b6d-x2x4z   0/1     Pending   0          8m
`
	for name, c := range map[string]struct{ text, want string }{
		"no newer pod is placed":  {fmt.Sprintf(table, "9h") + pendingPod, "the scheduler is down"},
		"a newer pod is placed":   {fmt.Sprintf(table, "60s") + pendingPod, "a pod's schedulerName names a scheduler"},
		"a table proves no cause": {fmt.Sprintf(table, "9h"), "pod web-5d8f7c9b6d-x2x4z"},
	} {
		t.Run(name, func(t *testing.T) {
			got := analyze(t, build.FromYAML(t, c.text), triage.Options{}).Findings
			if len(got) != 1 || !strings.HasPrefix(got[0].Message, c.want) {
				t.Errorf("want %q, got %s", c.want, brieflyAll(got))
			}
		})
	}
}
