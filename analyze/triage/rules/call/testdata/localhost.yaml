# web was left with a default host. No Service has the port that mail calls.
# want critical call-to-localhost: Pod web calls the wrong host: 127.0.0.1 is its own pod.*Service db has port 5432
# want critical log-connection-refused: .*:25
# log shop/web/main/current.log fatal: dial tcp 127.0.0.1:5432: connect: connection refused
# log shop/mail/main/current.log fatal: dial tcp 127.0.0.1:25: connect: connection refused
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
  metadata: {name: mail, namespace: shop, labels: {app: mail}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: mail}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
