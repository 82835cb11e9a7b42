# A client still calls an API that is to be removed.
# want info api-still-called: the API ingresses.v1beta1.extensions is removed in v1.22.* 50 requests.*app:deployer
apiVersion: apiserver.openshift.io/v1
kind: APIRequestCount
metadata:
  name: ingresses.v1beta1.extensions
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-ingresses.v1beta1.extensions
status:
  removedInRelease: '1.22'
  requestCount: 50
  last24h:
  - requestCount: 50
    byNode:
    - nodeName: n1
      requestCount: 50
      byUser:
      - username: system:serviceaccount:app:deployer
        requestCount: 50
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: clock
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-clock
  namespace: kube-node-lease
spec:
  renewTime: '2026-03-01T12:00:00.000000Z'
