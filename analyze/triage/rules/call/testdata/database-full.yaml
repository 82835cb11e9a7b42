# Of two databases, only the log of orders tells of a client. The error of cart names no address either.
# want critical database-full: the database of Pod orders is at its limit of connections, which fails 2 workloads
# log shop/web/main/current.log fatal: java.sql.SQLNonTransientConnectionException: message from server: "Too many connections"
# log shop/cart/main/current.log fatal: java.sql.SQLNonTransientConnectionException: message from server: "Too many connections"
# log shop/orders/main/current.log 2026-03-01T11:58:00Z 7 [Note] Aborted connection 7 to db: 'a' user: 'a' host: '10.0.0.7'
# log shop/stock/main/current.log 2026-03-01T11:58:30Z 7 [Note] Aborted connection 7 to db: 'b' user: 'b' host: '10.0.0.70'
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: orders, namespace: shop, labels: {app: orders}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: orders}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: orders, namespace: shop}, spec: {selector: {app: orders}, ports: [{port: 3306}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: stock, namespace: shop, labels: {app: stock}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: stock}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: stock, namespace: shop}, spec: {selector: {app: stock}, ports: [{port: 3306}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: shop, labels: {app: web}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: web}]}
  status:
    phase: Running
    podIP: 10.0.0.7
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
    podIP: 10.0.0.8
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
