# A pod within its termination grace.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T11:00:00Z", deletionTimestamp: "2026-01-01T11:00:30Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
