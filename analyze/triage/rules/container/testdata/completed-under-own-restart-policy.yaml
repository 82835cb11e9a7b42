# A container has completed, and its own restart policy leaves it so.
# want info pod-not-ready: container once has completed and is not started again
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
   spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
         lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, uid: u-web, creationTimestamp: '2026-06-01T11:00:00Z'}, spec: {containers: [
       {name: app, image: 'registry.example/team/app:1.0'}, {name: once, image: 'registry.example/team/app:1.0', restartPolicy: OnFailure}],
     restartPolicy: Always, nodeName: n1}, status: {phase: Running, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'},
       {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:50:00Z'}], containerStatuses: [{name: app, image: 'registry.example/team/app:1.0',
         ready: true, restartCount: 0, state: {running: {startedAt: '2026-06-01T11:10:00Z'}}}, {name: once, image: 'registry.example/team/app:1.0',
         ready: false, restartCount: 1, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-06-01T11:11:40Z', finishedAt: '2026-06-01T11:13:20Z'}},
         lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-06-01T11:10:00Z', finishedAt: '2026-06-01T11:10:50Z'}}}]}}
