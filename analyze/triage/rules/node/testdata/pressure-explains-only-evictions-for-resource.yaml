# Pressure explains only the evictions for that resource.
# want warning node-pressure: .*MemoryPressure.*evicted pods -> Pod ReplicaSet$
# want warning pod-evicted: .*ephemeral local storage
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: "True"}, {type: MemoryPressure, status: "True"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: a-1, namespace: demo, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: a}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Failed, reason: Evicted, message: 'The node was low on resource: memory.'}}
- {apiVersion: v1, kind: Pod, metadata: {name: b-1, namespace: demo, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: b}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Failed, reason: Evicted, message: 'Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.'}}
