# A workload scaled to zero, with all that goes with it.
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {replicas: 0, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}},
  status: {}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: x, namespace: demo, labels: {app: x}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {startedAt: "2026-01-01T01:00:00Z"}}}]}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3, minReplicas: 1}, status: {conditions: [{type: ScalingActive, status: "False", reason: ScalingDisabled}]}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {selector: {matchLabels: {app: web}}, minAvailable: 1}}
