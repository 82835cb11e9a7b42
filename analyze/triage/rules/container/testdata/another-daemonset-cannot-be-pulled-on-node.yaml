# Another DaemonSet that cannot be pulled, on a node with no network.
# want critical image-pull
# want critical node-not-ready
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/hostname: n1}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {}, status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, conditions: [{type: Ready, status: "False", reason: KubeletNotReady, message: "cni plugin not initialized", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}},
  status: {desiredNumberScheduled: 1, currentNumberScheduled: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, labels: {app: web}, creationTimestamp: "2026-01-01T01:00:00Z", ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: web, controller: true}]},
  spec: {nodeName: n1, hostNetwork: true, containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image'}}}]}}
