# A Service for monitoring a managed control plane.
# want info selector-matches-nothing
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: scheduler, namespace: kube-system}, spec: {selector: {component: kube-scheduler}, clusterIP: None}}
- {apiVersion: v1, kind: Pod, metadata: {name: proxy, namespace: kube-system, labels: {component: kube-proxy}},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
