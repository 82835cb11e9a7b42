# An autoscaler with no external metrics.
# want warning autoscaler-without-metrics: .*external.metrics.k8s.io.*queue_depth
apiVersion: v1
kind: List
items:
- {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.apps}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: demo},
  spec: {metrics: [{type: External, external: {metric: {name: queue_depth}}}]},
  status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetExternalMetric}]}}
