# Two mounts failed, and one has since succeeded.
# want critical pod-not-set-up: .*volume of stuck
# want critical pod-not-ready: the pod waits for init container wait, which has run for 24m
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: past, namespace: demo, creationTimestamp: "2026-01-01T11:35:00Z"},
  spec: {nodeName: n1, initContainers: [{name: wait, image: "app:1"}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, initContainerStatuses: [{name: wait, state: {running: {startedAt: "2026-01-01T11:35:20Z"}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: past.1, namespace: demo}, involvedObject: {apiVersion: v1, kind: Pod, name: past, namespace: demo},
  type: Warning, reason: FailedMount, message: "volume of past timed out", lastTimestamp: "2026-01-01T11:35:08Z"}
- {apiVersion: v1, kind: Pod, metadata: {name: stuck, namespace: demo, creationTimestamp: "2026-01-01T11:35:00Z"},
  spec: {nodeName: n1, initContainers: [{name: wait, image: "app:1"}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, initContainerStatuses: [{name: wait, state: {waiting: {reason: PodInitializing}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: stuck.1, namespace: demo}, involvedObject: {apiVersion: v1, kind: Pod, name: stuck, namespace: demo},
  type: Warning, reason: FailedMount, message: "volume of stuck timed out", lastTimestamp: "2026-01-01T11:35:08Z"}
