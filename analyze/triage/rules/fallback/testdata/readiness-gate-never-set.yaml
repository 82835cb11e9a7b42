# The container is ready, and no controller has set the gate.
# want critical pod-not-ready: .*readiness gate .* no controller has set it
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z',
        lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, uid: u-dep-web, creationTimestamp: '2026-03-02T11:00:00Z'},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {readinessGates: [{conditionType: target-health.elbv2.k8s.aws/k8s-shop-web-01}],
        containers: [{name: web, image: 'registry.example/web:1'}]}}}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0,
    conditions: [{type: Progressing, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z', reason: ProgressDeadlineExceeded}]}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-5d9c, namespace: shop, uid: u-rep-web-5d9c, creationTimestamp: '2026-03-02T11:00:00Z',
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: u-dep-web, controller: true}]}, spec: {replicas: 1, selector: {
      matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {readinessGates: [{conditionType: target-health.elbv2.k8s.aws/k8s-shop-web-01}],
        containers: [{name: web, image: 'registry.example/web:1'}]}}}, status: {replicas: 1, readyReplicas: 0}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-5d9c-a, namespace: shop, uid: u-pod-web-5d9c-a, creationTimestamp: '2026-03-02T11:00:00Z',
    labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-5d9c, uid: u-rep-web-5d9c, controller: true}]},
  spec: {readinessGates: [{conditionType: target-health.elbv2.k8s.aws/k8s-shop-web-01}], containers: [{name: web, image: 'registry.example/web:1'}],
    nodeName: n1}, status: {phase: Running, startTime: '2026-03-02T11:00:00Z', conditions: [{type: ContainersReady, status: 'True',
        lastTransitionTime: '2026-03-02T11:00:00Z'}, {type: Ready, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z', reason: ReadinessGatesNotReady,
        message: corresponding condition of pod readiness gate "target-health.elbv2.k8s.aws/k8s-shop-web-01" does not exist.}], containerStatuses: [
      {name: web, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T11:00:00Z'}}}]}}
