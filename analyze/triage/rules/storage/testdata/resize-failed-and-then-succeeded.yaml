# The claim has its new size, and the warning is left from before.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: db, uid: u-per-data, creationTimestamp: '2026-02-21T12:00:00Z'}, spec: {
     volumeName: pv1, accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Ti}}}, status: {phase: Bound, capacity: {storage: 20Ti}}}
- {apiVersion: v1, kind: Event, metadata: {name: data.1, namespace: db}, involvedObject: {apiVersion: v1, kind: PersistentVolumeClaim, name: data, namespace: db,
     uid: u-per-data}, type: Warning, reason: VolumeResizeFailed, message: 'resize volume "pv1" by resizer "disk.csi.example" failed: rpc error: code = OutOfRange
     desc = size is too large', count: 30, firstTimestamp: '2026-03-02T11:29:40Z', lastTimestamp: '2026-03-02T11:59:40Z', source: {component: external-resizer
       disk.csi.example}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: pg, namespace: db, uid: u-dep-pg, creationTimestamp: '2026-03-02T11:00:00Z'}, spec: {replicas: 1,
     selector: {matchLabels: {app: pg}}, template: {metadata: {labels: {app: pg}}, spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],
         containers: [{name: pg, image: 'registry.example/pg:1'}]}}}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: pg-5d9c, namespace: db, uid: u-rep-pg-5d9c, creationTimestamp: '2026-03-02T11:00:00Z', ownerReferences: [
       {apiVersion: apps/v1, kind: Deployment, name: pg, uid: u-dep-pg, controller: true}]}, spec: {replicas: 1, selector: {matchLabels: {app: pg}}, template: {
       metadata: {labels: {app: pg}}, spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}], containers: [{name: pg, image: 'registry.example/pg:1'}]}}},
   status: {replicas: 1, readyReplicas: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: pg-5d9c-a, namespace: db, uid: u-pod-pg-5d9c-a, creationTimestamp: '2026-03-02T11:00:00Z', labels: {app: pg},
     ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: pg-5d9c, uid: u-rep-pg-5d9c, controller: true}]}, spec: {volumes: [{name: v, persistentVolumeClaim: {
           claimName: data}}], containers: [{name: pg, image: 'registry.example/pg:1'}], nodeName: n1}, status: {phase: Running, startTime: '2026-03-02T11:00:00Z',
     conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}], containerStatuses: [{name: pg, ready: true, started: true,
         restartCount: 0, state: {running: {startedAt: '2026-03-02T11:00:00Z'}}}]}}
