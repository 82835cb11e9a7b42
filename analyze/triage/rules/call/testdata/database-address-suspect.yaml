# The address of web is out of sight. That of shown is right, and other does not say what refused it.
# want critical database-address-suspect: Pod web probably has the wrong host or port for its PostgreSQL database
# want critical log-connection-refused: .*PSQLException
# want critical log-connection-refused: .*upload
# log shop/web/main/current.log fatal: org.postgresql.util.PSQLException: Connection refused
# log shop/shown/main/current.log fatal: org.postgresql.util.PSQLException: Connection refused
# log shop/other/main/current.log fatal: upload: connection refused
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: db, namespace: shop, labels: {app: db}, creationTimestamp: "2026-03-01T08:00:00Z"}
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
- apiVersion: v1
  kind: Pod
  metadata: {name: shown, namespace: shop, labels: {app: shown}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec:
    nodeName: n1
    containers: [{name: main, image: app, env: [{name: DB, value: "db:5432"}]}]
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
  metadata: {name: other, namespace: shop, labels: {app: other}, creationTimestamp: "2026-03-01T08:00:00Z"}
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
