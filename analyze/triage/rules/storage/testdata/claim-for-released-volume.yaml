# A claim for a released volume.
# want warning claim-pending: .*volume v is Released
# want info volume-lost: volume v is Released
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: d, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {storageClassName: "", volumeName: v, resources: {requests: {storage: 1Gi}}}, status: {phase: Pending}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: v, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {capacity: {storage: 1Gi}, claimRef: {namespace: demo, name: d, uid: old}}, status: {phase: Released}}
