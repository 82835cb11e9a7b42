# A webhook that cannot be reached, from two namespaces.
# want critical webhook-fails: webhook policy.example.com refuses connections.* -> Deployment Deployment
apiVersion: v1
kind: List
items:
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: policy},
  webhooks: [{name: policy.example.com, clientConfig: {url: "https://127.0.0.1:1"}}]}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo},
  spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {conditions: [{type: ReplicaFailure, status: "True", message: 'Internal error occurred: failed calling webhook "policy.example.com": connection refused'}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: other},
  spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {conditions: [{type: ReplicaFailure, status: "True", message: 'Internal error occurred: failed calling webhook "policy.example.com": connection refused'}]}}
