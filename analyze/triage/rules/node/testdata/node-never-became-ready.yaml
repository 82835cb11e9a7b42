# A node that never became ready.
# want critical node-not-ready: .*cni plugin
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-01-01T11:59:50Z"},
  status: {conditions: [{type: Ready, status: "False", message: cni plugin not initialized}]}}
