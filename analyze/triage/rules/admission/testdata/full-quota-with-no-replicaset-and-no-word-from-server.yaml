# A full quota, with no ReplicaSet and no word from the server.
# want critical quota-exceeded: ResourceQuota q 
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}},
  status: {conditions: [{type: Available, status: "False", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: z, namespace: demo, labels: {app: z}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {startedAt: "2026-01-01T01:00:00Z"}}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {hard: {pods: "1"}}, status: {hard: {pods: "1"}, used: {pods: "1"}}}
