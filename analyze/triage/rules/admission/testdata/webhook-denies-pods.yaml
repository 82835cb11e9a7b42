# A webhook that answers, and says no.
# want critical pods-refused: .*denied the request
apiVersion: v1
kind: List
items:
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, uid: web, generation: 1, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {conditions: [{type: ReplicaFailure, status: "True", message: 'admission webhook "policy.example.com" denied the request: no latest tag'}]}}
