# A volume left attached to a dead node.
# want critical node-not-ready: .*volume disk is still attached
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: "True"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {conditions: [{type: Ready, status: Unknown}]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo}, spec: {accessModes: [ReadWriteOnce], volumeName: disk}, status: {phase: Bound}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: va, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {attacher: disk.example.com, nodeName: n2, source: {persistentVolumeName: disk}}, status: {attached: true}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}}
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
