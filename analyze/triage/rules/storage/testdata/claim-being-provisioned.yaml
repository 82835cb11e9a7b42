# A claim that is being provisioned.
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: "True"}]}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: cloud}, provisioner: disk.example.com}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo, creationTimestamp: "2026-01-01T11:59:55Z"},
  spec: {accessModes: [ReadWriteOnce], storageClassName: cloud}, status: {phase: Pending}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, namespace: demo}, spec: {replicas: 1}, status: {replicas: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-1, namespace: demo, creationTimestamp: "2026-01-01T11:59:55Z", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web}]},
  spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False"}]}}
