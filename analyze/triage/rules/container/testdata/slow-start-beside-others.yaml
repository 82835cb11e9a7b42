# A replica that was added a minute ago does not listen yet. One has had ten minutes, and one is asked at the wrong port.
# want warning probe-fails: .*nothing answers on port 80
# want warning probe-fails: .*it asks port 81
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: new, namespace: shop, uid: new, creationTimestamp: "2026-03-01T08:00:00Z"},
  spec: {replicas: 2, selector: {matchLabels: {app: new}}}, status: {replicas: 2, readyReplicas: 1, availableReplicas: 1}}
- apiVersion: v1
  kind: Pod
  metadata: {name: new-a, namespace: shop, labels: {app: new}, creationTimestamp: "2026-03-01T08:00:00Z", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: new, uid: new, controller: true}]}
  spec: {nodeName: n1, containers: [{name: main, image: new}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: new-b, namespace: shop, labels: {app: new}, creationTimestamp: "2026-03-01T11:59:00Z", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: new, uid: new, controller: true}]}
  spec: {nodeName: n1, containers: [{name: main, image: new, ports: [{containerPort: 80}], readinessProbe: {tcpSocket: {port: 80}}}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses: [{name: main, state: {running: {startedAt: "2026-03-01T11:59:00Z"}}}]
- {apiVersion: v1, kind: Event, metadata: {name: new-b.1, namespace: shop}, involvedObject: {kind: Pod, name: new-b, namespace: shop},
  type: Warning, reason: Unhealthy, count: 5, lastTimestamp: "2026-03-01T11:59:55Z", message: "Readiness probe failed: dial tcp 10.0.0.1:80: connect: connection refused"}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: late, namespace: shop, uid: late, creationTimestamp: "2026-03-01T08:00:00Z"},
  spec: {replicas: 2, selector: {matchLabels: {app: late}}}, status: {replicas: 2, readyReplicas: 1, availableReplicas: 1}}
- apiVersion: v1
  kind: Pod
  metadata: {name: late-a, namespace: shop, labels: {app: late}, creationTimestamp: "2026-03-01T08:00:00Z", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: late, uid: late, controller: true}]}
  spec: {nodeName: n1, containers: [{name: main, image: late}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: late-b, namespace: shop, labels: {app: late}, creationTimestamp: "2026-03-01T11:50:00Z", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: late, uid: late, controller: true}]}
  spec: {nodeName: n1, containers: [{name: main, image: late, ports: [{containerPort: 80}], readinessProbe: {tcpSocket: {port: 80}}}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses: [{name: main, state: {running: {startedAt: "2026-03-01T11:50:00Z"}}}]
- {apiVersion: v1, kind: Event, metadata: {name: late-b.1, namespace: shop}, involvedObject: {kind: Pod, name: late-b, namespace: shop},
  type: Warning, reason: Unhealthy, count: 5, lastTimestamp: "2026-03-01T11:59:55Z", message: "Readiness probe failed: dial tcp 10.0.0.1:80: connect: connection refused"}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: wrong, namespace: shop, uid: wrong, creationTimestamp: "2026-03-01T08:00:00Z"},
  spec: {replicas: 2, selector: {matchLabels: {app: wrong}}}, status: {replicas: 2, readyReplicas: 1, availableReplicas: 1}}
- apiVersion: v1
  kind: Pod
  metadata: {name: wrong-a, namespace: shop, labels: {app: wrong}, creationTimestamp: "2026-03-01T08:00:00Z", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: wrong, uid: wrong, controller: true}]}
  spec: {nodeName: n1, containers: [{name: main, image: wrong}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: wrong-b, namespace: shop, labels: {app: wrong}, creationTimestamp: "2026-03-01T11:59:00Z", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: wrong, uid: wrong, controller: true}]}
  spec: {nodeName: n1, containers: [{name: main, image: wrong, ports: [{containerPort: 80}], readinessProbe: {tcpSocket: {port: 81}}}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses: [{name: main, state: {running: {startedAt: "2026-03-01T11:59:00Z"}}}]
- {apiVersion: v1, kind: Event, metadata: {name: wrong-b.1, namespace: shop}, involvedObject: {kind: Pod, name: wrong-b, namespace: shop},
  type: Warning, reason: Unhealthy, count: 5, lastTimestamp: "2026-03-01T11:59:55Z", message: "Readiness probe failed: dial tcp 10.0.0.1:81: connect: connection refused"}
