# A scheduler with no leader.
# want critical leader-lease-stale: .*kube-scheduler.* -> Pod
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: kube-scheduler, namespace: kube-system},
  spec: {holderIdentity: cp-1, leaseDurationSeconds: 15, renewTime: "2026-01-01T11:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T11:30:00Z"},
  spec: {containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending}}
