# Old restarts, and crashes that have stopped.
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: old, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, restartCount: 9, state: {running: {}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled, finishedAt: "2026-01-01T09:00:00Z"}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: timeless, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, restartCount: 9, state: {running: {}}, lastState: {terminated: {exitCode: 1}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: settled, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, restartCount: 3, state: {running: {}}, lastState: {terminated: {exitCode: 1, startedAt: "2026-01-01T11:52:58Z", finishedAt: "2026-01-01T11:53:00Z"}}}]}}
