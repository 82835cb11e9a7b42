# A volume that is too small.
# want warning claim-pending: .*size of 1Gi, and the claim asks for 5Gi
apiVersion: v1
kind: List
items:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo},
  spec: {accessModes: [ReadWriteOnce], storageClassName: local, resources: {requests: {storage: 5Gi}}}, status: {phase: Pending}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: small}, spec: {storageClassName: local, capacity: {storage: 1Gi}}, status: {phase: Available}}
