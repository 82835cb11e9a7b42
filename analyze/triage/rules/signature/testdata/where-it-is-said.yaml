# The reason is in an init container's log, in that of a container that stays unready, and in a termination message.
# want critical log-database-read-only: init container migrate cannot write, because its database is read-only
# want critical log-database-login: .*container app, as user shop: .*\(not ready\)
# want critical log-disk-full: container app cannot write to /data/wal, because the volume of claim data is full
# want critical log-read-only-filesystem: .* as it has readOnlyRootFilesystem
# log demo/migrating/migrate/current.log pq: cannot execute CREATE TABLE in a read-only transaction
# log demo/migrating/migrate/current.log migration failed, exiting
# log demo/unready/app/current.log 2026-03-02T11:57:00Z ERROR pq: password authentication failed for user "shop"
# log demo/unready/app/current.log 2026-03-02T11:57:05Z INFO GET /ready 503
# log demo/unready/app/current.log 2026-03-02T11:58:00Z ERROR pq: password authentication failed for user "shop"
# log demo/unready/app/current.log 2026-03-02T11:58:05Z INFO GET /ready 503
# log demo/unready/app/current.log 2026-03-02T11:59:00Z ERROR pq: password authentication failed for user "shop"
# log demo/unready/app/current.log 2026-03-02T11:59:05Z INFO GET /ready 503
# log demo/locked/app/current.log open /app/state: read-only file system
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-02T12:00:00.000000Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: migrating, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, initContainers: [{name: migrate, image: app}], containers: [{name: app, image: app}]}
  status:
    phase: Pending
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    initContainerStatuses:
    - {name: migrate, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
    containerStatuses:
    - {name: app, ready: false, state: {waiting: {reason: PodInitializing}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: unready, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app, ports: [{containerPort: 80}], readinessProbe: {httpGet: {port: 80, path: /ready}}}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: full, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app, volumeMounts: [{name: v, mountPath: /data}]}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, message: 'write /data/wal: no space left on device', startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: locked, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app, securityContext: {readOnlyRootFilesystem: true}}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
