# Only the collector tells of the release, so there is no record to observe.
# want critical image-pull.*; Helm release web failed at revision 2
# file helm/app.json [{"releaseName":"web","namespace":"app","releaseHistory":[{"revision":2,"status":"failed","date":"2026-03-01 11:00:00 +0000 UTC"}]}]
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: clock, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: web
    namespace: app
    uid: web
    labels: {app.kubernetes.io/managed-by: Helm}
    annotations: {meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: app}
  spec: {replicas: 1}
  status: {replicas: 1}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-0
    namespace: app
    creationTimestamp: '2026-03-01T11:00:00Z'
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, uid: web, controller: true}]
  spec: {nodeName: n1, containers: [{name: web, image: 'registry.example/web:2'}]}
  status:
    phase: Pending
    containerStatuses:
    - {name: web, state: {waiting: {reason: ErrImagePull, message: 'registry.example/web:2: not found'}}}
