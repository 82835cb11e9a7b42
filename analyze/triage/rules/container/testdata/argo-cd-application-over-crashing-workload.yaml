# An Argo CD Application over a crashing workload.
# want critical crash-loop: .* -> .*Application
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {project: x}, status: {health: {status: Degraded}, resources: [{group: apps, version: v1, kind: Deployment, namespace: demo, name: web}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}},
  status: {replicas: 1, unavailableReplicas: 1, updatedReplicas: 1, conditions: [{type: Available, status: "False", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, labels: {app: web}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
