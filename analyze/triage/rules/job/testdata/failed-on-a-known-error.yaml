# A signature says why a Job failed.
# want warning job-failed: Job migrate failed: its database refuses the credentials of container main, as user app
# log shop/migrate-a/main/current.log pq: password authentication failed for user "app"
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: migrate, namespace: shop, uid: migrate}, spec: {backoffLimit: 0},
  status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, lastTransitionTime: "2026-03-01T11:59:00Z"}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: migrate-a, namespace: shop, labels: {app: migrate-a}, creationTimestamp: "2026-03-01T08:00:00Z", ownerReferences: [{apiVersion: batch/v1, kind: Job, name: migrate, uid: migrate, controller: true}]}
  spec: {nodeName: n1, containers: [{name: main, image: migrate-a}]}
  status:
    phase: Failed
    conditions: [{type: Ready, status: "False"}]
    containerStatuses: [{name: main, state: {terminated: {exitCode: 1, reason: Error, finishedAt: "2026-03-01T11:59:00Z"}}}]
