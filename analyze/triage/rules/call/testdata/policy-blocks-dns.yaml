# A name server has answered typo, so the policy is not why that fails.
# want critical policy-blocks-call: NetworkPolicy db-only keeps Pod web from cluster DNS
# want critical log-name-not-resolved: .*no such host
# log shop/web/main/current.log fatal: dial tcp: lookup example.com on 10.96.0.10:53: read udp 10.244.0.9:40000->10.96.0.10:53: i/o timeout
# log shop/typo/main/current.log fatal: dial tcp: lookup example.con on 10.96.0.10:53: no such host
apiVersion: v1
kind: List
items:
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
  metadata: {name: typo, namespace: shop, labels: {app: typo}, creationTimestamp: "2026-03-01T08:00:00Z"}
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
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: db-only, namespace: shop, uid: db-only}
  spec: {podSelector: {}, policyTypes: [Egress], egress: [{ports: [{port: 5432}]}]}
