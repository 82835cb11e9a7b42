# One driver crashes. The claims of another, of which no pod shows, wait in two namespaces.
# want critical crash-loop: .*storage driver ebs.csi.aws.com does not answer, so claim a waits
# want warning storage-driver-down: the storage driver rancher.io/local-path does not answer, so 2 claims
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: ebs-csi-controller, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: ebs-csi-node-a, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z", ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: ebs-csi-node, controller: true}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a, namespace: shop, creationTimestamp: "2026-01-01T01:00:00Z",
    annotations: {volume.kubernetes.io/storage-provisioner: ebs.csi.aws.com}},
  spec: {accessModes: [ReadWriteOnce], storageClassName: disk}, status: {phase: Pending}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: b, namespace: shop, creationTimestamp: "2026-01-01T01:00:00Z",
    annotations: {volume.kubernetes.io/storage-provisioner: rancher.io/local-path}},
  spec: {accessModes: [ReadWriteOnce], storageClassName: disk}, status: {phase: Pending}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c, namespace: mail, creationTimestamp: "2026-01-01T01:00:00Z",
    annotations: {volume.kubernetes.io/storage-provisioner: rancher.io/local-path}},
  spec: {accessModes: [ReadWriteOnce], storageClassName: disk}, status: {phase: Pending}}
