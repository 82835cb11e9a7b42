# A readiness gate that is not met.
# want critical pod-not-ready: .*readiness gate target-health.elbv2.k8s.aws/web is not met: no controller has set it -> .*Service
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, labels: {app: web}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, readinessGates: [{conditionType: target-health.elbv2.k8s.aws/web}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "False", reason: ReadinessGatesNotReady, lastTransitionTime: "2026-01-01T01:00:00Z"},{type: ContainersReady, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
