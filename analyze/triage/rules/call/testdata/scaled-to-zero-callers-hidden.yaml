# No Service here shows a caller, so it proves nothing that pay has none.
# want warning called-scaled-to-zero: Deployment pay is scaled to zero, but its Service pay remains
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: pay, namespace: shop}
  spec: {replicas: 0, selector: {matchLabels: {app: pay}}, template: {metadata: {labels: {app: pay}}}}
  status: {observedGeneration: 2}
- apiVersion: v1
  kind: Event
  metadata: {name: pay.1, namespace: shop}
  involvedObject: {apiVersion: apps/v1, kind: Deployment, name: pay, namespace: shop}
  type: Normal
  reason: ScalingReplicaSet
  message: Scaled down replica set pay-5d9c from 1 to 0
  lastTimestamp: "2026-03-01T11:55:00Z"
- {apiVersion: v1, kind: Service, metadata: {name: pay, namespace: shop}, spec: {selector: {app: pay}, ports: [{port: 80}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: a, namespace: shop, labels: {app: a}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: a}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: a, namespace: shop}, spec: {selector: {app: a}, ports: [{port: 80}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: b, namespace: shop, labels: {app: b}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: b}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: b, namespace: shop}, spec: {selector: {app: b}, ports: [{port: 80}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: c, namespace: shop, labels: {app: c}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: c}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: c, namespace: shop}, spec: {selector: {app: c}, ports: [{port: 80}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: d, namespace: shop, labels: {app: d}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: d}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: d, namespace: shop}, spec: {selector: {app: d}, ports: [{port: 80}]}}
