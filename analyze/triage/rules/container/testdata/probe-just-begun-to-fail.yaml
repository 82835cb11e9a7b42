# A probe that has just begun to fail.
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1", readinessProbe: {tcpSocket: {port: 80}}}]},
  status: {phase: Running, containerStatuses: [{name: app, state: {running: {startedAt: "2026-01-01T11:59:50Z"}}}]}}
