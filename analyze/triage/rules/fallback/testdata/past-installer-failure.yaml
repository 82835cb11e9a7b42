# Revision 5 failed, and 13 is current. That is history.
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
- apiVersion: operator.openshift.io/v1
  kind: Etcd
  metadata: {name: cluster, uid: u-etc-cluster, creationTimestamp: '2026-03-01T12:00:00Z'}
  spec: {managementState: Managed}
  status:
    latestAvailableRevision: 13
    conditions:
    - {type: NodeInstallerDegraded, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z'}
    - {type: StaticPodsAvailable, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}
    nodeStatuses:
    - {nodeName: n1, currentRevision: 13, lastFailedCount: 1, lastFailedReason: InstallerFailed, lastFailedRevision: 5, lastFailedTime: '2026-03-02T10:00:00Z'}
