# A Deployment that lost its pods sets the clock itself.
# want critical workload-unavailable: .*0/2
apiVersion: v1
kind: List
items:
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo},
  spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {replicas: 2, conditions: [{type: Available, status: "False", lastTransitionTime: "2026-01-01T11:00:00Z"}, {type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}}
