# A replica has waited a minute for the node that the autoscaler adds.
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-03-01T01:00:00Z"}, spec: {},
  status: {allocatable: {cpu: "1", pods: "9"}, conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-01T11:59:00Z", message: ""}]}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, namespace: shop, uid: web, creationTimestamp: "2026-03-01T08:00:00Z"},
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}, status: {replicas: 2, readyReplicas: 1, availableReplicas: 1}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-a, namespace: shop, labels: {app: web}, creationTimestamp: "2026-03-01T08:00:00Z", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]}
  spec: {nodeName: n1, containers: [{name: main, image: web}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: web-b, namespace: shop, labels: {app: web}, creationTimestamp: "2026-03-01T11:59:00Z", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]}
  spec: {containers: [{name: main, image: web, resources: {requests: {cpu: "2"}}}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, lastTransitionTime: "2026-03-01T11:59:00Z"}]}
- {apiVersion: v1, kind: Event, metadata: {name: web-b.1, namespace: shop}, involvedObject: {kind: Pod, name: web-b, namespace: shop},
  type: Normal, reason: TriggeredScaleUp, count: 5, lastTimestamp: "2026-03-01T11:59:55Z", message: "pod triggered scale-up"}
