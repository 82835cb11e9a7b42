# A volume whose driver attaches nothing can be mounted on two nodes.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2, uid: u-n2, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n2}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo}, spec: {accessModes: [ReadWriteOnce], volumeName: pv1,
    resources: {requests: {storage: 1Gi}}}, status: {phase: Bound}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv1}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, claimRef: {
      namespace: demo, name: data}, csi: {driver: files.csi.example, volumeHandle: v1}}, status: {phase: Bound}}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: files.csi.example}, spec: {attachRequired: false}}
- {apiVersion: v1, kind: Pod, metadata: {name: old, namespace: demo, uid: u-old, creationTimestamp: '2026-06-01T11:00:00Z'}, spec: {containers: [
      {name: app, image: 'registry.example/team/app:1.0'}], restartPolicy: Always, nodeName: n1, volumes: [{name: d, persistentVolumeClaim: {
          claimName: data}}]}, status: {phase: Running, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'},
      {type: Ready, status: 'True', lastTransitionTime: '2026-06-01T11:50:00Z'}], containerStatuses: [{name: app, image: 'registry.example/team/app:1.0',
        ready: true, restartCount: 0, state: {running: {startedAt: '2026-06-01T11:10:00Z'}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: new, namespace: demo, uid: u-new, creationTimestamp: '2026-06-01T11:59:55Z'}, spec: {containers: [
      {name: app, image: 'registry.example/team/app:1.0'}], restartPolicy: Always, nodeName: n2, volumes: [{name: d, persistentVolumeClaim: {
          claimName: data}}]}, status: {phase: Pending, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:59:55Z'},
      {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:59:55Z'}], containerStatuses: [{name: app, image: 'registry.example/team/app:1.0',
        ready: false, restartCount: 0, state: {waiting: {reason: ContainerCreating}}}]}}
