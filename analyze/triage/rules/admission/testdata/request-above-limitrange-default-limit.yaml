# A request above a LimitRange's default limit.
# want critical limit-range-violated: LimitRange l 
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 700m}}}]}}},
  status: {conditions: [{type: Available, status: "False", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: l, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {limits: [{type: Container, default: {cpu: 500m}}]}}
