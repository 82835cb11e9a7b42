# Nothing shows which of two databases is full.
# want critical log-database-full: 
# log shop/web/main/current.log fatal: java.sql.SQLNonTransientConnectionException: message from server: "Too many connections"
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
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
