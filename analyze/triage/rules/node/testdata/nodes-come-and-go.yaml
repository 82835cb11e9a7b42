# A node has joined a minute ago, and two are being removed. But one joined long ago, and one was not drained.
# want critical node-not-ready: the network plugin .* on node late:
# want critical node-not-ready: the kubelet on node busy stopped
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-03-01T01:00:00Z"}, spec: {},
  status: {allocatable: {cpu: "1", pods: "9"}, conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-01T11:59:00Z", message: ""}]}}
- {apiVersion: v1, kind: Node, metadata: {name: new, creationTimestamp: "2026-03-01T11:59:00Z"}, spec: {},
  status: {allocatable: {cpu: "1", pods: "9"}, conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-01T11:59:00Z", message: "cni plugin not initialized"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: late, creationTimestamp: "2026-03-01T11:50:00Z"}, spec: {},
  status: {allocatable: {cpu: "1", pods: "9"}, conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-01T11:59:00Z", message: "cni plugin not initialized"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: drained, creationTimestamp: "2026-03-01T01:00:00Z"}, spec: {taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]},
  status: {allocatable: {cpu: "1", pods: "9"}, conditions: [{type: Ready, status: "Unknown", lastTransitionTime: "2026-03-01T11:59:00Z", message: ""}]}}
- {apiVersion: v1, kind: Node, metadata: {name: deleted, creationTimestamp: "2026-03-01T01:00:00Z", deletionTimestamp: "2026-03-01T11:58:00Z", finalizers: [karpenter.sh/termination]}, spec: {},
  status: {allocatable: {cpu: "1", pods: "9"}, conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-03-01T11:59:00Z", message: "node is shutting down"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: busy, creationTimestamp: "2026-03-01T01:00:00Z"}, spec: {taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]},
  status: {allocatable: {cpu: "1", pods: "9"}, conditions: [{type: Ready, status: "Unknown", lastTransitionTime: "2026-03-01T11:59:00Z", message: ""}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: shop, labels: {app: web}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: busy, containers: [{name: main, image: web}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
