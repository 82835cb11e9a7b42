# The garbage collector lists whatever is served.
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- apiVersion: apiserver.openshift.io/v1
  kind: APIRequestCount
  metadata: {name: ingresses.v1beta1.extensions}
  status:
    removedInRelease: '1.22'
    requestCount: 50
    last24h:
    - byNode: [{byUser: [{username: 'system:kube-controller-manager', requestCount: 30}]}]
    - byNode: [{byUser: [{username: 'system:serviceaccount:kube-system:generic-garbage-collector', requestCount: 20}]}]
