# A crash does not explain a deletion.
# want warning deletion-stuck: .*pvc-protection
# want critical crash-loop
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo, deletionTimestamp: "2026-01-01T11:00:00Z", finalizers: [kubernetes.io/pvc-protection]},
  spec: {accessModes: [ReadWriteOnce]}, status: {phase: Bound}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
