# Timeouts on Services of another node may be those of the network.
# log shop/web/app/current.log 2026-01-01T11:59:10Z error: dial tcp 10.96.0.5:80: i/o timeout
# log shop/web/app/current.log 2026-01-01T11:59:10Z error: dial tcp 10.96.0.6:80: i/o timeout
# log shop/web/app/current.log 2026-01-01T11:59:30Z error: dial tcp 10.96.0.5:80: i/o timeout
# log shop/web/app/current.log 2026-01-01T11:59:30Z error: dial tcp 10.96.0.6:80: i/o timeout
# log shop/web/app/current.log 2026-01-01T11:59:50Z error: dial tcp 10.96.0.5:80: i/o timeout
# log shop/web/app/current.log 2026-01-01T11:59:50Z error: dial tcp 10.96.0.6:80: i/o timeout
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {labels: {app: cart}, name: cart, namespace: shop, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n2, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {labels: {app: stock}, name: stock, namespace: shop, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n2, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: cart, namespace: shop},
  spec: {clusterIP: 10.96.0.5, selector: {app: cart}, ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: stock, namespace: shop},
  spec: {clusterIP: 10.96.0.6, selector: {app: stock}, ports: [{port: 80}]}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: other, namespace: mail}, spec: {podSelector: {}}}
