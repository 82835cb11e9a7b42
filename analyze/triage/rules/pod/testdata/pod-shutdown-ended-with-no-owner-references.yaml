# A pod that a shutdown ended, with no owner references.
# want info pod-failed: pod old has failed and is left over: node n1 shut down
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}},
  status: {replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, labels: {app: web}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {startedAt: "2026-01-01T01:00:00Z"}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: old, namespace: demo, labels: {app: web}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Failed, reason: Terminated, message: Pod was terminated in response to imminent node shutdown., containerStatuses: [{name: app, state: {terminated: {exitCode: 137, finishedAt: "2026-01-01T11:50:00Z"}}}]}}
