# Ready clients are turned away by one of two databases, and are named like one.
# want warning database-full: a database, probably that of Pod shopdb, is at its limit
# log shop/shop-web/main/current.log 2026-03-01T11:55:00Z ERROR Error 1040: Too many connections
# log shop/shop-web/main/current.log 2026-03-01T11:56:00Z ERROR Error 1040: Too many connections
# log shop/shop-web/main/current.log 2026-03-01T11:57:00Z ERROR Error 1040: Too many connections
# log shop/shop-web/main/current.log 2026-03-01T11:58:00Z ERROR Error 1040: Too many connections
# log shop/shop-web/main/current.log 2026-03-01T11:59:00Z ERROR Error 1040: Too many connections
# log shop/shop-mail/main/current.log 2026-03-01T11:55:00Z ERROR Error 1040: Too many connections
# log shop/shop-mail/main/current.log 2026-03-01T11:56:00Z ERROR Error 1040: Too many connections
# log shop/shop-mail/main/current.log 2026-03-01T11:57:00Z ERROR Error 1040: Too many connections
# log shop/shop-mail/main/current.log 2026-03-01T11:58:00Z ERROR Error 1040: Too many connections
# log shop/shop-mail/main/current.log 2026-03-01T11:59:00Z ERROR Error 1040: Too many connections
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: shopdb, namespace: shop, labels: {app: shopdb}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: shopdb}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: shopdb, namespace: shop}, spec: {selector: {app: shopdb}, ports: [{port: 3306}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: wikidb, namespace: shop, labels: {app: wikidb}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: wikidb}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: wikidb, namespace: shop}, spec: {selector: {app: wikidb}, ports: [{port: 3306}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: shop-web, namespace: shop, labels: {app: shop-web}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: shop-web}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: shop-mail, namespace: shop, labels: {app: shop-mail}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: shop-mail}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
