# The driver to which an in-tree class is migrated is not installed.
# want critical storage-driver-down: the CSI driver ebs.csi.aws.com is not installed, so 2 claims wait.*Deployment.*Deployment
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
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: gp2, uid: u-sto-gp2, creationTimestamp: '2026-03-01T12:00:00Z'}
  provisioner: kubernetes.io/aws-ebs
  volumeBindingMode: WaitForFirstConsumer
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata: {name: efs.csi.aws.com, uid: u-csi-efs.csi.aws.com, creationTimestamp: '2026-03-01T12:00:00Z'}
  spec: {}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: costs
    namespace: ops
    uid: u-per-costs
    creationTimestamp: '2026-03-02T11:00:00Z'
    annotations: {volume.kubernetes.io/storage-provisioner: ebs.csi.aws.com, volume.kubernetes.io/selected-node: n1}
  spec:
    storageClassName: gp2
    accessModes: [ReadWriteOnce]
    resources:
      requests: {storage: 1Gi}
  status: {phase: Pending}
- apiVersion: v1
  kind: Event
  metadata: {name: costs.1, namespace: ops}
  involvedObject: {apiVersion: v1, kind: PersistentVolumeClaim, name: costs, namespace: ops, uid: u-per-costs}
  type: Normal
  reason: ExternalProvisioning
  message: Waiting for a volume to be created either by the external provisioner 'ebs.csi.aws.com' or manually by the system administrator. If volume creation is delayed, please verify that the provisioner
    is running and correctly registered.
  count: 30
  firstTimestamp: '2026-03-02T11:29:40Z'
  lastTimestamp: '2026-03-02T11:59:40Z'
  source: {component: persistentvolume-controller}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: costs, namespace: ops, uid: u-dep-costs, creationTimestamp: '2026-03-02T11:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: costs}
    template:
      metadata:
        labels: {app: costs}
      spec:
        volumes:
        - name: v
          persistentVolumeClaim: {claimName: costs}
        containers:
        - {name: costs, image: 'registry.example/costs:1'}
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: costs-5d9c
    namespace: ops
    uid: u-rep-costs-5d9c
    creationTimestamp: '2026-03-02T11:00:00Z'
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: costs, uid: u-dep-costs, controller: true}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: costs}
    template:
      metadata:
        labels: {app: costs}
      spec:
        volumes:
        - name: v
          persistentVolumeClaim: {claimName: costs}
        containers:
        - {name: costs, image: 'registry.example/costs:1'}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata:
    name: costs-5d9c-a
    namespace: ops
    uid: u-pod-costs-5d9c-a
    creationTimestamp: '2026-03-02T11:00:00Z'
    labels: {app: costs}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: costs-5d9c, uid: u-rep-costs-5d9c, controller: true}
  spec:
    volumes:
    - name: v
      persistentVolumeClaim: {claimName: costs}
    containers:
    - {name: costs, image: 'registry.example/costs:1'}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z', reason: SchedulerError, message: 'running PreBind plugin "VolumeBinding": binding volumes: context deadline exceeded'}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: metrics
    namespace: ops
    uid: u-per-metrics
    creationTimestamp: '2026-03-02T11:00:00Z'
    annotations: {volume.kubernetes.io/storage-provisioner: ebs.csi.aws.com, volume.kubernetes.io/selected-node: n1}
  spec:
    storageClassName: gp2
    accessModes: [ReadWriteOnce]
    resources:
      requests: {storage: 1Gi}
  status: {phase: Pending}
- apiVersion: v1
  kind: Event
  metadata: {name: metrics.1, namespace: ops}
  involvedObject: {apiVersion: v1, kind: PersistentVolumeClaim, name: metrics, namespace: ops, uid: u-per-metrics}
  type: Normal
  reason: ExternalProvisioning
  message: Waiting for a volume to be created either by the external provisioner 'ebs.csi.aws.com' or manually by the system administrator. If volume creation is delayed, please verify that the provisioner
    is running and correctly registered.
  count: 30
  firstTimestamp: '2026-03-02T11:29:40Z'
  lastTimestamp: '2026-03-02T11:59:40Z'
  source: {component: persistentvolume-controller}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: metrics, namespace: ops, uid: u-dep-metrics, creationTimestamp: '2026-03-02T11:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: metrics}
    template:
      metadata:
        labels: {app: metrics}
      spec:
        volumes:
        - name: v
          persistentVolumeClaim: {claimName: metrics}
        containers:
        - {name: metrics, image: 'registry.example/metrics:1'}
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: metrics-5d9c
    namespace: ops
    uid: u-rep-metrics-5d9c
    creationTimestamp: '2026-03-02T11:00:00Z'
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: metrics, uid: u-dep-metrics, controller: true}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: metrics}
    template:
      metadata:
        labels: {app: metrics}
      spec:
        volumes:
        - name: v
          persistentVolumeClaim: {claimName: metrics}
        containers:
        - {name: metrics, image: 'registry.example/metrics:1'}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata:
    name: metrics-5d9c-a
    namespace: ops
    uid: u-pod-metrics-5d9c-a
    creationTimestamp: '2026-03-02T11:00:00Z'
    labels: {app: metrics}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: metrics-5d9c, uid: u-rep-metrics-5d9c, controller: true}
  spec:
    volumes:
    - name: v
      persistentVolumeClaim: {claimName: metrics}
    containers:
    - {name: metrics, image: 'registry.example/metrics:1'}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z', reason: SchedulerError, message: 'running PreBind plugin "VolumeBinding": binding volumes: context deadline exceeded'}
