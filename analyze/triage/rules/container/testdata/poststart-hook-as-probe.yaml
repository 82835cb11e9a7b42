# The kubelet kills for a hook, before the probe can have failed.
# want critical crash-loop: container app is killed because its postStart hook \(/bin/setup\) fails
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, uid: u-web, creationTimestamp: '2026-06-01T11:00:00Z'}, spec: {containers: [
      {name: app, image: 'registry.example/team/app:1.0', livenessProbe: {httpGet: {path: /healthz, port: 8080}}, lifecycle: {postStart: {
            exec: {command: [/bin/setup]}}}}], restartPolicy: Always, nodeName: n1}, status: {phase: Running, conditions: [{type: PodScheduled,
        status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'}, {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:50:00Z'}],
    containerStatuses: [{name: app, image: 'registry.example/team/app:1.0', ready: false, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff,
            message: back-off 5m0s restarting failed container=app pod=web_demo(u-web)}}, lastState: {terminated: {exitCode: 143, reason: Error,
            startedAt: '2026-06-01T11:57:59Z', finishedAt: '2026-06-01T11:58:00Z'}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: web.4, namespace: demo, creationTimestamp: '2026-06-01T11:30:00Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web, fieldPath: 'spec.containers{app}'}, type: Warning, reason: FailedPostStartHook,
  message: PostStartHook failed, count: 10, firstTimestamp: '2026-06-01T11:30:00Z', lastTimestamp: '2026-06-01T11:57:59Z', source: {
    component: kubelet}}
- {apiVersion: v1, kind: Event, metadata: {name: web.5, namespace: demo, creationTimestamp: '2026-06-01T11:30:00Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web, fieldPath: 'spec.containers{app}'}, type: Normal, reason: Killing,
  message: FailedPostStartHook, count: 10, firstTimestamp: '2026-06-01T11:30:00Z', lastTimestamp: '2026-06-01T11:57:59Z', source: {
    component: kubelet}}
- {apiVersion: v1, kind: Event, metadata: {name: web.6, namespace: demo, creationTimestamp: '2026-06-01T11:30:00Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web, fieldPath: 'spec.containers{app}'}, type: Warning, reason: BackOff,
  message: Back-off restarting failed container app in pod web_demo(u-web), count: 40, firstTimestamp: '2026-06-01T11:30:00Z', lastTimestamp: '2026-06-01T11:59:40Z',
  source: {component: kubelet}}
