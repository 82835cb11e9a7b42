# A pod's own reason outranks the exit code of the containers that the kubelet killed for it.
# want warning job-failed: Job report failed: node n1 shut down
# want warning pod-failed: pod slow failed: it ran past its activeDeadlineSeconds of 700
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: report, namespace: demo, uid: u-report, creationTimestamp: '2026-06-01T11:45:00Z'},
  spec: {backoffLimit: 0}, status: {failed: 1, conditions: [{type: Failed, status: 'True', reason: BackoffLimitExceeded, lastTransitionTime: '2026-06-01T11:58:20Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: report-a, namespace: demo, uid: u-report-a, creationTimestamp: '2026-06-01T11:00:00Z',
    ownerReferences: [{apiVersion: batch/v1, kind: Job, name: report, uid: u-report, controller: true}]}, spec: {containers: [{name: app,
        image: 'registry.example/team/app:1.0'}], restartPolicy: Never, nodeName: n1}, status: {phase: Failed, conditions: [{type: PodScheduled,
        status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'}, {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:50:00Z'}],
    containerStatuses: [{name: app, image: 'registry.example/team/app:1.0', ready: false, restartCount: 0, state: {terminated: {exitCode: 137,
            reason: Error, startedAt: '2026-06-01T11:46:40Z', finishedAt: '2026-06-01T11:58:20Z'}}}], reason: Terminated, message: Pod
      was terminated in response to imminent node shutdown.}}
- {apiVersion: v1, kind: Pod, metadata: {name: slow, namespace: demo, uid: u-slow, creationTimestamp: '2026-06-01T11:00:00Z'}, spec: {
    containers: [{name: app, image: 'registry.example/team/app:1.0'}], restartPolicy: Never, nodeName: n1, activeDeadlineSeconds: 700},
  status: {phase: Failed, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'}, {type: Ready,
        status: 'False', lastTransitionTime: '2026-06-01T11:50:00Z'}], containerStatuses: [{name: app, image: 'registry.example/team/app:1.0',
        ready: false, restartCount: 0, state: {terminated: {exitCode: 137, reason: Error, startedAt: '2026-06-01T11:46:40Z', finishedAt: '2026-06-01T11:58:20Z'}}}],
    reason: DeadlineExceeded, message: Pod was active on the node longer than the specified deadline}}
