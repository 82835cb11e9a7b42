# want PersistentVolumeClaim/waiting hasClass StorageClass/fast
# want PersistentVolumeClaim/waiting uses VolumeSnapshot/monday
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: waiting, namespace: demo},
 spec: {storageClassName: fast, dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}}}
---
# want PersistentVolumeClaim/bound boundTo PersistentVolume/v
# want PersistentVolumeClaim/bound hasClass StorageClass/manual optional
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: bound, namespace: demo, uid: c}, spec: {storageClassName: manual, volumeName: v}}
---
# want PersistentVolumeClaim/bound boundTo PersistentVolume/v optional
# want PersistentVolume/v uses CSIDriver/disk optional
{apiVersion: v1, kind: PersistentVolume, metadata: {name: v}, spec: {claimRef: {name: bound, namespace: demo, uid: c}, csi: {driver: disk}}}
---
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk}}
---
# want StorageClass/fast uses CSIDriver/disk
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: disk}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner}
---
# want VolumeAttachment/a uses PersistentVolume/v
# want VolumeAttachment/a attachesTo Node/n1
{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: a}, spec: {nodeName: n1, source: {persistentVolumeName: v}}}
---
# want RoleBinding/b grants ClusterRole/view
# want RoleBinding/b grantsTo ServiceAccount/robot loose
# want RoleBinding/b grantsTo User/ada loose
# want RoleBinding/b grantsTo Group/ops loose
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b, namespace: demo}, roleRef: {kind: ClusterRole, name: view},
 subjects: [{kind: ServiceAccount, name: robot}, {kind: User, name: ada, apiGroup: rbac.authorization.k8s.io}, {kind: Group, name: ops}]}
