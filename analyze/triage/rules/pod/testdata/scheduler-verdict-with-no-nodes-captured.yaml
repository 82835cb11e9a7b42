# The scheduler's verdict, with no nodes captured.
# want critical unschedulable: .*it asks for 12 cpu, more than is free on
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {containers: [{name: app, image: "app:1", resources: {requests: {cpu: 12}}}]},
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", message: "0/3 nodes are available: 3 Insufficient cpu"}]}}
