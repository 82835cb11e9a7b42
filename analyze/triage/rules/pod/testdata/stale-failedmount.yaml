# The mount has long succeeded, and the pod waits in its init container.
# want critical pod-not-ready: the pod waits for init container wait-for-db
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: demo}, data: {k: eA==}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, uid: u-web, creationTimestamp: '2026-06-01T11:35:00Z'}, spec: {containers: [
      {name: app, image: 'registry.example/team/app:1.0'}], restartPolicy: Always, nodeName: n1, initContainers: [{name: wait-for-db,
        image: 'registry.example/team/app:1.0'}], volumes: [{name: tls, secret: {secretName: tls}}]}, status: {phase: Pending, conditions: [
      {type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:35:00Z'}, {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:50:00Z'}],
    containerStatuses: [{name: app, image: 'registry.example/team/app:1.0', ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}],
    initContainerStatuses: [{name: wait-for-db, image: 'registry.example/team/app:1.0', ready: false, restartCount: 0, state: {running: {
            startedAt: '2026-06-01T11:35:20Z'}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: web.13, namespace: demo, creationTimestamp: '2026-06-01T11:35:01Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web}, type: Warning, reason: FailedMount, message: 'MountVolume.SetUp
    failed for volume "tls" : secret "tls" not found', count: 4, firstTimestamp: '2026-06-01T11:35:01Z', lastTimestamp: '2026-06-01T11:35:08Z',
  source: {component: kubelet}}
- {apiVersion: v1, kind: Event, metadata: {name: web.14, namespace: demo, creationTimestamp: '2026-06-01T11:35:20Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web, fieldPath: 'spec.initContainers{wait-for-db}'}, type: Normal,
  reason: Started, message: Started container wait-for-db, count: 1, firstTimestamp: '2026-06-01T11:35:20Z', lastTimestamp: '2026-06-01T11:35:20Z',
  source: {component: kubelet}}
