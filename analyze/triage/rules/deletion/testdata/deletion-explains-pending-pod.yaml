# A deletion explains a pending pod.
# want critical deletion-stuck: .*pvc-protection
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: "True"}]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo, deletionTimestamp: "2026-01-01T11:00:00Z", finalizers: [kubernetes.io/pvc-protection]},
  spec: {accessModes: [ReadWriteOnce]}, status: {phase: Bound}}
- {apiVersion: v1, kind: Pod, metadata: {name: old, namespace: demo},
  spec: {nodeName: n1, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: new, namespace: demo},
  spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False"}]}}
