# One of two containers that both do work has finished.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: backup-1, namespace: ops, uid: u-job-backup-1, creationTimestamp: '2026-03-02T06:00:00Z'}, spec: {template: {
       spec: {restartPolicy: Never, containers: [{name: backup, image: 'registry.example/backup:1'}, {name: upload, image: 'registry.example/upload:1'}]}}},
   status: {active: 1, ready: 0, startTime: '2026-03-02T06:00:00Z'}}
- {apiVersion: v1, kind: Pod, metadata: {name: backup-1-a, namespace: ops, uid: u-pod-backup-1-a, creationTimestamp: '2026-03-02T06:00:00Z', labels: {job-name: backup-1},
     ownerReferences: [{apiVersion: batch/v1, kind: Job, name: backup-1, uid: u-job-backup-1, controller: true}]}, spec: {restartPolicy: Never, containers: [
       {name: backup, image: 'registry.example/backup:1'}, {name: upload, image: 'registry.example/upload:1'}], nodeName: n1}, status: {phase: Running, startTime: '2026-03-02T06:00:00Z',
     conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T06:00:00Z'}], containerStatuses: [{name: backup, ready: false, restartCount: 0,
         state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-03-02T06:00:00Z', finishedAt: '2026-03-02T06:01:00Z'}}}, {name: upload, ready: true,
         started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T06:00:00Z'}}}]}}
