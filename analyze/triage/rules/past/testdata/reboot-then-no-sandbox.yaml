# After a reboot the pod gets no sandbox. Its phase stays Running, and exit code 255 is not the program's.
# want critical network-plugin-down: .*no IP addresses available
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: n1
    uid: u-n1
    creationTimestamp: '2026-05-22T12:00:00Z'
    labels:
      kubernetes.io/hostname: n1
  spec: {}
  status:
    allocatable:
      cpu: '4'
      memory: 16Gi
      pods: '110'
    conditions:
    - type: Ready
      status: 'True'
      lastHeartbeatTime: '2026-06-01T12:00:00Z'
      lastTransitionTime: '2026-05-31T12:00:00Z'
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
    namespace: demo
    uid: u-web
    creationTimestamp: '2026-05-31T12:00:00Z'
  spec:
    containers:
    - name: app
      image: registry.example/team/app:1.0
    restartPolicy: Always
    nodeName: n1
  status:
    phase: Running
    conditions:
    - type: PodScheduled
      status: 'True'
      lastTransitionTime: '2026-05-31T12:00:00Z'
    - type: Ready
      status: 'False'
      lastTransitionTime: '2026-06-01T11:50:00Z'
    containerStatuses:
    - name: app
      image: registry.example/team/app:1.0
      ready: false
      restartCount: 0
      state:
        terminated:
          exitCode: 255
          reason: Unknown
          startedAt: '2026-05-31T12:06:40Z'
          finishedAt: '2026-06-01T11:45:00Z'
- apiVersion: v1
  kind: Event
  metadata:
    name: web.11
    namespace: demo
    creationTimestamp: '2026-06-01T11:45:20Z'
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web
    namespace: demo
    uid: u-web
  type: Normal
  reason: SandboxChanged
  message: Pod sandbox changed, it will be killed and re-created.
  count: 60
  firstTimestamp: '2026-06-01T11:45:20Z'
  lastTimestamp: '2026-06-01T11:59:50Z'
  source:
    component: kubelet
- apiVersion: v1
  kind: Event
  metadata:
    name: web.12
    namespace: demo
    creationTimestamp: '2026-06-01T11:45:20Z'
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: web
    namespace: demo
    uid: u-web
  type: Warning
  reason: FailedCreatePodSandBox
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "ab12": plugin type="bridge" failed (add): no IP addresses available in range set'
  count: 60
  firstTimestamp: '2026-06-01T11:45:20Z'
  lastTimestamp: '2026-06-01T11:59:50Z'
  source:
    component: kubelet
