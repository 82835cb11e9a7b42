# A scheduler that places newer pods is not down.
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, creationTimestamp: "2026-01-01T11:58:00Z"},
  spec: {containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending}}
- {apiVersion: v1, kind: Pod, metadata: {name: newer, namespace: shop, creationTimestamp: "2026-01-01T11:59:00Z", ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
