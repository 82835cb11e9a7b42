# Five unrelated controllers with over 1,000 restarts each last exited within two minutes.
# want warning restart-storm: 5 workloads exited within 100s of each other, 10h ago: .*API server or etcd.*keeps happening
apiVersion: v1
kind: Node
metadata:
  name: n1
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-n1
  labels:
    kubernetes.io/os: linux
spec: {}
status:
  allocatable:
    cpu: '2'
    memory: 4Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'True'
    reason: KubeletReady
    message: ok
    lastHeartbeatTime: '2026-03-01T12:00:00Z'
    lastTransitionTime: '2026-03-01T00:00:00Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: ctl-0
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-ctl-0
  namespace: ns-0
spec:
  nodeName: n1
  containers:
  - name: main
    image: example.test/app:1
status:
  phase: Running
  conditions:
  - type: Ready
    status: 'True'
  containerStatuses:
  - name: main
    image: example.test/app:1
    ready: true
    restartCount: 1000
    state:
      running:
        startedAt: '2026-03-01T01:00:00Z'
    lastState:
      terminated:
        exitCode: 1
        reason: Error
        startedAt: '2026-03-01T00:00:00Z'
        finishedAt: '2026-03-01T01:00:00Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: ctl-1
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-ctl-1
  namespace: ns-1
spec:
  nodeName: n1
  containers:
  - name: main
    image: example.test/app:1
status:
  phase: Running
  conditions:
  - type: Ready
    status: 'True'
  containerStatuses:
  - name: main
    image: example.test/app:1
    ready: true
    restartCount: 1200
    state:
      running:
        startedAt: '2026-03-01T01:00:10Z'
    lastState:
      terminated:
        exitCode: 1
        reason: Error
        startedAt: '2026-03-01T00:00:00Z'
        finishedAt: '2026-03-01T01:00:10Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: ctl-2
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-ctl-2
  namespace: ns-2
spec:
  nodeName: n1
  containers:
  - name: main
    image: example.test/app:1
status:
  phase: Running
  conditions:
  - type: Ready
    status: 'True'
  containerStatuses:
  - name: main
    image: example.test/app:1
    ready: true
    restartCount: 1400
    state:
      running:
        startedAt: '2026-03-01T01:00:20Z'
    lastState:
      terminated:
        exitCode: 1
        reason: Error
        startedAt: '2026-03-01T00:00:00Z'
        finishedAt: '2026-03-01T01:00:20Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: ctl-3
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-ctl-3
  namespace: ns-3
spec:
  nodeName: n1
  containers:
  - name: main
    image: example.test/app:1
status:
  phase: Running
  conditions:
  - type: Ready
    status: 'True'
  containerStatuses:
  - name: main
    image: example.test/app:1
    ready: true
    restartCount: 1600
    state:
      running:
        startedAt: '2026-03-01T01:01:30Z'
    lastState:
      terminated:
        exitCode: 1
        reason: Error
        startedAt: '2026-03-01T00:00:00Z'
        finishedAt: '2026-03-01T01:01:30Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: ctl-4
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-ctl-4
  namespace: ns-4
spec:
  nodeName: n1
  containers:
  - name: main
    image: example.test/app:1
status:
  phase: Running
  conditions:
  - type: Ready
    status: 'True'
  containerStatuses:
  - name: main
    image: example.test/app:1
    ready: true
    restartCount: 1800
    state:
      running:
        startedAt: '2026-03-01T01:01:40Z'
    lastState:
      terminated:
        exitCode: 1
        reason: Error
        startedAt: '2026-03-01T00:00:00Z'
        finishedAt: '2026-03-01T01:01:40Z'
