# Every container ended with containerd's mark in one second. That is no storm, and no crash.
# want info node-rebooted: node n1 rebooted 40s ago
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
  name: svc-0
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-svc-0
  namespace: app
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
    restartCount: 30
    state:
      running:
        startedAt: '2026-03-01T11:59:20Z'
    lastState:
      terminated:
        exitCode: 255
        reason: Unknown
        startedAt: '2026-03-01T00:00:00Z'
        finishedAt: '2026-03-01T11:59:20Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: svc-1
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-svc-1
  namespace: app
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
    restartCount: 31
    state:
      running:
        startedAt: '2026-03-01T11:59:20Z'
    lastState:
      terminated:
        exitCode: 255
        reason: Unknown
        startedAt: '2026-03-01T00:00:00Z'
        finishedAt: '2026-03-01T11:59:20Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: svc-2
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-svc-2
  namespace: app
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
    restartCount: 32
    state:
      running:
        startedAt: '2026-03-01T11:59:20Z'
    lastState:
      terminated:
        exitCode: 255
        reason: Unknown
        startedAt: '2026-03-01T00:00:00Z'
        finishedAt: '2026-03-01T11:59:20Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: svc-3
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-svc-3
  namespace: app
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
    restartCount: 33
    state:
      running:
        startedAt: '2026-03-01T11:59:20Z'
    lastState:
      terminated:
        exitCode: 255
        reason: Unknown
        startedAt: '2026-03-01T00:00:00Z'
        finishedAt: '2026-03-01T11:59:20Z'
