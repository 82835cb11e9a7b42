# The newest probe failure is the other container's.
# want critical probe-fails: container app .*statuscode: 500 ->
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, uid: u-web, creationTimestamp: '2026-06-01T11:00:00Z'}, spec: {containers: [
      {name: app, image: 'registry.example/team/app:1.0', readinessProbe: {httpGet: {path: /healthz, port: 8080}}}, {name: proxy, image: 'registry.example/team/app:1.0',
        readinessProbe: {httpGet: {path: /healthz, port: 15021}}}], restartPolicy: Always, nodeName: n1}, status: {phase: Running, conditions: [
      {type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'}, {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:50:00Z'}],
    containerStatuses: [{name: app, image: 'registry.example/team/app:1.0', ready: false, restartCount: 0, state: {running: {startedAt: '2026-06-01T11:10:00Z'}},
        started: true}, {name: proxy, image: 'registry.example/team/app:1.0', ready: true, restartCount: 0, state: {running: {startedAt: '2026-06-01T11:10:00Z'}},
        started: true}]}}
- {apiVersion: v1, kind: Event, metadata: {name: web.7, namespace: demo, creationTimestamp: '2026-06-01T11:30:00Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web, fieldPath: 'spec.containers{app}'}, type: Warning, reason: Unhealthy,
  message: 'Readiness probe failed: HTTP probe failed with statuscode: 500', count: 300, firstTimestamp: '2026-06-01T11:30:00Z', lastTimestamp: '2026-06-01T11:59:52Z',
  source: {component: kubelet}}
- {apiVersion: v1, kind: Event, metadata: {name: web.8, namespace: demo, creationTimestamp: '2026-06-01T11:59:57Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web, fieldPath: 'spec.containers{proxy}'}, type: Warning, reason: Unhealthy,
  message: 'Readiness probe failed: Get "http://10.0.0.5:15021/healthz": context deadline exceeded (Client.Timeout exceeded while awaiting
    headers)', count: 1, firstTimestamp: '2026-06-01T11:59:57Z', lastTimestamp: '2026-06-01T11:59:57Z', source: {component: kubelet}}
