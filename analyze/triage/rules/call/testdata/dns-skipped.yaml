# web and agent ask the node's name servers. What mail looks up is no Service.
# want critical cluster-dns-skipped: Pod web .*dnsPolicy Default
# want critical cluster-dns-skipped: Pod agent .*hostNetwork
# want critical log-name-not-resolved: .*smtp.example.com
# log shop/web/main/current.log fatal: dial tcp: lookup db on 10.1.0.2:53: no such host
# log shop/agent/main/current.log fatal: dial tcp: lookup db on 10.1.0.2:53: no such host
# log shop/mail/main/current.log fatal: dial tcp: lookup smtp.example.com on 10.1.0.2:53: no such host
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
  spec: {nodeName: n1, dnsPolicy: Default, containers: [{name: main, image: web}]}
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
  metadata: {name: agent, namespace: shop, labels: {app: agent}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, hostNetwork: true, dnsPolicy: ClusterFirst, containers: [{name: main, image: agent}]}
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
  spec: {nodeName: n1, dnsPolicy: Default, containers: [{name: main, image: mail}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
