# A metrics server that crashes, and all that waits for it.
# want critical crash-loop: .*APIService.*namespace old.* -> .*HorizontalPodAutoscaler
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}},
  status: {replicas: 1, unavailableReplicas: 1, updatedReplicas: 1, conditions: [{type: Available, status: "False", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, labels: {app: web}, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
- {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1beta1.metrics.k8s.io, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {group: metrics.k8s.io, version: v1beta1, service: {namespace: demo, name: web}}, status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints, lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: x, namespace: other, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {replicas: 1, template: {spec: {containers: [{name: a, resources: {requests: {cpu: 1}}}]}}}, status: {replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: x, namespace: other, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: x}, maxReplicas: 3, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}, status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetResourceMetric, message: "the server is currently unable to handle the request (get pods.metrics.k8s.io)", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Namespace, metadata: {name: old, creationTimestamp: "2026-01-01T01:00:00Z", deletionTimestamp: "2026-01-01T02:00:00Z"},
  spec: {finalizers: [kubernetes]}, status: {phase: Terminating, conditions: [{type: NamespaceDeletionDiscoveryFailure, status: "True", reason: DiscoveryFailed, message: "Discovery failed for some groups, 1 failing: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
