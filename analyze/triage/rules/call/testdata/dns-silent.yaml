# Two ready workloads get no answer for a Service that exists. A third is answered.
# want warning cluster-dns-silent: cluster DNS does not answer 2 workloads \(mail, web\)
# want info log-name-not-resolved: 
# log shop/web/main/current.log 2026-03-01T11:55:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: server misbehaving
# log shop/web/main/current.log 2026-03-01T11:56:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: server misbehaving
# log shop/web/main/current.log 2026-03-01T11:57:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: server misbehaving
# log shop/web/main/current.log 2026-03-01T11:58:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: server misbehaving
# log shop/web/main/current.log 2026-03-01T11:59:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: server misbehaving
# log shop/mail/main/current.log 2026-03-01T11:55:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: read udp 10.0.0.4:4711->10.96.0.10:53: i/o timeout
# log shop/mail/main/current.log 2026-03-01T11:56:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: read udp 10.0.0.4:4711->10.96.0.10:53: i/o timeout
# log shop/mail/main/current.log 2026-03-01T11:57:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: read udp 10.0.0.4:4711->10.96.0.10:53: i/o timeout
# log shop/mail/main/current.log 2026-03-01T11:58:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: read udp 10.0.0.4:4711->10.96.0.10:53: i/o timeout
# log shop/mail/main/current.log 2026-03-01T11:59:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: read udp 10.0.0.4:4711->10.96.0.10:53: i/o timeout
# log shop/shop/main/current.log 2026-03-01T11:55:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: no such host
# log shop/shop/main/current.log 2026-03-01T11:56:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: no such host
# log shop/shop/main/current.log 2026-03-01T11:57:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: no such host
# log shop/shop/main/current.log 2026-03-01T11:58:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: no such host
# log shop/shop/main/current.log 2026-03-01T11:59:00Z ERROR dial tcp: lookup db on 10.96.0.10:53: no such host
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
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
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: mail, namespace: shop, labels: {app: mail}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: mail}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: shop, namespace: shop, labels: {app: shop}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: shop}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
