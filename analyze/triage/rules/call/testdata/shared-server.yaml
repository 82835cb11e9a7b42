# Two clients are refused by a database beside them, and two by a host outside.
# want critical shared-error: 2 workloads .* all call Pod db
# want critical shared-error: 2 workloads .* all call api.example.com
# log shop/web/main/current.log fatal: pq: password authentication failed for user "shop"
# log shop/cart/main/current.log fatal: pq: password authentication failed for user "shop"
# log shop/a/main/current.log fatal: dial tcp api.example.com:443: connect: connection refused
# log shop/b/main/current.log fatal: dial tcp api.example.com:443: connect: connection refused
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: db, namespace: shop, labels: {app: db}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: db}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: db, namespace: shop}, spec: {selector: {app: db}, ports: [{port: 5432}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: shop, labels: {app: web}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: web}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: cart, namespace: shop, labels: {app: cart}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: cart}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: a, namespace: shop, labels: {app: a}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: a}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: b, namespace: shop, labels: {app: b}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: b}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
