# Nodes are one finding for each part that is down.
# want critical node-not-ready: the kubelet on nodes n2, n3 stopped reporting ->
# want critical node-not-ready: the container runtime containerd is down on nodes n4, n7:
# want critical node-not-ready: .* on nodes n5, n6 hangs .*PLEG
# want critical node-not-ready: the machine of node n8 is shut down
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "Unknown", lastTransitionTime: "2026-01-01T11:50:00Z"}]}}
- {apiVersion: v1, kind: Event, metadata: {name: n2.1, namespace: default}, type: Warning, reason: ContainerGCFailed, lastTimestamp: "2026-01-01T11:40:00Z",
  involvedObject: {apiVersion: v1, kind: Node, name: n2},
  message: 'rpc error: code = Unavailable desc = connection error: desc = "transport: Error while dialing: dial unix /run/containerd/containerd.sock: connect: no such file or directory"'}
- {apiVersion: v1, kind: Node, metadata: {name: n3, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "Unknown", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n4, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "False", reason: KubeletNotReady, message: "[container runtime is down, PLEG is not healthy: pleg was last seen active 4m ago; threshold is 3m0s]", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n5, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "False", reason: KubeletNotReady, message: "PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is 3m0s", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n6, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "False", reason: KubeletNotReady, message: "PLEG is not healthy: pleg was last seen active 7m ago; threshold is 3m0s", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n7, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "Unknown", lastTransitionTime: "2026-01-01T11:50:00Z"}]}}
- {apiVersion: v1, kind: Event, metadata: {name: n7.1, namespace: default}, type: Warning, reason: ContainerGCFailed, lastTimestamp: "2026-01-01T11:49:00Z",
  involvedObject: {apiVersion: v1, kind: Node, name: n7},
  message: 'rpc error: code = Unavailable desc = connection error: desc = "transport: Error while dialing: dial unix /run/containerd/containerd.sock: connect: no such file or directory"'}
- {apiVersion: v1, kind: Node, metadata: {name: n8, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {taints: [{key: node.cloudprovider.kubernetes.io/shutdown, effect: NoSchedule}]},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "Unknown", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
