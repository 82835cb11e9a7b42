# Neither a memory limit nor a network that the pod asks for is the fault of the platform.
# want critical oom-killed: .*as it starts
# want critical pod-not-set-up: .*fast
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: shop, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: a.1, namespace: shop}, type: Warning, reason: FailedCreatePodSandBox, lastTimestamp: "2026-01-01T11:59:30Z",
  involvedObject: {apiVersion: v1, kind: Pod, name: a, namespace: shop},
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to create containerd task: container init was OOM-killed (memory limit too low?): unknown'}
- {apiVersion: v1, kind: Pod, metadata: {name: b, namespace: shop, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: b.1, namespace: shop}, type: Warning, reason: FailedCreatePodSandBox, lastTimestamp: "2026-01-01T11:59:30Z",
  involvedObject: {apiVersion: v1, kind: Pod, name: b, namespace: shop},
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "0a1b": cannot find a network-attachment-definition (fast) in namespace (shop)'}
