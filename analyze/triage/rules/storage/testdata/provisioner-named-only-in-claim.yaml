# A provisioner that is named only in the claim.
# want warning claim-pending: .*provisioner disk.example.com
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo, annotations: {volume.kubernetes.io/storage-provisioner: disk.example.com}},
  spec: {accessModes: [ReadWriteOnce], storageClassName: cloud}, status: {phase: Pending}}
