# One path is on a claim, and one is not.
# want critical log-permission-denied: .*/data/x, on the mounted volume of claim data:
# want critical log-permission-denied: .*to use /etc/x:
# log shop/db/main/current.log open /data/x: permission denied
# log shop/web/main/current.log open /etc/x: permission denied
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: db, namespace: shop, labels: {app: db}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, volumes: [{name: v, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: db, volumeMounts: [{name: v, mountPath: /data}]}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses: [{name: main, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: shop, labels: {app: web}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, volumes: [{name: v, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: web, volumeMounts: [{name: v, mountPath: /data}]}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses: [{name: main, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}}]
