# Clients that a policy cuts off give up by their own timeouts.
# want critical policy-blocks-call: NetworkPolicy deny keeps Pod \w+ from .*api:80
# log shop/web/main/current.log Get "http://api:80/v1": context deadline exceeded (Client.Timeout exceeded while awaiting headers)
# log shop/cron/main/current.log curl: (28) Failed to connect to api port 80 after 5001 ms: Timeout was reached
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: api, namespace: shop, labels: {app: api}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: api}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: main, ready: true, state: {running: {}}}]
- {apiVersion: v1, kind: Service, metadata: {name: api, namespace: shop}, spec: {selector: {app: api}, ports: [{port: 80}]}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny, namespace: shop, uid: deny},
  spec: {podSelector: {matchLabels: {app: api}}, policyTypes: [Ingress]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: shop, labels: {app: web}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: web, env: [{name: API, value: "http://api:80"}]}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses: [{name: main, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: cron, namespace: shop, labels: {app: cron}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: cron, env: [{name: API, value: "http://api:80"}]}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses: [{name: main, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}}]
