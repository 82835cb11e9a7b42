# A pod's finalizer has no more than its termination grace.
# want warning deletion-stuck: Pod over .*example.com/keep
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: over, namespace: demo, deletionTimestamp: "2026-01-01T11:59:55Z", deletionGracePeriodSeconds: 30, finalizers: [example.com/keep]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: within, namespace: demo, deletionTimestamp: "2026-01-01T12:00:05Z", deletionGracePeriodSeconds: 600, finalizers: [example.com/other]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
