# The replacement of a pod on a dead node that was not captured.
# want critical pod-not-ready: node n1
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web-1, namespace: demo, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {conditions: [{type: Ready, status: "False"}], phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-2, namespace: demo, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web}]},
  spec: {containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False"}]}}
