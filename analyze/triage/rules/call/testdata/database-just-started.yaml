# The database may not have been up when web last tried.
# want critical log-connection-refused: .*PSQLException
# log shop/web/main/current.log fatal: org.postgresql.util.PSQLException: Connection refused
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: db, namespace: shop, labels: {app: db}, creationTimestamp: "2026-03-01T11:58:00Z"}
  spec:
    nodeName: n1
    containers: [{name: main, image: app}]
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses:
    - {name: main, ready: true, state: {running: {}}}
- apiVersion: v1
  kind: Service
  metadata: {name: db, namespace: shop}
  spec: {selector: {app: db}, ports: [{port: 5432}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: shop, labels: {app: web}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec:
    nodeName: n1
    containers: [{name: main, image: app}]
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
