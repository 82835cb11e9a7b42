# web floods its log for a Service that it is set to call. No setting names the one of mail, and idle does not call its own.
# want warning call-host-missing: Pod web calls cart:7070 \(env CART\), but there is no Service cart
# want info log-name-not-resolved: .*relay
# log shop/web/main/current.log 2026-03-01T11:59:30Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:31Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:32Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:33Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:34Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:35Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:36Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:37Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:38Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:39Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:40Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:41Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:42Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:43Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:44Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:45Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:46Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:47Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:48Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/web/main/current.log 2026-03-01T11:59:49Z ERROR dial tcp: lookup cart on 10.96.0.10:53: no such host
# log shop/mail/main/current.log 2026-03-01T11:55:00Z ERROR dial tcp: lookup relay on 10.96.0.10:53: no such host
# log shop/mail/main/current.log 2026-03-01T11:56:00Z ERROR dial tcp: lookup relay on 10.96.0.10:53: no such host
# log shop/mail/main/current.log 2026-03-01T11:57:00Z ERROR dial tcp: lookup relay on 10.96.0.10:53: no such host
# log shop/mail/main/current.log 2026-03-01T11:58:00Z ERROR dial tcp: lookup relay on 10.96.0.10:53: no such host
# log shop/mail/main/current.log 2026-03-01T11:59:00Z ERROR dial tcp: lookup relay on 10.96.0.10:53: no such host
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
  spec: {nodeName: n1, containers: [{name: main, image: web, env: [{name: CART, value: "cart:7070"}]}]}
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
  metadata: {name: idle, namespace: shop, labels: {app: idle}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: idle, env: [{name: HELP, value: "assistant:80"}]}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
