# A Service in front of a workload that claims pods it lacks.
# want critical service-without-endpoints: Service web
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo}, spec: {selector: {app: web}, ports: [{port: 80}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo},
  spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {replicas: 2, readyReplicas: 2}}
- {apiVersion: v1, kind: Pod, metadata: {name: other, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
