# The cluster operator sums up its working notes and its namespace as well. A router that calls itself
# degraded still speaks for itself.
# want info resource-degraded: Etcd cluster
# want info warning-events: Deployment etcd-operator
# want warning resource-degraded: IngressController second
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata: {name: etcd}
  status:
    conditions: [{type: Available, status: 'True'}, {type: Degraded, status: 'False'}]
    relatedObjects: [{group: '', resource: namespaces, name: operators}]
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster}
  status: {conditions: [{type: DefragControllerDegraded, status: 'True', reason: Error}]}
- apiVersion: operator.openshift.io/v1
  kind: IngressController
  metadata: {name: second, namespace: operators}
  status: {conditions: [{type: Degraded, status: 'True', reason: DegradedConditions}]}
- {apiVersion: v1, kind: Event, metadata: {name: e, namespace: operators}, type: Warning, reason: FastControllerResync, message: 'resync interval is set to 0s',
  involvedObject: {apiVersion: apps/v1, kind: Deployment, name: etcd-operator, namespace: operators}, firstTimestamp: '2026-03-01T11:59:00Z', lastTimestamp: '2026-03-01T11:59:00Z'}
