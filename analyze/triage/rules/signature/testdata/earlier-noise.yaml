# Each log has a known error, and in none is that why the container ends.
# want critical crash-loop: .*nil map
# want critical crash-loop: container app exits 1
# want critical crash-loop: container app exits 1
# want critical crash-loop: container app exits 1
# want critical oom-killed:
# log demo/panics/app/current.log ERROR dial tcp 127.0.0.1:5432: connect: connection refused
# log demo/panics/app/current.log panic: assignment to entry in nil map
# log demo/unset/app/current.log WARN dial tcp 127.0.0.1:5432: connect: connection refused
# log demo/unset/app/current.log missing required variable API_KEY
# log demo/recovered/app/current.log ERROR dial tcp 127.0.0.1:5432: connect: connection refused
# log demo/recovered/app/current.log INFO connected to the database
# log demo/long-ago/app/current.log 2026-03-02T11:00:00Z ERROR open /tmp/cache: permission denied
# log demo/long-ago/app/current.log 2026-03-02T11:58:00Z INFO handled a batch
# log demo/oom/app/current.log ERROR dial tcp 127.0.0.1:5432: connect: connection refused
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-02T12:00:00.000000Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: panics, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: unset, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: recovered, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: long-ago, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: oom, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
