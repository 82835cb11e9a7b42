# Three nodes lack a network plugin, and are one finding.
# want critical node-not-ready: no network plugin .* on nodes n1, n2, n3[^;]* -> .*Node.*Node
apiVersion: v1
kind: Node
metadata:
  name: n1
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-n1
  labels:
    kubernetes.io/os: linux
spec:
  taints:
  - key: node.kubernetes.io/not-ready
    effect: NoSchedule
status:
  allocatable:
    cpu: '2'
    memory: 4Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'False'
    reason: KubeletNotReady
    message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady
      message:cni plugin not initialized'
    lastHeartbeatTime: '2026-03-01T12:00:00Z'
    lastTransitionTime: '2026-03-01T00:00:00Z'
---
apiVersion: v1
kind: Node
metadata:
  name: n2
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-n2
  labels:
    kubernetes.io/os: linux
spec:
  taints:
  - key: node.kubernetes.io/not-ready
    effect: NoSchedule
status:
  allocatable:
    cpu: '2'
    memory: 4Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'False'
    reason: KubeletNotReady
    message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady
      message:cni plugin not initialized'
    lastHeartbeatTime: '2026-03-01T12:00:00Z'
    lastTransitionTime: '2026-03-01T00:00:00Z'
---
apiVersion: v1
kind: Node
metadata:
  name: n3
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-n3
  labels:
    kubernetes.io/os: linux
spec:
  taints:
  - key: node.kubernetes.io/not-ready
    effect: NoSchedule
status:
  allocatable:
    cpu: '2'
    memory: 4Gi
    pods: '110'
  conditions:
  - type: Ready
    status: 'False'
    reason: KubeletNotReady
    message: 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady
      message:cni plugin not initialized'
    lastHeartbeatTime: '2026-03-01T12:00:00Z'
    lastTransitionTime: '2026-03-01T00:00:00Z'
---
apiVersion: v1
kind: Pod
metadata:
  name: resolver-1
  creationTimestamp: '2026-01-01T00:00:00Z'
  uid: u-resolver-1
  namespace: app
spec:
  containers:
  - name: main
    image: example.test/app:1
  nodeSelector:
    kubernetes.io/os: linux
status:
  phase: Pending
  conditions:
  - type: PodScheduled
    status: 'False'
    reason: Unschedulable
    message: '0/3 nodes are available: 3 node(s) had untolerated taint {node.kubernetes.io/not-ready:
      }'
