# The work ended six hours ago, and an injected proxy runs on.
# want warning job-held-by-sidecar: Job backup-1 never ends: container backup finished 5h59m ago, but the sidecar istio-proxy runs on; CronJob backup starts no more runs
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: backup, namespace: ops, uid: u-cro-backup, creationTimestamp: '2026-02-21T12:00:00Z'}, spec: {schedule: 0
       * * * *, concurrencyPolicy: Forbid, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: backup, image: 'registry.example/backup:1'}]}}}}},
   status: {lastScheduleTime: '2026-03-02T06:00:00Z', active: [{apiVersion: batch/v1, kind: Job, name: backup-1, namespace: ops}]}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: backup-1, namespace: ops, uid: u-job-backup-1, creationTimestamp: '2026-03-02T06:00:00Z', ownerReferences: [
       {apiVersion: batch/v1, kind: CronJob, name: backup, uid: u-cro-backup, controller: true}]}, spec: {template: {spec: {restartPolicy: Never, containers: [
           {name: backup, image: 'registry.example/backup:1'}]}}}, status: {active: 1, ready: 0, startTime: '2026-03-02T06:00:00Z'}}
- {apiVersion: v1, kind: Pod, metadata: {name: backup-1-a, namespace: ops, uid: u-pod-backup-1-a, creationTimestamp: '2026-03-02T06:00:00Z', labels: {job-name: backup-1},
     ownerReferences: [{apiVersion: batch/v1, kind: Job, name: backup-1, uid: u-job-backup-1, controller: true}]}, spec: {restartPolicy: Never, containers: [
       {name: backup, image: 'registry.example/backup:1'}, {name: istio-proxy, image: 'registry.example/istio-proxy:1'}], nodeName: n1}, status: {phase: Running,
     startTime: '2026-03-02T06:00:00Z', conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T06:00:00Z'}], containerStatuses: [{name: backup,
         ready: false, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-03-02T06:00:00Z', finishedAt: '2026-03-02T06:01:00Z'}}},
       {name: istio-proxy, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T06:00:00Z'}}}]}}
