# A sidecar's named port.
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, labels: {app: web}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, initContainers: [{name: p, restartPolicy: Always, ports: [{name: proxy, containerPort: 15001}]}], containers: [{name: app, image: "app:1", ports: [{containerPort: 80}]}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {startedAt: "2026-01-01T01:00:00Z"}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {selector: {app: web}, ports: [{port: 53, targetPort: proxy}]}}
