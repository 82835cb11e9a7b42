apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
provisioner: example.com/disk
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: slow}, provisioner: example.com/tape}
---
{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: gold}, driverName: disk.example.com, parameters: {iops: "9000"}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: bound}
spec:
  capacity: {storage: 1536Mi}
  accessModes: [ReadWriteMany, ReadOnlyMany, ReadWriteOnce]
  storageClassName: fast
  volumeAttributesClassName: gold
  claimRef: {namespace: shop, name: data}
  csi: {driver: disk.example.com, volumeHandle: h}
status: {phase: Failed, reason: Broken}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: leaving, annotations: {delete: "true", volume.beta.kubernetes.io/storage-class: old}}
spec: {capacity: {storage: 1G}, accessModes: [ReadWriteOncePod], volumeMode: Block, csi: {driver: disk.example.com, volumeHandle: h}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: shop}
spec: {accessModes: [ReadWriteOnce], volumeName: bound, volumeAttributesClassName: gold, resources: {requests: {storage: 1Gi}}}
status: {phase: Bound, accessModes: [ReadOnlyMany, ReadWriteOnce], capacity: {storage: 1536Mi}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: promised, namespace: shop}
spec: {accessModes: [ReadWriteOnce], volumeName: later, storageClassName: "", volumeAttributesClassName: "", resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: leaving, namespace: shop, annotations: {delete: "true", volume.beta.kubernetes.io/storage-class: old}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: csi-1}
spec: {attacher: disk.example.com, nodeName: worker-2, source: {persistentVolumeName: bound}}
status: {attached: true}
---
{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: worker-2}, spec: {drivers: [{name: disk.example.com, nodeID: n2}]}}
---
{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: new}, spec: {}}
---
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: plain.example.com}, spec: {}}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec:
  attachRequired: false
  podInfoOnMount: true
  storageCapacity: true
  requiresRepublish: true
  tokenRequests: [{audience: vault}, {audience: ""}]
  volumeLifecycleModes: [Persistent, Ephemeral]
---
{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: east, namespace: shop}, storageClassName: fast, capacity: 1Ti}
---
{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: local}
spec: {nodeName: worker-2, driver: gpu.example.com, pool: {name: main, generation: 1, resourceSliceCount: 1}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: shared}
spec: {allNodes: true, driver: net.example.com, pool: {name: wide, generation: 1, resourceSliceCount: 1}}
---
${define "claim"}{devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}${end}
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpu, namespace: shop}, spec: {spec: ${template "claim"}}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: pending, namespace: shop}, spec: ${template "claim"}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: deleted, namespace: shop, annotations: {delete: "true"}}, spec: ${template "claim"}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: reserved, namespace: shop, annotations: {delete: "true"}}
spec: ${template "claim"}
status:
  allocation: {devices: {results: [{request: gpu, driver: gpu.example.com, pool: main, device: gpu-0}]}}
  reservedFor: [{resource: pods, name: web, uid: u1}]
