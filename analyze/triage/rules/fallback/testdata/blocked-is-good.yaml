# The resource sums itself up as well, and being blocked is what it wants.
apiVersion: store.example.test/v1
kind: Store
metadata:
  name: main
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-main
status:
  conditions:
  - type: PublicAccessBlocked
    status: 'True'
    reason: Block Successful
    message: anonymous reads were successfully blocked
  - type: Available
    status: 'True'
  - type: Degraded
    status: 'False'
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: clock
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-clock
  namespace: kube-node-lease
spec:
  renewTime: '2026-03-01T12:00:00.000000Z'
