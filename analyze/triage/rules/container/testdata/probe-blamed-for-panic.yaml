# A program panics 8 seconds into a startup allowance of 300.
# want critical crash-loop: container app exits 2: panic: assignment to entry in nil map
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, uid: u-web, creationTimestamp: '2026-06-01T11:00:00Z'}, spec: {containers: [
      {name: app, image: 'registry.example/team/app:1.0', startupProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 5, failureThreshold: 60}}],
    restartPolicy: Always, nodeName: n1}, status: {phase: Running, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'},
      {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:50:00Z'}], containerStatuses: [{name: app, image: 'registry.example/team/app:1.0',
        ready: false, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=app
              pod=web_demo(u-web)}}, lastState: {terminated: {exitCode: 2, reason: Error, startedAt: '2026-06-01T11:57:52Z', finishedAt: '2026-06-01T11:58:00Z',
            message: 'panic: assignment to entry in nil map'}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: web.1, namespace: demo, creationTimestamp: '2026-06-01T11:30:00Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web, fieldPath: 'spec.containers{app}'}, type: Warning, reason: Unhealthy,
  message: 'Startup probe failed: Get "http://10.0.0.5:8080/healthz": dial tcp 10.0.0.5:8080: connect: connection refused', count: 9,
  firstTimestamp: '2026-06-01T11:30:00Z', lastTimestamp: '2026-06-01T11:57:57Z', source: {component: kubelet}}
- {apiVersion: v1, kind: Event, metadata: {name: web.2, namespace: demo, creationTimestamp: '2026-06-01T11:30:00Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web, fieldPath: 'spec.containers{app}'}, type: Warning, reason: BackOff,
  message: Back-off restarting failed container app in pod web_demo(u-web), count: 40, firstTimestamp: '2026-06-01T11:30:00Z', lastTimestamp: '2026-06-01T11:59:40Z',
  source: {component: kubelet}}
