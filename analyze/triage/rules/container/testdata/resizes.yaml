# Three resizes of ready pods are stuck, and two are on their way.
# want warning resize-failed: the pod's resize is Infeasible on node n1
# want warning resize-failed: the pod's resize is Deferred until node n1 has room
# want warning resize-failed: the kubelet fails to apply the pod's resize: below current usage
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: large, namespace: demo}, spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}, {status: "True", type: PodResizePending, reason: Infeasible}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: deferred, namespace: demo}, spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}, {status: "True", type: PodResizePending, reason: Deferred, lastTransitionTime: "2026-01-01T11:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: small, namespace: demo}, spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}, {status: "True", type: PodResizeInProgress, reason: Error, message: below current usage}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: fresh, namespace: demo}, spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}, {status: "True", type: PodResizePending, reason: Deferred, lastTransitionTime: "2026-01-01T11:59:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: begun, namespace: demo}, spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}, {status: "True", type: PodResizeInProgress}]}}
