# A controller of a server that counts no ready pods.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ReplicationController, metadata: {name: web, namespace: demo}, spec: {replicas: 1, selector: {app: web}}, status: {replicas: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-a, namespace: demo, labels: {app: web}},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
