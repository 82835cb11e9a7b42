# Each claim has a volume that was meant for it, and that it can't have for another reason.
# want warning claim-pending: claim size-pvc .*too small: it has a size of 1Gi, and the claim asks for 5Gi
# want warning claim-pending: claim access-pvc .*lacks the access mode ReadWriteOnce, and has only ReadOnlyMany
# want warning claim-pending: claim labels-pvc .*selector disk=ssd: it has the labels disk=hdd
# want warning claim-pending: claim block-pvc .*volume mode Block, and the claim asks for Filesystem
# want warning claim-pending: claim class-pvc .*different StorageClass, "slow", and the claim asks for "class"
# want warning claim-pending: claim bound-pvc .*already bound to claim other/theirs
# want warning claim-pending: claim reserved-pvc .*reserved for claim other/theirs
# want warning claim-pending: claim released-pvc .*Released, and still bound to the deleted claim other/theirs
# want info volume-lost: volume released-pv
# want warning claim-pending: claim both-pvc .*too small.*; it also lacks the access mode
# want critical unschedulable: .*volume local-pv is free, but its node affinity keeps it to kubernetes.io/hostname=gone
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: size}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: Immediate}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: size-pv}, status: {phase: Available},
  spec: {storageClassName: size, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: size-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: size, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: access}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: Immediate}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: access-pv}, status: {phase: Available},
  spec: {storageClassName: access, capacity: {storage: 5Gi}, accessModes: [ReadOnlyMany]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: access-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: access, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: labels}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: Immediate}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: labels-pv, labels: {disk: hdd}}, status: {phase: Available},
  spec: {storageClassName: labels, capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: labels-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: labels, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce], selector: {matchLabels: {disk: ssd}}}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: block}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: Immediate}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: block-pv}, status: {phase: Available},
  spec: {storageClassName: block, capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce], volumeMode: Block}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: block-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: block, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: class}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: Immediate}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: class-pv}, status: {phase: Available},
  spec: {storageClassName: slow, capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: class-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: class, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: bound}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: Immediate}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: bound-pv}, status: {phase: Bound},
  spec: {storageClassName: bound, capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce], claimRef: {namespace: other, name: theirs}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: bound-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: bound, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: reserved}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: Immediate}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: reserved-pv}, status: {phase: Available},
  spec: {storageClassName: reserved, capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce], claimRef: {namespace: other, name: theirs}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: reserved-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: reserved, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: released}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: Immediate}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: released-pv}, status: {phase: Released},
  spec: {storageClassName: released, capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce], claimRef: {namespace: other, name: theirs}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: released-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: released, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: both}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: Immediate}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: both-pv}, status: {phase: Available},
  spec: {storageClassName: both, capacity: {storage: 1Gi}, accessModes: [ReadOnlyMany]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: both-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: both, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: local-pv}, status: {phase: Available},
  spec: {storageClassName: local, capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce], nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [gone]}]}]}}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: local-pvc, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"}, status: {phase: Pending},
  spec: {storageClassName: local, resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteOnce]}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1}}}
- {apiVersion: v1, kind: Pod, metadata: {name: db, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {containers: [{name: db}], volumes: [{name: v, persistentVolumeClaim: {claimName: local-pvc}}]},
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", message: "0/1 nodes are available: 1 node(s) didn't find available persistent volumes to bind."}]}}
