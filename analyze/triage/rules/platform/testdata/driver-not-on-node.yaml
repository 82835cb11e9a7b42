# A driver runs on n1 and not on n2.
# want critical storage-driver-down: the storage driver nfs.csi.k8s.io is not running on node n2, so 2 pods
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: csi-nfs-node-a, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z", ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: csi-nfs-node, controller: true}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: db, namespace: shop, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n2, containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: db.1, namespace: shop}, type: Warning, reason: FailedMount, lastTimestamp: "2026-01-01T11:59:30Z",
  involvedObject: {apiVersion: v1, kind: Pod, name: db, namespace: shop},
  message: 'MountVolume.MountDevice failed for volume "pv-shop" : kubernetes.io/csi: attacher.MountDevice failed to create newCsiDriverClient: driver name nfs.csi.k8s.io not found in the list of registered CSI drivers'}
- {apiVersion: v1, kind: Pod, metadata: {name: db, namespace: mail, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n2, containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: db.1, namespace: mail}, type: Warning, reason: FailedMount, lastTimestamp: "2026-01-01T11:59:30Z",
  involvedObject: {apiVersion: v1, kind: Pod, name: db, namespace: mail},
  message: 'MountVolume.MountDevice failed for volume "pv-mail" : kubernetes.io/csi: attacher.MountDevice failed to create newCsiDriverClient: driver name nfs.csi.k8s.io not found in the list of registered CSI drivers'}
