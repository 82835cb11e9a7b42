# Numbered ports that nobody declares.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, labels: {app: web}},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}}
