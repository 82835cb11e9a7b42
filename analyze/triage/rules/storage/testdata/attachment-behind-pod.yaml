# An attachment that is behind its pod.
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo}, spec: {accessModes: [ReadWriteOnce], volumeName: disk}, status: {phase: Bound}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: va, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {attacher: disk.example.com, nodeName: n1, source: {persistentVolumeName: disk}}, status: {attached: false}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
