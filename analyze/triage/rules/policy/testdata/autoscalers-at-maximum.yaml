# Of five autoscalers at their maximum, one is newly overloaded. One has enough, and one a fixed size.
# want warning autoscaler-at-maximum: autoscaler hot holds Deployment hot at its maximum of 4 replicas, and cpu at 140% \(target 70%\) calls for 8
# want info autoscaler-at-maximum: autoscaler warm
# want info autoscaler-at-maximum: autoscaler always
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-09T12:00:00Z"}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: hot, namespace: demo}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: hot, namespace: demo},
  spec: {minReplicas: 2, maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: hot},
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]},
  status: {currentReplicas: 4, desiredReplicas: 4, currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 140}}}],
    conditions: [{type: ScalingActive, status: "True"}, {type: ScalingLimited, status: "True", reason: TooManyReplicas, lastTransitionTime: "2026-01-09T11:00:00Z"}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: warm, namespace: demo}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: warm, namespace: demo},
  spec: {minReplicas: 2, maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: warm},
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]},
  status: {currentReplicas: 4, desiredReplicas: 4, currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 80}}}],
    conditions: [{type: ScalingActive, status: "True"}, {type: ScalingLimited, status: "True", reason: TooManyReplicas, lastTransitionTime: "2026-01-09T11:00:00Z"}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: always, namespace: demo}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: always, namespace: demo},
  spec: {minReplicas: 2, maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: always},
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]},
  status: {currentReplicas: 4, desiredReplicas: 4, currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 140}}}],
    conditions: [{type: ScalingActive, status: "True"}, {type: ScalingLimited, status: "True", reason: TooManyReplicas, lastTransitionTime: "2026-01-01T00:00:00Z"}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: enough, namespace: demo}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: enough, namespace: demo},
  spec: {minReplicas: 2, maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: enough},
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]},
  status: {currentReplicas: 4, desiredReplicas: 4, currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 65}}}],
    conditions: [{type: ScalingActive, status: "True"}, {type: ScalingLimited, status: "False", reason: DesiredWithinRange, lastTransitionTime: "2026-01-09T11:00:00Z"}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: fixed, namespace: demo}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: fixed, namespace: demo},
  spec: {minReplicas: 4, maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: fixed},
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]},
  status: {currentReplicas: 4, desiredReplicas: 4, currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 140}}}],
    conditions: [{type: ScalingActive, status: "True"}, {type: ScalingLimited, status: "True", reason: TooManyReplicas, lastTransitionTime: "2026-01-09T11:00:00Z"}]}}
