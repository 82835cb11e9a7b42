# An ExternalSecret that has made no Secret.
# want critical resource-degraded: ExternalSecret db
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Secret, metadata: {name: other, namespace: demo},
  data: {a: YQ==}}
- {apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: db, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {target: {name: db}, secretStoreRef: {name: v, kind: SecretStore}}, status: {conditions: [{type: Ready, status: "False", reason: SecretSyncedError, message: "could not get secret data from provider", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1", envFrom: [{secretRef: {name: db}}]}]}}},
  status: {replicas: 1, unavailableReplicas: 1, updatedReplicas: 1, conditions: [{type: Available, status: "False", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, labels: {app: web}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1", envFrom: [{secretRef: {name: db}}]}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: CreateContainerConfigError, message: 'secret "db" not found'}}}]}}
