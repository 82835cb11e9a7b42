# One bundle has only drifted. The other lists the resource that it waits for.
# want info resource-degraded: Bundle drifted
# want warning resource-degraded: Bucket data.* -> Bundle
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- apiVersion: fleet.cattle.io/v1alpha1
  kind: Bundle
  metadata: {name: drifted, namespace: fleet}
  status: {conditions: [{type: Ready, status: 'False', message: 'Modified(1) [Cluster fleet/local]; configmap.v1 a/b missing'}]}
- apiVersion: fleet.cattle.io/v1alpha1
  kind: Bundle
  metadata: {name: waiting, namespace: fleet}
  status:
    conditions: [{type: Ready, status: 'False', message: 'NotReady(1) [Cluster fleet/local]; configmap.v1 a/c missing'}]
    summary: {nonReadyResources: [{nonReadyStatus: [{apiVersion: example.test/v1, kind: Bucket, namespace: shop, name: data}]}]}
- apiVersion: example.test/v1
  kind: Bucket
  metadata: {name: data, namespace: shop}
  status: {conditions: [{type: Ready, status: 'False', reason: CreateFailed}]}
