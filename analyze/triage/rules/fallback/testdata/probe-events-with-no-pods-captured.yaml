# Probe Events, with no pods captured.
# want critical warning-events: .*Readiness probe failed
apiVersion: v1
kind: List
items:
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo},
  spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {replicas: 2}}
- {apiVersion: v1, kind: Event, metadata: {name: web-1-a.unhealthy, namespace: demo},
  type: Warning, reason: Unhealthy, message: 'Readiness probe failed', involvedObject: {apiVersion: v1, kind: Pod, namespace: demo, name: web-1-a}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: api, namespace: demo},
  spec: {replicas: 2, selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api}}, spec: {containers: [{name: app}]}}},
  status: {replicas: 2, readyReplicas: 2}}
- {apiVersion: v1, kind: Event, metadata: {name: api-1-a.unhealthy, namespace: demo},
  type: Warning, reason: Unhealthy, message: 'Readiness probe failed', involvedObject: {apiVersion: v1, kind: Pod, namespace: demo, name: api-1-a}}
