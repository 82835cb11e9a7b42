# The limit in the spec was never applied.
# want critical oom-killed: .*memory limit of 256Mi .*resize is Infeasible
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, uid: u-web, creationTimestamp: '2026-06-01T11:00:00Z'}, spec: {containers: [
      {name: app, image: 'registry.example/team/app:1.0', resources: {limits: {memory: 32Gi}, requests: {memory: 32Gi}}}], restartPolicy: Always,
    nodeName: n1}, status: {phase: Running, conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:58:00Z'},
      {type: PodResizePending, status: 'True', reason: Infeasible, message: 'Node didn''t have enough capacity: memory, requested: 34359738368,
          capacity: 17179869184', lastTransitionTime: '2026-06-01T11:30:00Z'}], containerStatuses: [{name: app, image: 'registry.example/team/app:1.0',
        ready: false, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=app
              pod=web_demo(u-web)}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: '2026-06-01T11:57:30Z', finishedAt: '2026-06-01T11:58:00Z'}},
        allocatedResources: {memory: 256Mi}, resources: {limits: {memory: 256Mi}, requests: {memory: 256Mi}}}]}}
