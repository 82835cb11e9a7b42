# The pod is ready, and its filesystem has been dead since its claim was deleted.
# file n1/kernel.log Mar 01 11:40:00 n1 kernel: EXT4-fs error (device sdc): __ext4_find_entry:1532: inode #2: comm mysqld: reading directory lblock 0
# file n1/kernel.log Mar 01 11:50:00 n1 kernel: EXT4-fs error (device sdc): __ext4_find_entry:1532: inode #2: comm mysqld: reading directory lblock 0
# file n1/kernel.log Mar 01 11:59:00 n1 kernel: EXT4-fs error (device sdc): __ext4_find_entry:1532: inode #2: comm mysqld: reading directory lblock 0
# want warning node-log: the volume of pod shop/db is failing, on disk sdc of node n1, and its claim was deleted 12h ago.* -> .*PersistentVolumeClaim
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: db, namespace: shop, uid: db}
  spec: {replicas: 1}
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: db-1
    namespace: shop
    uid: db-1
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: db, uid: db, controller: true}]
  spec: {replicas: 1}
  status: {replicas: 1, readyReplicas: 1, availableReplicas: 1}
- apiVersion: v1
  kind: Pod
  metadata:
    name: db
    namespace: shop
    creationTimestamp: '2026-01-01T00:00:00Z'
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: db-1, uid: db-1, controller: true}]
  spec: {nodeName: n1, containers: [{name: mysql, image: app}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: mysql
      ready: true
      restartCount: 0
      state: {running: {startedAt: '2026-01-01T00:00:00Z'}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: shop, deletionTimestamp: '2026-03-01T00:00:00Z', finalizers: [kubernetes.io/pvc-protection]}
  status: {phase: Bound}
