# A ReplicaSet that a quota refuses.
# want critical quota-exceeded: ResourceQuota counts .*count/replicasets
apiVersion: v1
kind: List
items:
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo},
  spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {conditions: [{type: Progressing, status: "False", reason: ReplicaSetCreateError, message: 'replicasets.apps "web-1" is forbidden: exceeded quota: counts, requested: count/replicasets.apps=1'}]}}
