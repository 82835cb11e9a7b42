apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  template:
    metadata: {labels: {app: web}}
    spec:
      initContainers:
      - {name: wait, command: [sh, -c, 'until nc -z db 5432; do sleep 1; done; echo cache is next']}
      containers:
      - name: app
        command: [cache]
        args: [--queue=queue.data:5672, --redis-host, cache, --redis-port, '6380', /etc/db, --image, 'cache:7']
        envFrom: [{configMapRef: {name: env}, prefix: X_}]
        env:
        - {name: NS, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: API, value: 'http://api.$(NS).svc/v1/db'}
        - {name: DSN, value: 'postgres://cache:p%40ss@db-0.db:5433/api'}
        - {name: DB_HOST, value: db}
        - {name: DB_PORT, value: '5432'}
        - {name: BY_IP, value: '10.96.0.9:80'}
        - {name: RANGE, value: 10.96.0.9/12}
        - {name: LINKED, value: '$(CACHE_SERVICE_HOST):1234'}
        - {name: MODE, value: cache}
        - {name: SERVICE_NAME, value: web}
        - {name: GONE_ADDR, value: 'assistant:80'}
        - {name: OUTSIDE, value: 'https://api.example.com'}
        - {name: SELF, value: 'localhost:9000'}
        - {name: NO_PROXY, value: 'api.shop.svc,db.shop.svc'}
        - {name: X_OVERRIDDEN, value: ''}
        - {name: PICKED, valueFrom: {configMapKeyRef: {name: files, key: one}}}
      volumes: [{name: files, configMap: {name: files, items: [{key: app.yaml, path: app.yaml}]}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: env, namespace: shop}
data: {PEERS: 'db-0.db.shop.svc.cluster.local:1000,db-1.db.shop.svc.cluster.local:1000', OVERRIDDEN: 'api:99'}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: files, namespace: shop}
data:
  one: 'dns:///api:9555'
  unmounted: 'api:98'
  app.yaml: |
    # was http://api:97
    cache:
      host: cache
      port: 6379
    db: {name: api}
    mail: smtp://${MAIL_HOST:-queue.data}:${MAIL_PORT:26}
    docs: https://example.com/db
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  template:
    metadata: {labels: {app: api}}
    spec: {containers: [{name: app, env: [{name: LEDGER, value: 'ledger:7000'}, {name: STORE, value: db}]}]}
---
apiVersion: v1
kind: Pod
metadata: {name: web-1-a, namespace: shop, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1}]}
spec: {containers: [{name: app, env: [{name: OLD, value: 'api:96'}]}]}
---
apiVersion: v1
kind: Pod
metadata: {name: api-1-a, namespace: shop, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-1}]}
---
apiVersion: v1
kind: Pod
metadata: {name: bare, namespace: data}
spec: {containers: [{name: app, args: [curl, 'http://api.shop']}]}
---
apiVersion: v1
kind: ServiceList
items:
- {metadata: {name: web, namespace: shop}}
- {metadata: {name: api, namespace: shop}, spec: {clusterIP: 10.96.0.9, selector: {app: api}}}
- {metadata: {name: db, namespace: shop}, spec: {clusterIP: None}}
- {metadata: {name: cache, namespace: shop}}
- {metadata: {name: ledger, namespace: shop}}
- {metadata: {name: mail, namespace: shop}, spec: {clusterIP: 10.96.0.25}}
- {metadata: {name: queue, namespace: data}}
- {metadata: {name: kube-dns, namespace: kube-system}, spec: {clusterIP: 10.96.0.10}}
