# A release has been pending for two days, while its pods run on.
# want warning helm-release-stuck: Helm release web has been stuck in pending-upgrade for 2d, at revision 7, so Helm refuses
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: n1
    uid: u-nod-n1
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels: {kubernetes.io/hostname: n1}
  spec: {}
  status:
    allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}
- apiVersion: v1
  kind: Secret
  metadata:
    name: sh.helm.release.v1.web.v6
    namespace: shop
    uid: u-sec-sh.helm.release.v1.web.v6
    creationTimestamp: '2026-02-21T12:00:00Z'
    labels: {owner: helm, name: web, status: deployed, version: '6'}
  type: helm.sh/release.v1
  data: {release: eA==}
- apiVersion: v1
  kind: Secret
  metadata:
    name: sh.helm.release.v1.web.v7
    namespace: shop
    uid: u-sec-sh.helm.release.v1.web.v7
    creationTimestamp: '2026-02-28T12:00:00Z'
    labels: {owner: helm, name: web, status: pending-upgrade, version: '7'}
  type: helm.sh/release.v1
  data: {release: eA==}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, uid: u-dep-web, creationTimestamp: '2026-03-02T11:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - {name: web, image: 'registry.example/web:1'}
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-5d9c
    namespace: shop
    uid: u-rep-web-5d9c
    creationTimestamp: '2026-03-02T11:00:00Z'
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: web, uid: u-dep-web, controller: true}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - {name: web, image: 'registry.example/web:1'}
  status: {replicas: 1, readyReplicas: 1}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-5d9c-a
    namespace: shop
    uid: u-pod-web-5d9c-a
    creationTimestamp: '2026-03-02T11:00:00Z'
    labels: {app: web}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-5d9c, uid: u-rep-web-5d9c, controller: true}
  spec:
    containers:
    - {name: web, image: 'registry.example/web:1'}
    nodeName: n1
  status:
    phase: Running
    startTime: '2026-03-02T11:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}
    containerStatuses:
    - name: web
      ready: true
      started: true
      restartCount: 0
      state:
        running: {startedAt: '2026-03-02T11:00:00Z'}
