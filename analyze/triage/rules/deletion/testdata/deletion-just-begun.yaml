# A deletion that has just begun.
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: old, namespace: demo, deletionTimestamp: "2026-01-01T11:59:55Z", finalizers: [example.com/keep]}}
