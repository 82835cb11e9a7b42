# The bad revision is still the wanted one, so the image is at fault.
# want warning image-pull: .*db:typo
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop, uid: u-sta-db, creationTimestamp: '2026-03-01T12:00:00Z', generation: 3},
   spec: {replicas: 2, selector: {matchLabels: {app: db}}, updateStrategy: {type: RollingUpdate}, template: {metadata: {labels: {app: db}}, spec: {containers: [
           {name: db, image: 'registry.example/db:typo'}]}}}, status: {observedGeneration: 3, replicas: 2, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1,
     currentRevision: db-good, updateRevision: db-bad}}
- {apiVersion: v1, kind: Pod, metadata: {name: db-0, namespace: shop, uid: u-pod-db-0, creationTimestamp: '2026-03-02T11:00:00Z', labels: {app: db, controller-revision-hash: db-good},
     ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: u-sta-db, controller: true}]}, spec: {containers: [{name: db, image: 'registry.example/db:1'}],
     nodeName: n1}, status: {phase: Running, startTime: '2026-03-02T11:00:00Z', conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}],
     containerStatuses: [{name: db, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T11:00:00Z'}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: db-1, namespace: shop, uid: u-pod-db-1, creationTimestamp: '2026-03-02T11:00:00Z', labels: {app: db, controller-revision-hash: db-bad},
     ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: u-sta-db, controller: true}]}, spec: {containers: [{name: db, image: 'registry.example/db:typo'}],
     nodeName: n1}, status: {phase: Pending, startTime: '2026-03-02T11:00:00Z', conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z'}],
     containerStatuses: [{name: db, ready: false, restartCount: 0, state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image "registry.example/db:typo"'}}}]}}
