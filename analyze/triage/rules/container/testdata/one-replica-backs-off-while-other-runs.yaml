# One replica backs off while the other runs.
# want critical crash-loop
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo},
  spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {replicas: 2}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-a, namespace: demo, labels: {app: web}},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1", readinessProbe: {tcpSocket: {port: 80}}}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-b, namespace: demo, labels: {app: web}},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1", readinessProbe: {tcpSocket: {port: 80}}}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 2, state: {running: {startedAt: "2026-01-01T11:59:00Z"}}, lastState: {terminated: {exitCode: 1, finishedAt: "2026-01-01T11:58:50Z"}}}]}}
