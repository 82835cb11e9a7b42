# A node that is joining.
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-01-01T11:59:50Z"},
  status: {conditions: [{type: Ready, status: "False", message: cni plugin not initialized}]}}
