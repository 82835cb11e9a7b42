# Only the Service is left of cluster DNS.
# want critical dns-missing: cluster DNS is not installed
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: kube-proxy-a, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: kube-dns, namespace: kube-system},
  spec: {selector: {k8s-app: kube-dns}, ports: [{port: 53, protocol: UDP}]}}
